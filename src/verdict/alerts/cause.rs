//! The steps that lie between the same commits, and the A/B runs of those commits.

use std::collections::HashSet;

use itertools::Itertools;

use super::ab_runs::{AbRun, Finding};
use super::alert::AlertState;
use super::member::{Member, Standing, StepId};
use super::odds::{AGREES, DISAGREES, Odds, Span};
use super::step::Phase;
use super::watch::Watch;
use crate::verdict::rules::MetricRules;
use crate::verdict::same_series::is_same_device;

/// A series is more plainly worse than another once its z-score is this many times the other's.
const PLAINER: f64 = 1.5;
/// One slow night of an unchanged commit may be an outlier, just before a commit that is slow.
const NIGHTS_TO_BLAME_A_MACHINE: usize = 2;

pub struct Cause {
    pub id: String,
    pub former_ids: Vec<String>,
    /// None are left once it has been merged into another.
    pub members: Vec<Member>,
    pub odds: Odds,
    /// Each span that it has had, today's last.
    pub spans: Vec<Span>,
    /// An A/B run has confirmed it, so its commits stay as they are for a bisection.
    pub is_pinned: bool,
    /// The A/B runs that it has heard, by their index.
    pub heard: Vec<usize>,
}

impl Cause {
    pub fn new(id: String, first: Member, watches: &[Watch]) -> Self {
        let odds = first.odds(watches);
        Self {
            id,
            former_ids: Vec::new(),
            members: vec![first],
            spans: Vec::new(),
            odds,
            is_pinned: false,
            heard: Vec::new(),
        }
    }

    pub fn span(&self) -> Span {
        self.odds.likely()
    }

    pub fn is_open(&self, watches: &[Watch]) -> bool {
        self.members.iter().any(|it| it.state(watches).is_open())
    }

    /// The new step as a member, and how well it fits. None where it has another cause.
    pub fn welcome(
        &self,
        id: StepId,
        watches: &[Watch],
        rules: MetricRules,
    ) -> Option<(Member, f64)> {
        let step = id.of(watches);
        let agreement = self.odds.agreement(&step.odds);
        if agreement < AGREES {
            return None;
        }

        let is_own = |it: &&Member| it.id.watch == id.watch && it.id.of(watches).kind == step.kind;
        let member = match self.members.iter().rfind(is_own) {
            // A suspect that one lucky night dropped is the same suspect when it is back.
            Some(own) if own.id.of(watches).was_dropped() => {
                let is_again = step.new.start < own.id.of(watches).new.end;
                is_again.then(|| Member { id, ..own.clone() })?
            }
            Some(_) => return None,
            None if self.is_open(watches) => Member::new(id),
            None if self.machine_explains(id, watches, rules) => Member {
                standing: Standing::ClearedWithOthers,
                ..Member::new(id)
            },
            None => return None,
        };
        Some((member, agreement))
    }

    /// Whether another series of the step's device was cleared, and has stayed all the same.
    fn machine_explains(&self, id: StepId, watches: &[Watch], rules: MetricRules) -> bool {
        let key = |id: StepId| &watches[id.watch].series.key;
        self.members.iter().any(|other| {
            other.standing == Standing::MachineChanged
                && is_same_device(key(id), key(other.id), rules.catalog)
        })
    }

    /// Takes out the open members that later nights have put between other commits.
    pub fn take_strays(&mut self, watches: &[Watch]) -> Vec<Member> {
        let is_stray = |member: &mut Member| {
            member.standing != Standing::Confirmed
                && member.state(watches).is_open()
                && self.odds.agreement(&member.odds(watches)) < DISAGREES
        };
        self.members.extract_if(.., is_stray).collect()
    }

    /// Draws the conclusions from its members' latest nights.
    pub fn review(&mut self, watches: &[Watch], rules: MetricRules) {
        self.reconsider(watches, rules);
        self.locate(watches);

        // No A/B run is needed to clear a commit against itself.
        let span = self.span();
        if span.is_one_commit() {
            let is_open = |member: &&mut Member| member.state(watches).is_open();
            for member in self.members.iter_mut().filter(is_open) {
                if span.holds(member.odds(watches).likeliest()) {
                    let watch = &watches[member.id.watch];
                    let nights = watch.nights_at(member.id.of(watches), span.bad);
                    member.clear(
                        span,
                        !watch.rule.is_exact && nights < NIGHTS_TO_BLAME_A_MACHINE,
                    );
                }
            }
            self.reconsider(watches, rules);
            self.locate(watches);
        }

        if self.spans.last() != Some(&self.span()) {
            self.spans.push(self.span());
        }
    }

    fn locate(&mut self, watches: &[Watch]) {
        let open = self.members.iter().filter(|it| it.state(watches).is_open());
        let odds = open.clone().map(|it| it.odds(watches)).collect_vec();
        let Some(joint) = Odds::joint(&odds).filter(|_| !self.is_pinned) else {
            return;
        };

        let Span { good, bad } = joint.likely();
        self.odds = match open.map(|member| member.reach).max() {
            Some(reach) if reach > bad => Odds::within(Span { good, bad: reach }),
            _ => joint,
        };
    }

    fn reconsider(&mut self, watches: &[Watch], rules: MetricRules) {
        for member in &mut self.members {
            member.reconsider(watches);
        }

        let is_being_retried = self
            .members
            .iter()
            .any(|member| member.standing == Standing::Widened && member.id.of(watches).stands());
        for index in 0..self.members.len() {
            let Member { id, standing, .. } = self.members[index];
            if standing != Standing::ClearedWithOthers {
                continue;
            }

            let step = id.of(watches);
            let is_held = step.phase == Phase::Held;
            if is_held && !is_being_retried && self.machine_explains(id, watches, rules) {
                self.members[index].standing = Standing::MachineChanged;
            } else if is_held || self.outlasts_the_cleared(id, watches) {
                self.members[index].reopen(Standing::LeftOver);
            }
        }
    }

