//! What else changed when a series did: its config's args, its settings, or the phone.

use std::collections::BTreeSet;

use super::differences::{changed_args, changed_settings};
use crate::store::Point;
use crate::text::some_of;

/// A change point can be off by this many runs, so those on each side of it prove nothing.
const UNSURE_RUNS: usize = 3;
/// The runs beyond those that show which settings and phones were in use.
const SURE_RUNS: usize = 5;
/// With more phones in use, a pool is just handing them out in turn.
const MOST_PHONES: usize = 2;

/// `at` is the index of the first point at the new level.
pub fn coincidences(points: &[Point], at: usize) -> Vec<String> {
    let (before, after) = points.split_at(at);
    let old = beyond_doubt(before.iter().rev());
    let new = beyond_doubt(after.iter());

    let found = [
        changed_args(&old[..old.len().min(1)], &new[..new.len().min(1)])
            .map(|args| format!("the config's args changed: {args}")),
        changed_settings(&old, &new).map(|settings| format!("its settings changed: {settings}")),
        swapped_phones(&old, &new),
    ];

    found.into_iter().flatten().collect()
}

/// Some points of one side of a change, nearest first, that are surely on that side.
fn beyond_doubt<'a>(points: impl ExactSizeIterator<Item = &'a Point>) -> Vec<&'a Point> {
    let unsure = UNSURE_RUNS.min(points.len().saturating_sub(1));
    points.take(UNSURE_RUNS + SURE_RUNS).skip(unsure).collect()
}

fn swapped_phones(before: &[&Point], after: &[&Point]) -> Option<String> {
    let old = phones(before);
    let new = phones(after);

    let is_steady = |phones: &BTreeSet<_>| (1..=MOST_PHONES).contains(&phones.len());
    if !is_steady(&old) || !is_steady(&new) || !old.is_disjoint(&new) {
        return None;
    }

    let old = some_of(old, MOST_PHONES);
    let new = some_of(new, MOST_PHONES);
    Some(format!("the physical device changed: {old} → {new}"))
}

fn phones<'a>(points: &[&'a Point]) -> BTreeSet<&'a str> {
    let names = points.iter().map(|point| point.detail.instance.as_str());
    names.filter(|name| !name.is_empty()).collect()
}
