//! The order of runs.
//!
//! Runs go by their time, else by their id, else by their file's name and their position in it. A
//! commit keeps the place of its first run, so measuring an old one again makes no step.

use std::cmp::Ordering;
use std::collections::HashMap;

use super::run::RunInfo;
use crate::plan::Side;

/// When each commit was first measured.
pub struct Timeline<'a> {
    first_runs: HashMap<Revision<'a>, &'a RunInfo>,
}

/// A commit can be measured on one branch long before it lands on another.
#[derive(PartialEq, Eq, Hash)]
struct Revision<'a> {
    commit: &'a str,
    branch: &'a str,
    side: Option<Side>,
}

impl<'a> Revision<'a> {
    fn of(run: &'a RunInfo) -> Option<Self> {
        (!run.commit.is_empty()).then_some(Self {
            commit: &run.commit,
            branch: &run.branch,
            side: run.side,
        })
    }
}

impl<'a> Timeline<'a> {
    pub fn of(runs: impl IntoIterator<Item = &'a RunInfo>) -> Self {
        let mut first_runs = HashMap::new();

        for run in runs {
            if let Some(revision) = Revision::of(run) {
                let first = first_runs.entry(revision).or_insert(run);
                *first = std::cmp::min_by(*first, run, |a, b| by_moment(a, b));
            }
        }
        Self { first_runs }
    }

    pub fn place(&self, run: &'a RunInfo) -> RunPlace<'a> {
        let first = Revision::of(run).and_then(|revision| self.first_runs.get(&revision).copied());
        RunPlace {
            first_of_commit: first.unwrap_or(run),
            run,
        }
    }
}

/// A run's place in a timeline. Earlier ones are less.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct RunPlace<'a> {
    first_of_commit: &'a RunInfo,
    pub run: &'a RunInfo,
}

impl Ord for RunPlace<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        by_moment(self.first_of_commit, other.first_of_commit)
            .then_with(|| by_moment(self.run, other.run))
    }
}

impl PartialOrd for RunPlace<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// By when each was itself measured. Numbers in file names count as numbers: `run9`, `run10`.
fn by_moment(a: &RunInfo, b: &RunInfo) -> Ordering {
    let tie_break = |run: &RunInfo| (run.position, run.attempt, run.repeat, run.side);

    (a.time, a.id)
        .cmp(&(b.time, b.id))
        .then_with(|| natord::compare(&a.file, &b.file))
        .then_with(|| a.file.cmp(&b.file))
        .then_with(|| tie_break(a).cmp(&tie_break(b)))
        .then_with(|| (&a.commit, &a.branch, &a.repo).cmp(&(&b.commit, &b.branch, &b.repo)))
}
