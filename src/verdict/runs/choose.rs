//! Cuts results down to the runs that count, and makes their series.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::branch::keep_branch;
use super::last_try::keep_last_tries;
use super::separate::{keep_last_turn, keep_side, separate_sides};
use crate::catalog::Catalog;
use crate::plan::Side;
use crate::store::{Dataset, RunInfo, join_series};
use crate::text::{count, is_uncommitted, some_of};
use crate::verdict::rules::MetricRules;

/// As Git abbreviates one.
const SHORTEST_HASH: usize = 7;

/// The three datasets of a comparison.
pub struct Compared {
    pub base: Option<Dataset>,
    pub head: Dataset,
    pub history: Dataset,
}

impl Compared {
    /// Gives each side its own runs, and the history one branch: the one that is named, else the
    /// base's, else the head's.
    pub fn prepare(mut self, catalog: &Catalog, branch: Option<&str>) -> Self {
        let datasets = self
            .base
            .iter_mut()
            .chain([&mut self.head, &mut self.history]);
        spell_commits_in_full(datasets.collect());

        match &mut self.base {
            Some(base) => {
                separate_sides(base, &mut self.head);
                keep_last_tries(base, &mut self.head);
            }
            None if self.head == self.history => {
                keep_branch(&mut self.head, branch, None);
                keep_last_turn(&mut self.head);
            }
            None => keep_side(&mut self.head, Side::Head),
        }

        drop_trials(&mut self.history, Side::Base);
        prefer_committed(&mut self.history);
        let preferred = self.branch_of_sides();
        keep_branch(&mut self.history, branch, preferred.as_deref());

        let mut sides = self.base.iter_mut().chain([&mut self.head]).collect_vec();
        join_series(catalog, &mut self.history, &mut sides);
        for dataset in sides {
            drop_ignored(dataset, catalog);
        }
        drop_ignored(&mut self.history, catalog);
        self
    }

    /// The two sides of an A/B run, which need no history.
    pub fn of_sides(results: &Dataset, catalog: &Catalog) -> Self {
        let compared = Self {
            base: Some(results.clone()),
            head: results.clone(),
            history: Dataset::default(),
        };
        compared.prepare(catalog, None)
    }

    /// The first side's branch on which the history has more than the head's own commit.
    fn branch_of_sides(&self) -> Option<String> {
        let head_commit = self.head.runs.last().map(|run| &run.commit);
        let has_history = |branch: &&String| {
            let mut of_branch = self
                .history
                .runs
                .iter()
                .filter(|run| run.branch == **branch);
            of_branch.any(|run| run.commit.is_empty() || Some(&run.commit) != head_commit)
        };

        // Both sides of an A/B run carry the head's branch, so only a plain run tells the base's.
        let last_runs = self
            .base
            .iter()
            .chain([&self.head])
            .filter_map(|side| side.runs.last());
        last_runs
            .filter(|run| run.side.is_none() && !run.branch.is_empty())
            .map(|run| &run.branch)
            .find(has_history)
            .cloned()
    }
}

/// Makes the series of one branch, to be followed over time.
pub fn prepare_history(mut dataset: Dataset, catalog: &Catalog, branch: Option<&str>) -> Dataset {
    keep_branch(&mut dataset, branch, None);

    let trials = drop_trials(&mut dataset, Side::Head);
    if trials > 0 {
        let runs = count(trials, "run");
        let note = format!("Left out as part of an A/B run, which `compare` judges: {runs}");
        dataset.notes.push(note);
    }

    prefer_committed(&mut dataset);

    join_series(catalog, &mut dataset, &mut []);
    drop_ignored(&mut dataset, catalog);
    dataset
}

fn prefer_committed(history: &mut Dataset) {
    if history.runs.iter().any(|run| !is_uncommitted(&run.commit)) {
        drop_uncommitted(history);
    }
}

/// An edit that was tried out is no part of its branch's history.
pub fn drop_uncommitted(history: &mut Dataset) {
    let before = history.runs.len();
    history.retain_runs(|run| !is_uncommitted(&run.commit));

    if history.runs.len() < before {
        let runs = count(before - history.runs.len(), "run");
        history
            .notes
            .push(format!("Left out as they have uncommitted changes: {runs}"));
    }
}

/// One tool writes seven digits of a commit, and another all forty.
pub fn spell_commits_in_full(datasets: Vec<&mut Dataset>) {
    let runs = datasets
        .into_iter()
        .flat_map(|dataset| &mut dataset.runs)
        .collect_vec();
    let commits: BTreeSet<String> = runs.iter().map(|run| run.commit.clone()).collect();

    let is_a_hash = |run: &&mut RunInfo| run.commit.len() >= SHORTEST_HASH;
    for run in runs.into_iter().filter(is_a_hash) {
        let after = commits.range::<String, _>(&run.commit..).skip(1);
        let longer = after
            .take_while(|other| other.starts_with(&run.commit))
            .filter(|other| !is_uncommitted(other));
        if let Some(full) = longer.exactly_one().ok().cloned() {
            run.commit = full;
        }
    }
}

/// An A/B run tries out a change, and is no part of its branch's history. Where there is nothing
/// else, one side of each stands in. Gives how many runs were dropped.
fn drop_trials(history: &mut Dataset, stand_in: Side) -> usize {
    let before = history.runs.len();

    if history.runs.iter().any(|run| run.side.is_none()) {
        history.retain_runs(|run| run.side.is_none());
    } else if history.has_side(stand_in) {
        history.retain_runs(|run| run.side == Some(stand_in));
    }
    before - history.runs.len()
}

fn drop_ignored(dataset: &mut Dataset, catalog: &Catalog) {
    let rules = MetricRules::of(catalog);
    let ignored = dataset
        .series
        .extract_if(.., |series| rules.ignores(&series.key));
    let metrics = ignored
        .map(|series| series.key.metric)
        .unique()
        .collect_vec();

    if !metrics.is_empty() {
        let note = format!(
            "Left out by the catalog's `ignore`: {}",
            some_of(metrics, 4)
        );
        dataset.notes.push(note);
    }
}
