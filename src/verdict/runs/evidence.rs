//! Picks the values that one series is judged by.

use itertools::Itertools;

use super::earlier::Relation;
use super::restarts::Restart;
use super::sides::Sides;
use super::turns::are_one_turn;
use crate::record::SeriesKey;
use crate::store::{Dataset, Point, RunInfo};
use crate::verdict::changes::change_points;
use crate::verdict::method::{FRESH_RUNS, RECENT_RUNS, split_off_fresh};
use crate::verdict::rules::SeriesRule;
use crate::verdict::scale::Scale;
use crate::verdict::stats::median;

/// A change at the start of the recent runs needs runs before it to show.
const SEARCHED_RUNS: usize = 2 * RECENT_RUNS;

/// A point together with its run.
#[derive(Clone, Copy)]
pub struct Measured<'a> {
    pub run: &'a RunInfo,
    pub point: &'a Point,
}

/// Each list is oldest first.
#[derive(Default)]
pub struct Evidence<'a> {
    pub head: Vec<Measured<'a>>,
    pub base: Vec<Measured<'a>>,
    /// The history from its last change up to the base, or else up to the head.
    pub level: Vec<Measured<'a>>,
    /// The history's other levels. They tell only the noise.
    pub other_levels: Vec<Vec<Measured<'a>>>,
    pub follows_a_change: bool,
    /// Whether a side came with older commits, which were left out.
    pub drops_commits: bool,
    /// The catalog's latest new baseline that the head is under.
    pub restart: Option<Restart<'a>>,
}

impl<'a> Evidence<'a> {
    pub fn gather(sides: &Sides<'a>, key: &SeriesKey, rule: &SeriesRule) -> Self {
        let head = measured(sides.head, key);
        let restart = head.last().and_then(|last| {
            let mut restarts = sides.restarts.of(key).into_iter();
            restarts.rfind(|restart| !sides.restarts.is_before(last.run, restart))
        });
        let is_current = |one: &Measured<'a>| {
            restart.is_none_or(|restart| !sides.restarts.is_before(one.run, &restart))
        };

        let mut base = sides
            .base
            .map(|base| measured(base, key))
            .unwrap_or_default();

        base.retain(is_current);

        let mut evidence = Self {
            restart,
            ..Self::default()
        };
        evidence.head = with_fresh_runs_alone(latest_state(&head, rule), rule).into();
        evidence.base = latest_state(&base, rule).into();
        evidence.drops_commits =
            evidence.head.len() < head.len() || evidence.base.len() < base.len();

        let history = measured(sides.history, key);
        let related = |relation| {
            let all = history.iter().copied();
            all.filter(|one| sides.relations[one.point.run] == relation)
                .collect_vec()
        };
        let (mut earlier, retired): (Vec<_>, Vec<_>) =
            last(&related(Relation::Earlier), SEARCHED_RUNS)
                .iter()
                .copied()
                .partition(is_current);
        let mut same_commit = last(&related(Relation::SameCommit), RECENT_RUNS).to_vec();
        if earlier.is_empty() && restart.is_none() {
            earlier = std::mem::take(&mut same_commit);
        }

