//! Runs the three steps. They hand on `edges`: 0, the first index of each level, and the length.

use itertools::Itertools;

use super::place::place;
use super::propose::propose;
use super::prune::prune;
use crate::verdict::stats::median;

/// The index of the first run at each new level. In a noisy series, steps under `least_step` are
/// passed over.
pub fn change_points(values: &[f64], least_step: f64) -> Vec<usize> {
    let mut edges = propose(values);

    // Each step goes by the noise, which false or misplaced splits hide. So it is done once more.
    refine_twice(&mut edges, |edges| {
        let residuals = residuals(values, edges);
        prune(values, edges, &residuals, least_step);
    });
    refine_twice(&mut edges, |edges| {
        let residuals = residuals(values, edges);
        place(values, edges, &residuals);
    });

    edges[1..edges.len() - 1].to_vec()
}

fn refine_twice(edges: &mut Vec<usize>, refine: impl Fn(&mut Vec<usize>)) {
    for _ in 0..2 {
        let has_splits = edges.len() > 2;
        if !has_splits {
            return;
        }

        let before = edges.clone();
        refine(edges);
        if *edges == before {
            return;
        }
    }
}

/// Each value less the median of its level.
fn residuals(values: &[f64], edges: &[usize]) -> Vec<f64> {
    let mut residuals = Vec::with_capacity(values.len());

    for (&start, &end) in edges.iter().tuple_windows() {
        let level = &values[start..end];
        let centre = median(level);
        residuals.extend(level.iter().map(|value| value - centre));
    }
    residuals
}
