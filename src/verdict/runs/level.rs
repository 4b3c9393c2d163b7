//! Sorts a series' history into the level that leads up to its baseline, and the others.

use super::measured::{Measured, changes_in, last, levels, scaled};
use super::turns::are_one_turn;
use crate::verdict::method::{FRESH_RUNS, RECENT_RUNS};
use crate::verdict::rules::SeriesRule;
use crate::verdict::stats::median;

#[derive(Default)]
pub struct Levels<'a> {
    /// From the last change up to the base, or else up to the head.
    pub current: Vec<Measured<'a>>,
    /// They tell only the noise.
    pub others: Vec<Vec<Measured<'a>>>,
    /// Whether the current level starts at a change.
    pub follows_a_change: bool,
}

impl<'a> Levels<'a> {
    /// `earlier` are the runs before the base, and `between` those from it to the head.
    pub fn around_base(
        earlier: &[Measured<'a>],
        base: Measured<'a>,
        between: &[Measured<'a>],
        rule: &SeriesRule,
    ) -> Self {
        // Later runs show whether the base ends a level or starts one. Alone, it shows neither.
        let changes = match between {
            [] => changes_in(earlier, rule),
            _ => changes_in(&[earlier, &[base], between].concat(), rule),
        };
        let start = changes.into_iter().rfind(|&change| change <= earlier.len());

        let mut found = Self::starting_at(start, earlier, rule);
        found.others.extend(levels(between, rule));
        found
    }

    /// A step for the worse in the last turns is no level yet, or it would be reported only once.
    pub fn before_head(earlier: &[Measured<'a>], rule: &SeriesRule) -> Self {
        let mut changes = changes_in(earlier, rule);
        let Some(last_start) = changes.pop() else {
            return Self::starting_at(None, earlier, rule);
        };

        let previous_start = changes.pop();
        let (before, after) = earlier.split_at(last_start);
        if !is_fresh_regression(&before[previous_start.unwrap_or(0)..], after, rule) {
            return Self::starting_at(Some(last_start), earlier, rule);
        }

        // The test sets a run or two aside itself, and counts them as evidence for the head.
        let kept = if after.len() <= FRESH_RUNS {
            earlier
        } else {
            before
        };
        Self::starting_at(previous_start, kept, rule)
    }

    fn starting_at(change: Option<usize>, runs: &[Measured<'a>], rule: &SeriesRule) -> Self {
        let (older, current) = runs.split_at(change.unwrap_or(0));

        Self {
            current: last(current, RECENT_RUNS).into(),
            others: levels(older, rule),
            follows_a_change: change.is_some(),
        }
    }
}

fn is_fresh_regression(before: &[Measured], after: &[Measured], rule: &SeriesRule) -> bool {
    let turns = after.chunk_by(|a, b| are_one_turn(a.run, b.run)).count();
    let values = scaled(&[before, after].concat(), rule);
    let (before, after) = values.split_at(before.len());

    turns <= FRESH_RUNS && median(after) > median(before)
}
