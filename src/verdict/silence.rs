//! Whether a series has stopped reporting.

use itertools::Itertools;
use serde::Serialize;

use super::stats::median;
use crate::store::{Dataset, Point};

/// A series is silent once it has missed this many of its usual turns.
const MISSED_TURNS: f64 = 3.0;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Silence {
    /// The time and the commit of its last result.
    pub since: Option<i64>,
    pub commit: String,
    pub runs_missed: usize,
}

pub fn silence(dataset: &Dataset, points: &[Point]) -> Option<Silence> {
    // One result shows no usual turn.
    let [.., _, last] = points else {
        return None;
    };

    let gap = |(a, b): (&Point, &Point)| (b.run - a.run).max(1) as f64;
    let gaps: Vec<f64> = points.iter().tuple_windows().map(gap).collect();
    let runs_missed = dataset.runs.len() - 1 - last.run;
    if (runs_missed as f64) < MISSED_TURNS * median(&gaps) {
        return None;
    }

    let run = &dataset.runs[last.run];
    Some(Silence {
        since: run.time,
        commit: run.commit.clone(),
        runs_missed,
    })
}
