//! Goes through a store in the order in which it grew, and keeps each step with its cause.

use std::collections::{BTreeSet, HashMap, HashSet};

use itertools::Itertools;

use super::ab_runs::AbRun;
use super::calendar::Calendar;
use super::cause::Cause;
use super::member::{Member, StepId};
use super::odds::Span;
use super::watch::Watch;
use crate::text::{short, stable_hash};
use crate::verdict::rules::MetricRules;

pub struct Replay<'a> {
    pub calendar: &'a Calendar<'a>,
    pub rules: MetricRules<'a>,
    pub watches: Vec<Watch<'a>>,
    /// In the order in which they were raised.
    pub causes: Vec<Cause>,
    ab_runs: Vec<AbRun>,
    /// How many of the A/B runs have been made by now.
    made: usize,
    /// The A/B runs that have been made, by the position of their head.
    ab_runs_at: HashMap<usize, Vec<usize>>,
    /// The causes whose spans have ever held each position.
    causes_at: HashMap<usize, BTreeSet<usize>>,
    cause_of: HashMap<StepId, usize>,
    ids: HashSet<String>,
}

/// Eight hexadecimal digits.
pub fn id_of(parts: &[&str]) -> String {
    format!("{:08x}", stable_hash(parts) >> 32)
}

impl<'a> Replay<'a> {
    pub fn of(
        calendar: &'a Calendar<'a>,
        rules: MetricRules<'a>,
        watches: Vec<Watch<'a>>,
        ab_runs: Vec<AbRun>,
    ) -> Self {
        let mut watches_by_rank = vec![Vec::new(); calendar.runs.len()];
        let mut moments = vec![(None, 0); calendar.runs.len()];
        for (index, watch) in watches.iter().enumerate() {
            for night in watch.nights() {
                watches_by_rank[calendar.rank_of(night)].push(index);
                moments[calendar.rank_of(night)] = (calendar.runs[night.run].time, night.position);
            }
        }

        let mut replay = Self {
            calendar,
            rules,
            watches,
            causes: Vec::new(),
            ab_runs,
            made: 0,
            ab_runs_at: HashMap::new(),
            causes_at: HashMap::new(),
            cause_of: HashMap::new(),
            ids: HashSet::new(),
        };
        for (measured, moment) in watches_by_rank.into_iter().zip(moments) {
            // Within one second, an A/B run comes before the nights of later commits.
            replay.take_ab_runs(|run| (run.time, run.head) < moment || run.time.is_none());
            replay.take_run(&measured);
        }
        replay.take_ab_runs(|_| true);
        replay
    }

    fn take_ab_runs(&mut self, is_made: impl Fn(&AbRun) -> bool) {
        while let Some(run) = self.ab_runs.get(self.made).filter(|run| is_made(run)) {
            self.ab_runs_at.entry(run.head).or_default().push(self.made);
            self.made += 1;

            let touched = self.causes_at.get(&run.head).cloned();
            self.settle(touched.unwrap_or_default());
        }
    }

    /// `measured` are the watches that have a night in this run.
    fn take_run(&mut self, measured: &[usize]) {
        let mut touched = BTreeSet::new();
        let mut raised = Vec::new();

        for &watch in measured {
            for step in self.watches[watch].advance() {
                let id = StepId { watch, step };
                match self.cause_of.get(&id) {
                    Some(&cause) => _ = touched.insert(cause),
                    None => raised.push(id),
                }
            }
        }
        self.settle(touched);

        // The steps whose place is surest come first, so that the vaguer ones can join them.
        raised.sort_by_key(|id| {
            let Span { good, bad } = id.of(&self.watches).possible;
            bad - good
        });
        let homes = raised.into_iter().map(|id| self.house(id)).collect();
        self.settle(homes);
    }

