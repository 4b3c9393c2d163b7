//! Sorts the records of a store's A/B runs by the run that they belong to.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use crate::record::{Rounds, SeriesKey};
use crate::store::{DAY, Dataset, FailedRun, Point, RunInfo, Series};

/// What the records of one A/B run have in common. One workflow run can hold several.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Occasion {
    Started(u64),
    Id(u64),
    Day(Option<i64>),
}

impl Occasion {
    pub fn of(run: &RunInfo, rounds: Option<Rounds>) -> Self {
        match (rounds, run.id) {
            (Some(rounds), _) => Self::Started(rounds.started),
            (None, Some(id)) => Self::Id(id),
            (None, None) => Self::Day(run.time.map(|time| time / DAY)),
        }
    }
}

/// A dataset for each key, of the records of A/B runs that have it.
pub fn gather<K: Ord>(
    dataset: &Dataset,
    key_of: impl Fn(&RunInfo, Option<Rounds>) -> K,
) -> impl Iterator<Item = (K, Dataset)> {
    let mut by_key: BTreeMap<K, Gathered> = BTreeMap::new();
    let is_of_a_side = |run: usize| dataset.runs[run].side.is_some();

    for series in &dataset.series {
        for point in series.points.iter().filter(|it| is_of_a_side(it.run)) {
            let key = key_of(&dataset.runs[point.run], point.detail.rounds);
            let points = &mut by_key.entry(key).or_default().points;
            points.entry(&series.key).or_default().push(point);
        }
    }
    for failure in dataset.failures.iter().filter(|it| is_of_a_side(it.run)) {
        let key = key_of(&dataset.runs[failure.run], failure.rounds);
        by_key.entry(key).or_default().failures.push(failure);
    }

    let all = by_key.into_iter();
    all.map(|(key, gathered)| (key, gathered.into_dataset(&dataset.runs)))
}

/// The records of one key. Their runs are still the whole dataset's.
#[derive(Default)]
struct Gathered<'a> {
    points: BTreeMap<&'a SeriesKey, Vec<&'a Point>>,
    failures: Vec<&'a FailedRun>,
}

impl Gathered<'_> {
    fn into_dataset(self, runs: &[RunInfo]) -> Dataset {
        let of_points = self.points.values().flatten().map(|point| point.run);
        let of_failures = self.failures.iter().map(|failure| failure.run);
        let used: BTreeSet<usize> = of_points.chain(of_failures).collect();
        let used = used.into_iter().collect_vec();
        let index_of = |run: usize| used.partition_point(|&other| other < run);

        let point = |point: &Point| Point {
            run: index_of(point.run),
            ..point.clone()
        };
        let series = |(key, points): (&SeriesKey, Vec<&Point>)| Series {
            key: key.clone(),
            points: points.into_iter().map(point).collect(),
        };
        let failure = |failure: &FailedRun| FailedRun {
            run: index_of(failure.run),
            ..failure.clone()
        };

        Dataset {
            runs: used.iter().map(|&run| runs[run].clone()).collect(),
            series: self.points.into_iter().map(series).collect(),
            failures: self.failures.into_iter().map(failure).collect(),
            ..Dataset::default()
        }
    }
}
