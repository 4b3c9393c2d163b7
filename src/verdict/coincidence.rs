//! What else changed when a series did: its config's args, or the physical device.

use std::collections::BTreeSet;

use itertools::Itertools;

use crate::catalog::Args;
use crate::store::Point;
use crate::text::{self, some_of};

/// A change point can be off by this many runs, so those on each side of it prove nothing.
const UNSURE_RUNS: usize = 3;
/// The runs beyond those that show which phones were in use.
const PHONE_RUNS: usize = 5;
/// With more phones in use, a pool is just handing them out in turn.
const MOST_PHONES: usize = 2;

/// `at` is the index of the first point at the new level.
pub fn coincidences(points: &[Point], at: usize) -> Vec<String> {
    let (before, after) = points.split_at(at);
    let found = [changed_args(before, after), swapped_phones(before, after)];

    found.into_iter().flatten().collect()
}

fn changed_args(before: &[Point], after: &[Point]) -> Option<String> {
    let args = |point: &Point| serde_json::from_str::<Args>(&point.detail.args).ok();
    let old = args(before.iter().rev().take(UNSURE_RUNS + 1).next_back()?)?;
    let new = args(after.iter().take(UNSURE_RUNS + 1).next_back()?)?;
    if old == new {
        return None;
    }

    let shown = |args: &Args, key: &str| args.get(key).map_or("unset".into(), text::plain);
    let changes = old
        .keys()
        .chain(new.keys())
        .unique()
        .filter(|&key| old.get(key) != new.get(key))
        .map(|key| format!("{key} {} → {}", shown(&old, key), shown(&new, key)));
    Some(format!(
        "the config's args changed: {}",
        some_of(changes, 4)
    ))
}

fn swapped_phones(before: &[Point], after: &[Point]) -> Option<String> {
    let old = phones(before.iter().rev());
    let new = phones(after.iter());

    let is_steady = |phones: &BTreeSet<_>| (1..=MOST_PHONES).contains(&phones.len());
    if !is_steady(&old) || !is_steady(&new) || !old.is_disjoint(&new) {
        return None;
    }

    let old = some_of(old, MOST_PHONES);
    let new = some_of(new, MOST_PHONES);
    Some(format!("the physical device changed: {old} → {new}"))
}

/// The phones on one side of a change, whose points come nearest first.
fn phones<'a>(points: impl ExactSizeIterator<Item = &'a Point>) -> BTreeSet<&'a str> {
    let unsure = UNSURE_RUNS.min(points.len().saturating_sub(1));

    points
        .take(UNSURE_RUNS + PHONE_RUNS)
        .skip(unsure)
        .map(|point| point.detail.instance.as_str())
        .filter(|name| !name.is_empty())
        .collect()
}
