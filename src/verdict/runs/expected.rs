//! Which series the head should have had.
//!
//! A history can hold several workflows, and series that were retired long ago. Only a series that
//! lately ran together with the head's own is missing.

use std::collections::HashSet;

use itertools::Itertools;

use super::turns::turn_numbers;
use crate::record::SeriesKey;
use crate::store::{Dataset, Series};

/// A series that has been absent from this many turns is retired, and no longer missing.
const RETIRED_AFTER: usize = 3;

/// A side can be of this many commits, if its workflows were started at different times.
const FEW_COMMITS: usize = 3;

/// Runs that were started together.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Batch {
    WorkflowRun(u64),
    Turn(usize),
}

/// Whether the dataset is a stretch of history, and not just the results of a commit or two.
pub fn has_many_commits(dataset: &Dataset) -> bool {
    let commits = dataset.runs.iter().map(|run| &run.commit);
    commits.unique().count() > FEW_COMMITS
}

/// The series that a head of several commits has lost, while those that ran with them went on. One
/// lost run can be chance, so a series must have had repeats, or have missed several commits.
pub fn stopped_series(head: &Dataset) -> HashSet<&SeriesKey> {
    let by_commit = head.runs.chunk_by(|a, b| a.commit == b.commit).rev();
    let mut ages = by_commit
        .enumerate()
        .flat_map(|(age, runs)| std::iter::repeat_n(age, runs.len()))
        .collect_vec();
    ages.reverse();

    let is_current =
        |series: &&Series| series.points.last().is_some_and(|last| ages[last.run] == 0);
    let (current, older): (Vec<_>, Vec<_>) = head.series.iter().partition(is_current);
    let runs_that_went_on: HashSet<_> = current
        .iter()
        .flat_map(|series| &series.points)
        .map(|point| point.run)
        .collect();

    let has_stopped = |series: &&Series| {
        let [.., previous, last] = &series.points[..] else {
            return false;
        };
        let had_repeats = ages[previous.run] == ages[last.run];
        runs_that_went_on.contains(&last.run) && (had_repeats || ages[last.run] >= RETIRED_AFTER)
    };
    older
        .into_iter()
        .filter(has_stopped)
        .map(|series| &series.key)
        .collect()
}

/// The series of the latest runs that had any of `of_head`, among the runs that count.
pub fn companions<'a>(
    baseline: &'a Dataset,
    of_head: &[&Series],
    counts: impl Fn(usize) -> bool,
) -> Vec<&'a Series> {
    let turns = turn_numbers(&baseline.runs);
    let batch = |run: usize| {
        baseline.runs[run]
            .id
            .map_or(Batch::Turn(turns[run]), Batch::WorkflowRun)
    };

    let mut has_head_series = vec![false; turns.len()];
    for point in of_head.iter().flat_map(|series| &series.points) {
        has_head_series[point.run] = true;
    }
    let counted = (0..turns.len()).filter(|&run| counts(run));
    let batches: HashSet<_> = counted
        .clone()
        .filter(|&run| has_head_series[run])
        .map(batch)
        .collect();

    // A head that shares nothing with the baseline may have lost all its series.
    let related = counted.filter(|&run| batches.is_empty() || batches.contains(&batch(run)));
    let related = related.collect_vec();
    let latest_turns = related
        .chunk_by(|&a, &b| turns[a] == turns[b])
        .rev()
        .take(RETIRED_AFTER);
    let latest_runs: HashSet<_> = latest_turns.flatten().collect();

    let reports = |series: &&Series| {
        series
            .points
            .iter()
            .rev()
            .any(|point| latest_runs.contains(&point.run))
    };
    baseline.series.iter().filter(reports).collect()
}
