//! Backward elimination: drops the weakest split until each stands out between its neighbours.

use super::cusum::Cusum;
use super::leap::leap;
use crate::verdict::stats::{autocorrelation, median, widening};

/// The standard errors for a split to stay. Tuned, so that about 2% of flat series keep one.
const KEEP_BAR: f64 = 3.35;
/// Bursts of noise are short, so the evidence of a level of this many runs counts half. Tuned.
const BURST_RUNS: f64 = 5.0;
/// The share of the measured autocorrelation that raises the bar. [`BURST_RUNS`] covers the rest.
/// Tuned.
const RESEMBLANCE: f64 = 0.75;
/// A leap is free of noise, so it is kept at a fifth of the least step.
const LEAST_LEAP: f64 = 5.0;

pub fn prune(values: &[f64], edges: &mut Vec<usize>, residuals: &[f64], least_step: f64) {
    let bar = KEEP_BAR * widening(RESEMBLANCE * autocorrelation(residuals));

    // Split `n` is at `edges[n + 1]`, between its neighbours `edges[n]` and `edges[n + 2]`.
    let strength_of = |edges: &[usize], n: usize| {
        let both_levels = &values[edges[n]..edges[n + 2]];
        strength(both_levels, edges[n + 1] - edges[n], least_step)
    };
    let mut strengths: Vec<f64> = (0..edges.len() - 2)
        .map(|n| strength_of(edges, n))
        .collect();

    while let Some(weakest) = weakest_under(&strengths, bar) {
        strengths.remove(weakest);
        edges.remove(weakest + 1);

        let neighbours = weakest.saturating_sub(1)..strengths.len().min(weakest + 1);
        for n in neighbours {
            strengths[n] = strength_of(edges, n);
        }
    }
}

fn weakest_under(strengths: &[f64], bar: f64) -> Option<usize> {
    let weak = (0..strengths.len()).filter(|&n| strengths[n] < bar);
    weak.min_by(|&a, &b| strengths[a].total_cmp(&strengths[b]))
}

fn strength(values: &[f64], at: usize, least_step: f64) -> f64 {
    let (before, after) = values.split_at(at);
    let step = (median(before) - median(after)).abs();

    if step > least_step / LEAST_LEAP && leap(values).is_some() {
        return f64::MAX;
    }
    if step < least_step {
        return 0.0;
    }

    let weight = |shorter: f64| (shorter / (shorter + BURST_RUNS)).sqrt();
    Cusum::of(values).best_split(weight).strength
}
