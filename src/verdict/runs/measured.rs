//! A series' points together with their runs, and the levels among them.

use itertools::Itertools;

use crate::record::SeriesKey;
use crate::store::{Dataset, Point, RunInfo};
use crate::verdict::changes::change_points;
use crate::verdict::method::RECENT_RUNS;
use crate::verdict::rules::SeriesRule;
use crate::verdict::scale::Scale;

/// A change at the start of the recent runs needs runs before it to show.
pub const SEARCHED_RUNS: usize = 2 * RECENT_RUNS;

#[derive(Clone, Copy)]
pub struct Measured<'a> {
    pub run: &'a RunInfo,
    pub point: &'a Point,
}

impl<'a> Measured<'a> {
    /// Oldest first.
    pub fn all_of(dataset: &'a Dataset, key: &SeriesKey) -> Vec<Self> {
        let points = dataset
            .find(key)
            .into_iter()
            .flat_map(|series| &series.points);
        points
            .map(|point| Self {
                run: &dataset.runs[point.run],
                point,
            })
            .collect()
    }

    pub fn values(all: &[Self]) -> Vec<f64> {
        all.iter().map(|one| one.point.value).collect()
    }

    pub fn share_a_commit(a: &Self, b: &Self) -> bool {
        a.run.commit == b.run.commit
    }
}

/// The index of the first run of each new level.
pub fn changes_in(all: &[Measured], rule: &SeriesRule) -> Vec<usize> {
    change_points(&scaled(all, rule), rule.least_step())
}

pub fn levels<'a>(all: &[Measured<'a>], rule: &SeriesRule) -> Vec<Vec<Measured<'a>>> {
    let starts = std::iter::once(0).chain(changes_in(all, rule));
    let edges = starts.chain([all.len()]).tuple_windows();

    edges.map(|(start, end)| all[start..end].into()).collect()
}

/// So that more is worse.
pub fn scaled(all: &[Measured], rule: &SeriesRule) -> Vec<f64> {
    let values = Measured::values(all);
    Scale::of(&values, rule.better).apply(&values)
}

pub fn last<T>(all: &[T], most: usize) -> &[T] {
    &all[all.len().saturating_sub(most)..]
}