        let between = related(Relation::Between);
        evidence.find_level(&earlier, &between[..between.len().min(RECENT_RUNS)], rule);
        evidence.other_levels.extend(levels(&retired, rule));
        evidence.other_levels.push(same_commit);
        evidence
    }

    /// Sorts the history into the level that leads up to the baseline, and the others.
    fn find_level(
        &mut self,
        earlier: &[Measured<'a>],
        between: &[Measured<'a>],
        rule: &SeriesRule,
    ) {
        if rule.is_exact {
            self.level = last(earlier, 1).into();
            return;
        }

        // Later runs show whether the base ends a level or starts one.
        let base = if between.is_empty() {
            &[][..]
        } else {
            last(&self.base, 1)
        };
        let all = [earlier, base, between].concat();
        let mut changes = changes_in(&all, rule);
        let mut end = earlier.len();
        if self.base.is_empty() && ends_in_a_fresh_regression(&all, &changes, rule) {
            let start = changes.pop().unwrap_or(end);

            // The test sets a run or two aside itself, and counts them as evidence.
            if end > start + FRESH_RUNS {
                end = start;
            }
        }

        let starts_by_baseline = |change: &usize| *change < earlier.len() + base.len();
        let start = changes
            .iter()
            .copied()
            .rfind(starts_by_baseline)
            .unwrap_or(0);
        self.follows_a_change = start > 0;
        self.level = last(&earlier[start..end], RECENT_RUNS).into();

        self.other_levels = levels(&earlier[..start], rule);
        self.other_levels.extend(levels(between, rule));
    }

    /// The head's runs of its last commit.
    pub fn of_last_commit(&self) -> &[Measured<'a>] {
        let mut by_commit = self.head.chunk_by(|a, b| a.run.commit == b.run.commit);
        by_commit.next_back().unwrap_or_default()
    }

    /// Every value, in the metric's unit.
    pub fn values(&self) -> Vec<f64> {
        let lists = [&self.head, &self.base, &self.level]
            .into_iter()
            .chain(&self.other_levels);
        lists.flatten().map(|one| one.point.value).collect()
    }
}

impl Measured<'_> {
    pub fn values(all: &[Self]) -> Vec<f64> {
        all.iter().map(|one| one.point.value).collect()
    }
}

fn measured<'a>(dataset: &'a Dataset, key: &SeriesKey) -> Vec<Measured<'a>> {
    let points = dataset
        .find(key)
        .into_iter()
        .flat_map(|series| &series.points);
    points
        .map(|point| Measured {
            run: &dataset.runs[point.run],
            point,
        })
        .collect()
}

/// The runs of a side that measure its latest code. Commits with repeats of their own are never
/// pooled. With about a run each, as in a nightly history, those since the last change stand in
/// for repeats.
fn latest_state<'a, 'b>(side: &'b [Measured<'a>], rule: &SeriesRule) -> &'b [Measured<'a>] {
    let by_commit = side
        .chunk_by(|a, b| a.run.commit == b.run.commit)
        .collect_vec();
    let [.., _, of_last_commit] = by_commit[..] else {
        return side;
    };
    if rule.is_exact || side.len() >= 2 * by_commit.len() {
        return of_last_commit;
    }

    let recent = last(side, SEARCHED_RUNS);
    let start = changes_in(recent, rule).pop().unwrap_or(0);
    last(&recent[start..], RECENT_RUNS)
}

/// A head's last commits are not averaged away where they lie off the level of its earlier ones.
fn with_fresh_runs_alone<'a, 'b>(
    head: &'b [Measured<'a>],
    rule: &SeriesRule,
) -> &'b [Measured<'a>] {
    if head.iter().map(|one| &one.run.commit).all_equal() {
        return head;
    }

    match split_off_fresh(&scaled(head, rule), rule.floor()) {
        (_, []) => head,
        (usual, _) => &head[usual.len()..],
    }
}

/// A step for the worse in the last turns is no baseline yet, or it would be reported only once.
fn ends_in_a_fresh_regression(all: &[Measured], changes: &[usize], rule: &SeriesRule) -> bool {
    let Some((&start, earlier_changes)) = changes.split_last() else {
        return false;
    };
    let values = scaled(all, rule);
    let before = &values[earlier_changes.last().copied().unwrap_or(0)..start];
    let after = &values[start..];

    let turns = 1 + all[start..]
        .windows(2)
        .filter(|pair| !are_one_turn(pair[0].run, pair[1].run))
        .count();
    turns <= FRESH_RUNS && median(after) > median(before)
}

fn levels<'a>(all: &[Measured<'a>], rule: &SeriesRule) -> Vec<Vec<Measured<'a>>> {
    let edges = std::iter::once(0)
        .chain(changes_in(all, rule))
        .chain([all.len()]);
    edges
        .tuple_windows()
        .map(|(start, end)| all[start..end].into())
        .collect()
}

fn changes_in(all: &[Measured], rule: &SeriesRule) -> Vec<usize> {
    change_points(&scaled(all, rule), rule.least_step())
}

fn scaled(all: &[Measured], rule: &SeriesRule) -> Vec<f64> {
    let values = Measured::values(all);
    Scale::of(&values, rule.better).apply(&values)
}

fn last<T>(all: &[T], most: usize) -> &[T] {
    &all[all.len().saturating_sub(most)..]
}
