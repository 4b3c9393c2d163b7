//! Binary segmentation: splits a series at its strongest change, and then each half again.

use super::cusum::{Cusum, MIN_RUNS, Split, strongest};
use super::leap::leap;
use super::thin::{MOST_RUNS, thinned, unthinned};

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
    if values.len() > MOST_RUNS {
        return Some(split_of_long(values));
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

/// A sample can miss a short level. So where it shows nothing the part is halved all the same,
/// until every run is looked at. Pruning joins the halves again.
fn split_of_long(values: &[f64]) -> usize {
    let split = Cusum::of(&thinned(values)).best_split(|_| 1.0);
    let about = if split.strength >= SPLIT_BAR {
        unthinned(split.at, values.len())
    } else {
        values.len() / 2
    };
    widest_jump_near(values, about)
}

/// A cut just beside a step would leave a sliver that is too short to be split off.
fn widest_jump_near(values: &[f64], about: usize) -> usize {
    let reach = MIN_RUNS + values.len() / MOST_RUNS;
    let first = MIN_RUNS.max(about.saturating_sub(reach));
    let last = (values.len() - MIN_RUNS).min(about + reach);

    let jump = |at: usize| Split {
        at,
        strength: (values[at] - values[at - 1]).abs(),
    };
    let widest = strongest((first..=last).map(jump));
    if widest.strength > 0.0 {
        widest.at
    } else {
        about
    }
}
