//! Counts a history in turns, so that reruns and extra runs don't count as time passing.

use crate::store::{DAY, RunInfo};

/// For each run, the number of its turn. One commit on one day is one turn.
pub fn turn_numbers(runs: &[RunInfo]) -> Vec<usize> {
    let turns = runs.chunk_by(are_one_turn).enumerate();
    turns
        .flat_map(|(number, runs)| std::iter::repeat_n(number, runs.len()))
        .collect()
}

pub fn are_one_turn(a: &RunInfo, b: &RunInfo) -> bool {
    let day = |run: &RunInfo| run.time.map(|time| time / DAY);
    let share_an_id = a.id.is_some() && a.id == b.id;

    a.commit == b.commit && (share_an_id || (!a.commit.is_empty() && day(a) == day(b)))
}
