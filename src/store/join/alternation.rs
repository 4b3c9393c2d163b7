//! Settings that come and go between runs.
//!
//! Two workflows can measure one metric, each with its own batch size. So can a pool's machines,
//! each with its own name. Both alternate, but only the first makes the results differ.

use std::collections::{BTreeSet, HashMap};

use itertools::Itertools;

use super::entry::{Entry, Role};

/// Values that come back this often alternate. Less can be a change, its revert and a second try.
const MANY_RETURNS: usize = 4;
/// Fewer returns will do where values switch at least once in so many runs.
const FEW_RETURNS: usize = 2;
const RUNS_PER_SWITCH: usize = 3;
/// Results go by a setting if they differ by this share, and by so many times their noise.
const LEAST_EFFECT: f64 = 0.1;
const EFFECT_PER_NOISE: f64 = 3.0;

/// The entries must be in the order of their runs, here and in [`moves_results`].
pub fn alternates(key: &str, entries: &[&Entry]) -> bool {
    is_swept_for_each_commit(key, entries) || keeps_switching(key, entries)
}

/// Whether two commits, or two sides, each have the same several values.
fn is_swept_for_each_commit(key: &str, entries: &[&Entry]) -> bool {
    let mut by_commit = HashMap::<_, BTreeSet<_>>::new();

    for Entry {
        role, run, label, ..
    } in entries
    {
        if *role != Role::History || !run.commit.is_empty() {
            let values = by_commit.entry((role, run.side, &run.commit)).or_default();
            values.insert(label.settings.get(key));
        }
    }
    !by_commit
        .values()
        .filter(|values| values.len() > 1)
        .all_unique()
}

/// Sides and branches take turns too, and a setting may differ between them. So each counts alone.
fn keeps_switching(key: &str, entries: &[&Entry]) -> bool {
    let by_line = entries
        .iter()
        .map(|entry| ((entry.run.side, &entry.run.branch), entry.setting(key)));

    by_line.into_group_map().values().any(|values| {
        let stretches = values.iter().dedup().count();
        let returns = stretches - values.iter().unique().count();

        let is_brisk = RUNS_PER_SWITCH * stretches >= values.len();
        let needed = if is_brisk { FEW_RETURNS } else { MANY_RETURNS };
        let mostly_return = 2 * returns >= stretches;
        returns >= needed && mostly_return
    })
}

/// Whether results differ far more where the setting switches than where it stays.
pub fn moves_results(key: &str, entries: &[&Entry]) -> bool {
    let switches = entries
        .iter()
        .tuple_windows()
        .filter(|(a, b)| a.setting(key) != b.setting(key));
    let effect = typical(switches.map(|(a, b)| distance(a, b)));

    let by_value = entries.iter().into_group_map_by(|entry| entry.setting(key));
    let repeats = by_value
        .values()
        .flat_map(|entries| entries.iter().tuple_windows());
    let noise = typical(repeats.map(|(a, b)| distance(a, b)));

    effect > LEAST_EFFECT.max(EFFECT_PER_NOISE * noise)
}

/// As a share of the larger value.
fn distance(a: &Entry, b: &Entry) -> f64 {
    let (a, b) = (a.point.value, b.point.value);
    (a - b).abs() / a.abs().max(b.abs()).max(f64::MIN_POSITIVE)
}

/// The lower median, or 0 for none.
fn typical(distances: impl Iterator<Item = f64>) -> f64 {
    let sorted = distances.sorted_unstable_by(f64::total_cmp).collect_vec();
    sorted
        .get(sorted.len().saturating_sub(1) / 2)
        .copied()
        .unwrap_or(0.0)
}
