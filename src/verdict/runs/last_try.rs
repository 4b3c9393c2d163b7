//! A cell that `run` measured in rounds is judged by its last try alone.
//!
//! That try stopped when it was sure, or when it failed. Earlier rounds would change the verdict
//! that it gave, and an earlier failure is over.

use std::collections::HashMap;

use crate::record::Rounds;
use crate::store::{Dataset, RunInfo};

/// Later ones are larger.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Try {
    time: Option<i64>,
    rounds: Option<Rounds>,
}

pub fn keep_last_tries(base: &mut Dataset, head: &mut Dataset) {
    let all = || tries(base).chain(tries(head));
    if all().all(|(_, one)| one.rounds.is_none()) {
        return;
    }

    let mut last: HashMap<String, Try> = HashMap::new();
    for (cell, one) in all() {
        let known = last.entry(cell.into()).or_insert(one);
        *known = one.max(*known);
    }

    let counts = |cell: &str, rounds: Option<Rounds>| last[cell].rounds == rounds;
    for side in [base, head] {
        for series in &mut side.series {
            series
                .points
                .retain(|point| counts(&point.detail.cell, point.detail.rounds));
        }
        side.series.retain(|series| !series.points.is_empty());
        side.failures
            .retain(|failure| counts(&failure.cell, failure.rounds));
    }
}

/// The cell's id and the try of each result and failure.
fn tries(side: &Dataset) -> impl Iterator<Item = (&str, Try)> {
    let of = |run: &RunInfo, rounds: Option<Rounds>| {
        let started = rounds.map(|rounds| (rounds.started / 1000) as i64);
        let time = started.or(run.time);
        Try { time, rounds }
    };

    let points = side.series.iter().flat_map(|series| &series.points);
    let measured = points.map(move |point| {
        let detail = &point.detail;
        (
            detail.cell.as_str(),
            of(&side.runs[point.run], detail.rounds),
        )
    });
    let failed = side.failures.iter().map(move |failure| {
        (
            failure.cell.as_str(),
            of(&side.runs[failure.run], failure.rounds),
        )
    });
    measured.chain(failed)
}
