//! Whether a series has stopped reporting.

use itertools::Itertools;
use serde::Serialize;

use super::runs::turn_numbers;
use super::stats::median;
use crate::store::{Dataset, Series};

/// A series is silent once it has missed this many results, going by how often it used to report.
const MISSED_RESULTS: f64 = 3.0;
/// Its usual time between results must have passed about as often, so that a burst of other runs
/// silences nothing. The half allows for runs that start a little early.
const MISSED_PERIODS: f64 = 2.5;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Silence {
    /// The time and the commit of its last result.
    pub since: Option<i64>,
    pub commit: String,
    pub runs_missed: usize,
}

/// How far a dataset has got, in turns and in time.
pub struct Clock<'a> {
    dataset: &'a Dataset,
    /// For each run.
    turns: Vec<usize>,
    now: Option<i64>,
}

impl<'a> Clock<'a> {
    pub fn of(dataset: &'a Dataset) -> Self {
        Self {
            dataset,
            turns: turn_numbers(&dataset.runs),
            now: dataset.runs.iter().filter_map(|run| run.time).max(),
        }
    }

    pub fn silence(&self, Series { key, points }: &Series) -> Option<Silence> {
        let last = points.last()?;
        let runs_missed = self.dataset.runs.len() - 1 - last.run;
        if runs_missed == 0 || self.dataset.continues_as_percentiles(key) {
            return None;
        }

        // One turn shows no usual gap.
        let in_turns = points
            .iter()
            .map(|point| point.run)
            .dedup_by(|&a, &b| self.turns[a] == self.turns[b]);
        let turns = in_turns.clone().map(|run| self.turns[run] as i64);
        if gaps_since(turns, *self.turns.last()? as i64)? < MISSED_RESULTS {
            return None;
        }

        let times = in_turns
            .filter_map(|run| self.dataset.runs[run].time)
            .sorted_unstable();
        let periods = self.now.and_then(|now| gaps_since(times, now));
        if periods.is_some_and(|periods| periods < MISSED_PERIODS) {
            return None;
        }

        let run = &self.dataset.runs[last.run];
        Some(Silence {
            since: run.time,
            commit: run.commit.clone(),
            runs_missed,
        })
    }
}

/// How many of the usual gaps between rising moments have passed since the last of them.
fn gaps_since(moments: impl Iterator<Item = i64>, now: i64) -> Option<f64> {
    let moments = moments.dedup().collect_vec();
    let [_, .., last] = moments[..] else {
        return None;
    };

    let gaps = moments
        .windows(2)
        .map(|pair| (pair[1] - pair[0]) as f64)
        .collect_vec();
    Some((now - last) as f64 / median(&gaps))
}
