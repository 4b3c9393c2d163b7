//! Binary segmentation: splits a series at its strongest change, and then each half again.

use super::cusum::{Cusum, MIN_RUNS};
use super::leap::leap;

/// The standard errors for a split to be proposed. Chance often reaches it, so that few real
/// changes are missed. Tuned.
const SPLIT_BAR: f64 = 2.8;
/// The same for a stretch in the middle, of which there are many more to choose from. Tuned.
const STRETCH_BAR: f64 = 3.5;

/// The edges of the proposed levels.
pub fn propose(values: &[f64]) -> Vec<usize> {
    let mut edges = vec![0, values.len()];
    let mut open_parts = vec![(0, values.len())];

    while let Some((start, end)) = open_parts.pop() {
        if let Some(at) = split(&values[start..end]) {
            edges.push(start + at);
            open_parts.extend([(start, start + at), (start + at, end)]);
        }
    }

    edges.sort_unstable();
    edges
}

fn split(values: &[f64]) -> Option<usize> {
    if values.len() < 2 * MIN_RUNS {
        return None;
    }

    let cusum = Cusum::of(values);
    let split = cusum.best_split(|_| 1.0);
    if split.strength >= SPLIT_BAR {
        return Some(split.at);
    }

    let stretch = cusum.best_stretch();
    if stretch.strength >= STRETCH_BAR {
        return Some(stretch.at);
    }
    leap(values)
}