    /// Puts a step with the cause that it fits best, or with a new one.
    fn house(&mut self, id: StepId) -> usize {
        let welcome = |cause: usize| {
            let (member, fit) = self.causes[cause].welcome(id, &self.watches, self.rules)?;
            Some((cause, member, fit))
        };
        let near = self.causes_near(id.of(&self.watches).possible);
        let welcomes = near.into_iter().rev().filter_map(welcome);

        let cause = match welcomes.max_by(|(.., a), (.., b)| a.total_cmp(b)) {
            Some((cause, member, _)) => {
                self.causes[cause].members.push(member);
                cause
            }
            None => {
                let name = self.new_id(id);
                self.causes
                    .push(Cause::new(name, Member::new(id), &self.watches));
                self.causes.len() - 1
            }
        };

        self.cause_of.insert(id, cause);
        self.index(cause);
        cause
    }

    /// It goes by the step's first night alone, since a series' name can change.
    fn new_id(&mut self, id: StepId) -> String {
        let night = self.watches[id.watch].nights()[id.of(&self.watches).new.start];
        let run = &self.calendar.runs[night.run];
        let name = match (run.commit.as_str(), run.id, run.time) {
            ("", Some(id), _) => id.to_string(),
            ("", None, Some(time)) => time.to_string(),
            ("", None, None) => format!("{} {}", run.label(), run.position),
            (commit, ..) => short(commit),
        };

        let mut candidates = (0..).map(|it: u32| id_of(&[&run.branch, &name, &it.to_string()]));
        candidates
            .find(|id| self.ids.insert(id.clone()))
            .unwrap_or_default()
    }

    fn settle(&mut self, mut touched: BTreeSet<usize>) {
        let mut moved = HashSet::new();

        while let Some(cause) = touched.pop_first() {
            self.causes[cause].review(&self.watches, self.rules);
            self.hear_ab_runs(cause);
            self.index(cause);

            for stray in self.causes[cause].take_strays(&self.watches) {
                // Each moves once at most, so that none is handed back and forth.
                if moved.insert(stray.id) {
                    touched.extend([cause, self.house(stray.id)]);
                } else {
                    self.causes[cause].members.push(stray);
                }
            }
            touched.extend(self.merge_with_twin(cause));
        }
    }

    fn hear_ab_runs(&mut self, cause: usize) {
        let cause = &mut self.causes[cause];
        let Span { good, bad } = cause.span();
        let heads = cause.spans.iter().map(|span| span.bad).chain(good..bad);
        let runs = heads
            .filter_map(|head| self.ab_runs_at.get(&head))
            .flatten();

        for &run in runs.sorted_unstable().dedup() {
            let is_new = !cause.heard.contains(&run);
            if is_new && cause.hear(&self.ab_runs[run], &mut self.watches, self.rules) {
                cause.heard.push(run);
                cause.review(&self.watches, self.rules);
            }
        }
    }

    /// Two open causes that have come to lie between the same commits are one. Gives that one.
    fn merge_with_twin(&mut self, cause: usize) -> Option<usize> {
        let own = &self.causes[cause];
        let is_twin =
            |&other: &usize| other != cause && own.is_twin(&self.causes[other], &self.watches);
        let twin = self.causes_near(own.span()).into_iter().find(is_twin)?;

        // The id that people are likelier to have seen stays.
        let mut pair = [cause, twin];
        pair.sort_by_key(|&index| {
            let members = self.causes[index].members.iter();
            (members.map(|it| it.state(&self.watches)).min(), index)
        });

        let [kept, merged] = self.causes.get_disjoint_mut(pair).ok()?;
        kept.absorb(merged);
        self.cause_of
            .extend(kept.members.iter().map(|member| (member.id, pair[0])));
        Some(pair[0])
    }

    fn index(&mut self, cause: usize) {
        let Span { good, bad } = self.causes[cause].odds.possible();
        for position in good..=bad {
            self.causes_at.entry(position).or_default().insert(cause);
        }
    }

    fn causes_near(&self, span: Span) -> BTreeSet<usize> {
        let at_each = (span.good..=span.bad).filter_map(|position| self.causes_at.get(&position));
        at_each.flatten().copied().collect()
    }
}
