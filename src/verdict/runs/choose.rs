//! Cuts results down to the runs that count, and makes their series.

use std::collections::{BTreeSet, HashSet};

use itertools::Itertools;

use super::branch::keep_branch;
use super::turns::are_one_turn;
use crate::catalog::Catalog;
use crate::plan::Side;
use crate::store::{Dataset, RunInfo, join_series};
use crate::text::{count, short, some_of};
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
        spell_commits_in_full(
            self.base
                .iter_mut()
                .chain([&mut self.head, &mut self.history])
                .collect(),
        );
        match &mut self.base {
            Some(base) => separate_sides(base, &mut self.head),
            None if self.head == self.history && !self.head.has_side(Side::Head) => {
                keep_last_turn(&mut self.head)
            }
            None => keep_side(&mut self.head, Side::Head),
        }

        drop_trials(&mut self.history, Side::Base);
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

    join_series(catalog, &mut dataset, &mut []);
    drop_ignored(&mut dataset, catalog);
    dataset
}

/// One tool writes seven digits of a commit, and another all forty.
fn spell_commits_in_full(datasets: Vec<&mut Dataset>) {
    let runs = datasets
        .into_iter()
        .flat_map(|dataset| &mut dataset.runs)
        .collect_vec();
    let commits: BTreeSet<String> = runs.iter().map(|run| run.commit.clone()).collect();

    for run in runs
        .into_iter()
        .filter(|run| run.commit.len() >= SHORTEST_HASH)
    {
        let after = commits.range::<String, _>(&run.commit..).skip(1);
        let longer = after.take_while(|other| other.starts_with(&run.commit));
        if let Some(full) = longer.exactly_one().ok().cloned() {
            run.commit = full;
        }
    }
}

/// Both sides can be given as the same files.
fn separate_sides(base: &mut Dataset, head: &mut Dataset) {
    let are_the_same = base == head;
    let is_marked = head.has_side(Side::Head) || head.has_side(Side::Base);
    if are_the_same && !is_marked {
        return keep_last_two_commits(base, head);
    }

    if are_the_same {
        // A side that never reported has no runs. It must not get the other's.
        head.retain_runs(|run| run.side != Some(Side::Base));
        base.retain_runs(|run| run.side != Some(Side::Head));
    }
    keep_side(head, Side::Head);
    keep_side(base, Side::Base);

    // A store can hold many A/B runs, and the head's own is the one that has its base.
    let ids: HashSet<_> = head.runs.iter().filter_map(|run| run.id).collect();
    let is_of_head = |run: &RunInfo| run.id.is_some_and(|id| ids.contains(&id));
    if base.has_side(Side::Base) && base.runs.iter().any(is_of_head) {
        base.retain_runs(is_of_head);
    }
}

/// Where runs are marked as this side, only those count, and only those of the latest commit.
fn keep_side(dataset: &mut Dataset, side: Side) {
    let Some(latest) = dataset
        .runs
        .iter()
        .filter(|run| run.side == Some(side))
        .max_by_key(|run| run.time)
    else {
        return;
    };

    let commit = latest.commit.clone();
    let of_side = dataset.runs.iter().filter(|run| run.side == Some(side));
    if side == Side::Head && !of_side.map(|run| &run.commit).all_equal() {
        let note = format!(
            "There are several A/B runs. The latest is judged, of {}",
            short(&commit)
        );
        dataset.notes.push(note);
    }

    // The base's commit is settled by the head's run.
    dataset
        .retain_runs(|run| run.side == Some(side) && (side == Side::Base || run.commit == commit));
}

fn keep_last_two_commits(base: &mut Dataset, head: &mut Dataset) {
    let commits = head.runs.iter().rev().map(|run| run.commit.clone());
    let Some((last, previous)) = commits
        .filter(|commit| !commit.is_empty())
        .unique()
        .next_tuple()
    else {
        let note = "The base and the head are the same results, so no change can show";
        return head.notes.push(note.into());
    };

    head.notes.push(format!(
        "The base and the head are the same results, so their last two commits are compared: \
         {} and {}",
        short(&previous),
        short(&last)
    ));
    base.retain_runs(|run| run.commit == previous);
    head.retain_runs(|run| run.commit == last);
}

fn keep_last_turn(head: &mut Dataset) {
    let Some(last) = head.runs.last().cloned() else {
        return;
    };
    let before = head.runs.len();

    head.retain_runs(|run| *run == last || are_one_turn(run, &last));
    if head.runs.len() < before {
        head.notes.push(format!(
            "The head and the history are the same results, so the last is judged: {}",
            last.label()
        ));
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
