//! The runs of a side that measure its latest code.

use itertools::Itertools;

use super::measured::{Measured, SEARCHED_RUNS, changes_in, last, scaled};
use crate::store::DAY;
use crate::verdict::method::{BAND_RUNS, RECENT_RUNS, split_off_fresh};
use crate::verdict::rules::SeriesRule;

/// Commits with repeats of their own are never pooled. With about a run each, as in a nightly
/// history, those since the last change stand in for repeats.
pub fn of_latest_code<'a, 'b>(side: &'b [Measured<'a>], rule: &SeriesRule) -> &'b [Measured<'a>] {
    if !is_a_history(side) {
        return side;
    }

    let commits = side.chunk_by(Measured::share_a_commit).count();
    let latest = of_last_commit(side);
    let has_repeats = latest.len() > 1 || side.len() >= 2 * commits;
    if commits > 1 && (has_repeats || rule.is_exact) {
        return latest;
    }
    if rule.is_exact {
        return last(side, 1);
    }

    let recent = last(side, SEARCHED_RUNS);
    let start = changes_in(recent, rule).pop().unwrap_or(0);
    last(&recent[start..], RECENT_RUNS)
}

/// A head's last runs are not averaged away where they lie off the level of its earlier ones.
pub fn fresh_runs_alone<'a, 'b>(head: &'b [Measured<'a>], rule: &SeriesRule) -> &'b [Measured<'a>] {
    if !is_a_history(head) {
        return head;
    }

    match split_off_fresh(&scaled(head, rule), rule.floor()) {
        (_, []) => head,
        (usual, _) => &head[usual.len()..],
    }
}

pub fn of_last_commit<'a, 'b>(side: &'b [Measured<'a>]) -> &'b [Measured<'a>] {
    let mut by_commit = side.chunk_by(Measured::share_a_commit);
    by_commit.next_back().unwrap_or_default()
}

/// Whether the runs may be of other code: they name several commits, or none over many days.
fn is_a_history(side: &[Measured]) -> bool {
    let days = side.iter().filter_map(|one| Some(one.run.time? / DAY));

    match side
        .iter()
        .map(|one| one.run.commit.as_str())
        .all_equal_value()
    {
        Ok("") => days.dedup().count() >= BAND_RUNS,
        Ok(_) => false,
        Err(_) => !side.is_empty(),
    }
}