    /// A cleared series speaks for another only until that one is more plainly worse.
    fn outlasts_the_cleared(&self, id: StepId, watches: &[Watch]) -> bool {
        let stays = |id: StepId| id.of(watches).stands() && id.of(watches).is_striking;
        let clarity = |id: StepId| watches[id.watch].clarity(id.of(watches));

        let is_cleared = |it: &&Member| {
            matches!(
                it.standing,
                Standing::Cleared { .. } | Standing::MachineChanged
            )
        };
        let mut cleared = self.members.iter().filter(is_cleared);
        stays(id) && cleared.all(|it| !stays(it.id) || PLAINER * clarity(it.id) < clarity(id))
    }

    /// Takes in an A/B run, if it is of the cause's commits and series. Says whether it was.
    pub fn hear(&mut self, run: &AbRun, watches: &mut [Watch], rules: MetricRules) -> bool {
        let is_tried =
            |span: &&Span| span.bad == run.head && run.base.is_none_or(|it| it == span.good);
        let own = self.spans.iter().rfind(is_tried).copied();
        let inner = run.base.map(|good| Span {
            good,
            bad: run.head,
        });
        let inner = inner.filter(|inner| inner.good < inner.bad && self.span().holds(*inner));
        let Some(span) = own.or(inner).filter(|span| !span.is_one_commit()) else {
            return false;
        };

        let finding = |member: &Member| {
            let step = Some(member.id.of(watches)).filter(|step| step.stands())?;
            run.finding(&watches[member.id.watch], step, rules)
        };
        let findings = of_one_workload(self.members.iter().map(finding).collect());
        let Some(outcome) = outcome_of(&findings) else {
            return false;
        };

        // That a part of the range is clear says little about the whole.
        let confirms = matches!(outcome, Finding::Confirms(_));
        if own.is_none() && !confirms {
            return false;
        }

        for (member, finding) in self.members.iter_mut().zip(findings) {
            take_finding(member, finding, outcome, span, watches);
        }
        if confirms {
            self.odds = Odds::within(span);
        }
        self.is_pinned = self
            .members
            .iter()
            .any(|it| it.standing == Standing::Confirmed);
        true
    }

    /// Both are open, have no series in common, and lie between the same commits. Once both are
    /// confirmed it is enough that one lies within the other, unless the wider is pinned.
    pub fn is_twin(&self, other: &Self, watches: &[Watch]) -> bool {
        let holds = |wide: &Self, narrow: &Self| {
            !wide.is_pinned
                && wide.span().holds(narrow.span())
                && wide.is_confirmed(watches)
                && narrow.is_confirmed(watches)
        };
        if self.span() != other.span() && !holds(self, other) && !holds(other, self) {
            return false;
        }

        let [own, others] = [self, other].map(|cause| {
            let open = cause
                .members
                .iter()
                .filter(|it| it.state(watches).is_open());
            open.map(|member| member.id.watch).collect::<HashSet<_>>()
        });
        !own.is_empty() && !others.is_empty() && own.is_disjoint(&others)
    }

    fn is_confirmed(&self, watches: &[Watch]) -> bool {
        let mut states = self.members.iter().map(|it| it.state(watches));
        states.contains(&AlertState::Confirmed)
    }

    pub fn absorb(&mut self, other: &mut Self) {
        if other.is_pinned {
            self.is_pinned = true;
            self.odds = other.odds.clone();
        }

        self.former_ids.push(other.id.clone());
        self.former_ids.append(&mut other.former_ids);
        self.members.append(&mut other.members);
        self.heard.append(&mut other.heard);
        self.spans.splice(..0, other.spans.drain(..));
    }
}

/// Another workload seldom moves every metric far, so one that it does move speaks for all.
fn of_one_workload(findings: Vec<Option<Finding>>) -> Vec<Option<Finding>> {
    let is_unlike = findings.contains(&Some(Finding::Unlike));
    let voided = |finding| match finding {
        Some(Finding::Clears { .. }) if is_unlike => Some(Finding::Unlike),
        other => other,
    };
    findings.into_iter().map(voided).collect()
}

/// What a run says of a cause as a whole. None where it is of none of its series.
fn outcome_of(findings: &[Option<Finding>]) -> Option<Finding> {
    let weight = |finding: &Finding| match finding {
        Finding::Confirms(_) => 3,
        Finding::Inconclusive => 2,
        Finding::Clears { .. } => 1,
        Finding::Failed | Finding::Unlike => 0,
    };
    findings.iter().flatten().copied().max_by_key(weight)
}

fn take_finding(
    member: &mut Member,
    finding: Option<Finding>,
    outcome: Finding,
    span: Span,
    watches: &mut [Watch],
) {
    if let Some(finding) = finding {
        member.count(finding);
    }

    let is_unproven = member.state(watches).is_open() && member.standing != Standing::Confirmed;
    let watch = &mut watches[member.id.watch];
    let step = &mut watch.steps[member.id.step];
    match finding {
        Some(Finding::Confirms(share)) => {
            member.standing = Standing::Confirmed;
            step.proven = Some(watch.levels.ruler.rise(step.before, share));
        }
        Some(Finding::Clears { missed_new_level }) => {
            member.clear(span, missed_new_level);
            step.proven = None;
        }
        _ if matches!(outcome, Finding::Clears { .. }) && is_unproven => {
            member.standing = Standing::ClearedWithOthers;
        }
        _ => {}
    }
}
