//! What each run of a history is to a comparison.

use std::collections::HashSet;

use crate::store::{Dataset, RunInfo};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    /// Up to the base's commit, or up to the head's where there is no base.
    Earlier,
    /// After the base and before the head. It shows the noise, and whether the base's level held.
    Between,
    /// Another run of the head's commit. As a baseline it would turn a rerun from red to green.
    SameCommit,
    /// The head's own run, in any attempt.
    Head,
    /// One of the base's own runs, or a run after the head.
    Unused,
}

/// For each of the history's runs, in their order.
pub fn relations(history: &Dataset, base: Option<&Dataset>, head: &Dataset) -> Vec<Relation> {
    let head = SideRuns::of(&head.runs);
    let base = SideRuns::of(base.map_or(&[], |base| &base.runs));

    let runs = &history.runs;
    let head_place = runs
        .iter()
        .position(|run| head.has(run) || head.has_commit_of(run));
    let base_place = runs
        .iter()
        .rposition(|run| base.has(run) || base.has_commit_of(run));

    let relation = |(index, run): (usize, &RunInfo)| {
        let follows_base = base_place.map_or_else(|| base.ends_before(run), |place| index > place);
        if base.has(run) {
            Relation::Unused
        } else if head.has(run) || head.is_attempt_of(run) {
            Relation::Head
        } else if head.ends_before(run) {
            Relation::Unused
        } else if head.has_commit_of(run) {
            Relation::SameCommit
        } else if head_place.is_some_and(|place| index > place) {
            Relation::Unused
        } else if follows_base {
            Relation::Between
        } else {
            Relation::Earlier
        }
    };
    runs.iter().enumerate().map(relation).collect()
}

/// A side's runs, for quick lookups.
struct SideRuns<'a> {
    identities: HashSet<RunInfo>,
    commits: HashSet<&'a str>,
    ids_and_commits: HashSet<(u64, &'a str)>,
    last_time: Option<i64>,
}

impl<'a> SideRuns<'a> {
    fn of(runs: &'a [RunInfo]) -> Self {
        let commits = runs.iter().map(|run| run.commit.as_str());

        Self {
            identities: runs.iter().map(RunInfo::identity).collect(),
            commits: commits.filter(|commit| !commit.is_empty()).collect(),
            ids_and_commits: runs.iter().filter_map(id_and_commit).collect(),
            last_time: runs.iter().filter_map(|run| run.time).max(),
        }
    }

    fn has(&self, run: &RunInfo) -> bool {
        self.identities.contains(&run.identity())
    }

    fn has_commit_of(&self, run: &RunInfo) -> bool {
        self.commits.contains(run.commit.as_str())
    }

    fn is_attempt_of(&self, run: &RunInfo) -> bool {
        id_and_commit(run).is_some_and(|both| self.ids_and_commits.contains(&both))
    }

    fn ends_before(&self, run: &RunInfo) -> bool {
        self.last_time
            .zip(run.time)
            .is_some_and(|(last, time)| last < time)
    }
}

fn id_and_commit(run: &RunInfo) -> Option<(u64, &str)> {
    Some((run.id?, &run.commit))
}
