//! Which earlier runs speak for a cell.

use itertools::Itertools;

use crate::plan::Cell;
use crate::store::{DAY, Dataset, Point, RunInfo, Series};

/// Enough for a median to pass over two odd nights, and few enough to follow a change in three.
const RECENT_BATCHES: usize = 5;

/// Runs that were started together. An A/B run has many, which must not crowd out the nights.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Batch {
    Workflow { id: u64, attempt: u64 },
    AbRunsOfDay(i64),
    Single(usize),
}

impl Batch {
    fn of(run: &RunInfo, index: usize) -> Self {
        match (run.id, run.side) {
            (Some(id), _) => Self::Workflow {
                id,
                attempt: run.attempt,
            },
            (None, Some(_)) => Self::AbRunsOfDay(run.time.unwrap_or(0) / DAY),
            (None, None) => Self::Single(index),
        }
    }
}

/// The points of a series that the cell gave. Its id tells, and without one the names do.
pub fn points_of<'a>(cell: &Cell, series: &'a Series) -> Vec<&'a Point> {
    let key = &series.key;
    let has_its_names = key.model == cell.model && key.config == cell.config;
    // A command that writes v3 can call the model what it likes.
    let may_be_its_own = has_its_names || series.detail().cell == cell.id.as_str();
    if !may_be_its_own || !key.is_of_pool() {
        return Vec::new();
    }

    let is_named_so = has_its_names && cell.device_names().include(&key.device);
    let is_its_own = |point: &&Point| match point.detail.cell.as_str() {
        "" => is_named_so,
        id => id == cell.id.as_str(),
    };
    series.points.iter().filter(is_its_own).collect()
}

/// The points of the latest few batches, the newest first.
pub fn recent_batches<'a>(history: &Dataset, mut points: Vec<&'a Point>) -> Vec<Vec<&'a Point>> {
    let batch_of = |point: &Point| Batch::of(&history.runs[point.run], point.run);
    points.sort_unstable_by_key(|point| point.run);

    let members = |batch| {
        let of_batch = points.iter().filter(|point| batch_of(point) == batch);
        of_batch.copied().collect()
    };

    let newest_first = points.iter().rev().map(|point| batch_of(point)).unique();
    newest_first.take(RECENT_BATCHES).map(members).collect()
}
