//! A store's A/B runs, by the two commits that they set against each other.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::occasion::{Occasion, gather};
use crate::plan::Side;
use crate::record::Rounds;
use crate::store::{Dataset, RunInfo};

/// All the A/B runs of one base and one head. One that doesn't name both commits stands alone.
pub struct Trial {
    /// Empty where no record names that side's commit.
    pub base: String,
    pub head: String,
    /// Of its latest run.
    pub time: Option<i64>,
    pub results: Dataset,
}

/// The commits that the records of each occasion name.
#[derive(Default)]
struct Commits {
    base: BTreeSet<String>,
    head: BTreeSet<String>,
}

/// Newest first.
pub fn trials(dataset: &Dataset) -> Vec<Trial> {
    let whole_run = |run: &RunInfo, _: Option<Rounds>| Occasion::of(run, None);
    let of_runs = Commits::by_occasion(gather(dataset, whole_run));
    let of_parts = Commits::by_occasion(gather(dataset, Occasion::of));

    // A cell that failed has only one side, so its workflow's run knows the commits better. But a
    // night's run confirms several alerts, each with commits of its own.
    let pair_of = |run: &RunInfo, rounds| match &of_runs[&whole_run(run, rounds)] {
        commits if commits.is_one_pair() => commits.pair(),
        _ => of_parts[&Occasion::of(run, rounds)].pair(),
    };

    let key_of = |run: &RunInfo, rounds| {
        let pair = pair_of(run, rounds);
        let alone = pair
            .contains(&String::new())
            .then(|| whole_run(run, rounds));
        (pair, alone)
    };

    let trial = |(([base, head], _), results): (([String; 2], _), Dataset)| Trial {
        base,
        head,
        time: results.runs.iter().filter_map(|run| run.time).max(),
        results,
    };
    let all = gather(dataset, key_of).map(trial);
    all.sorted_by_key(|trial| Reverse(trial.time)).collect()
}

impl Commits {
    fn by_occasion(all: impl Iterator<Item = (Occasion, Dataset)>) -> BTreeMap<Occasion, Self> {
        all.map(|(occasion, results)| (occasion, Self::of(&results)))
            .collect()
    }

    fn of(results: &Dataset) -> Self {
        let mut commits = Self::default();
        for run in results.runs.iter().filter(|run| !run.commit.is_empty()) {
            match run.side {
                Some(Side::Base) => commits.base.insert(run.commit.clone()),
                _ => commits.head.insert(run.commit.clone()),
            };
        }
        commits
    }

    fn is_one_pair(&self) -> bool {
        self.base.len() <= 1 && self.head.len() <= 1
    }

    fn pair(&self) -> [String; 2] {
        let only = |side: &BTreeSet<String>| side.iter().exactly_one().ok().cloned();
        [&self.base, &self.head].map(|side| only(side).unwrap_or_default())
    }
}
