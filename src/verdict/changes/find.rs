//! Runs the steps. They hand on `edges`: 0, the first index of each level, and the length.

use super::levels::residuals;
use super::place::place;
use super::propose::propose;
use super::prune::prune;
use super::short::{LATE_RUNS, ShortLevels};
use super::ticks::Ticks;

/// About a billionth: far above rounding errors, and far below any change. As a power of two, its
/// multiples subtract exactly.
const GRAIN: f64 = 1.0 / (1u64 << 30) as f64;

/// The index of the first run at each new level. In a noisy series, steps under `least_step` are
/// passed over.
pub fn change_points(values: &[f64], least_step: f64) -> Vec<usize> {
    let values = &without_unit(values);
    let ticks = &Ticks::of(values);
    let short_levels = ShortLevels { least_step, ticks };

    let edges_of = |values: &[f64]| {
        let mut edges = edges_by_ranks(values, least_step, ticks);
        short_levels.add(values, &mut edges);
        edges
    };

    // A step in the last two runs would blur the levels before it, so those are found without it.
    if short_levels.may_end_in_step(values) {
        let earlier_edges = edges_of(&values[..values.len() - LATE_RUNS]);
        if short_levels.ends_in_step(values, &earlier_edges) {
            return earlier_edges[1..].to_vec();
        }
    }

    let edges = edges_of(values);
    edges[1..edges.len() - 1].to_vec()
}

/// Each value less the first, in whole grains. A unit then leaves no trace, even in the last
/// digits, and values that differ only by a conversion or a mean are ties.
fn without_unit(values: &[f64]) -> Vec<f64> {
    // Adding 0 turns −0 into 0, which would sort apart from it.
    let in_grains = |value: &f64| ((value - values[0]) / GRAIN).round() * GRAIN + 0.0;
    values.iter().map(in_grains).collect()
}

fn edges_by_ranks(values: &[f64], least_step: f64, ticks: &Ticks) -> Vec<usize> {
    let mut edges = propose(values);

    // Each step goes by the noise, which false or misplaced splits hide. So it is done once more.
    refine_twice(&mut edges, |edges| {
        let residuals = residuals(values, edges);
        prune(values, edges, &residuals, least_step, ticks);
    });
    refine_twice(&mut edges, |edges| {
        let residuals = residuals(values, edges);
        place(values, edges, &residuals);
    });

    edges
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
