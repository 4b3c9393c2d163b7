//! Moves each split to its likeliest place, under a kernel density estimate of the noise.

use super::cusum::{MIN_RUNS, Split, strongest};
use super::leap::leap;
use crate::verdict::stats::{median, quantile, sorted};

/// A split is placed so as to be right within this many runs, which is what error rates are
/// measured by.
const SLACK: usize = 3;
/// How many runs from its proposal a split is looked for. It bounds the time for a long series.
const SEARCH: usize = 60;
/// Runs aren't quite independent, so their likelihoods count a little less than in full. Tuned.
const TEMPER: f64 = 0.8;
/// The extra weight of a run's own odds, which breaks a tie between places that cover the same.
const TIE_BREAK: f64 = 0.1;

/// The density is drawn from this many quantiles, which bounds the time for a long series.
const KERNELS: usize = 48;
/// Each kernel's width as a share of the interquartile range: about what Silverman's rule gives
/// for 120 runs.
const KERNEL_WIDTH: f64 = 0.25;
/// The narrowest kernel, for a series with no noise: a tenth of a percent.
const LEAST_WIDTH: f64 = 1e-3;
/// Added to the density, so that a wild outlier speaks for neither level.
const BACKGROUND: f64 = 0.01;

pub fn place(values: &[f64], edges: &mut [usize], residuals: &[f64]) {
    let density = Density::of(residuals);

    for n in 1..edges.len() - 1 {
        let start = edges[n - 1];
        let both_levels = &values[start..edges[n + 1]];
        let at =
            leap(both_levels).unwrap_or_else(|| likeliest(both_levels, edges[n] - start, &density));
        edges[n] = start + at;
    }
}

fn likeliest(values: &[f64], proposed: usize, density: &Density) -> usize {
    let before = median(&values[..proposed]);
    let after = median(&values[proposed..]);
    let first = MIN_RUNS.max(proposed.saturating_sub(SEARCH));
    let last = (values.len() - MIN_RUNS).min(proposed + SEARCH);

    // Moving the split on by one run hands that run from the later level to the earlier one.
    let mut log_likelihood = 0.0;
    let mut log_likelihoods = vec![0.0];
    for value in &values[first..last] {
        log_likelihood += TEMPER * (density.log(value - before) - density.log(value - after));
        log_likelihoods.push(log_likelihood);
    }
    let highest = log_likelihoods.iter().copied().fold(f64::MIN, f64::max);
    let odds: Vec<f64> = log_likelihoods
        .iter()
        .map(|log| (log - highest).exp())
        .collect();

    let split = |n: usize| {
        let within_slack = &odds[n.saturating_sub(SLACK)..odds.len().min(n + SLACK + 1)];
        Split {
            at: first + n,
            strength: within_slack.iter().sum::<f64>() + TIE_BREAK * odds[n],
        }
    };
    strongest((0..odds.len()).map(split)).at
}

/// The residuals' density. Its kernels are Student's t with 3 degrees of freedom, whose heavy tails
/// let no one run decide.
struct Density {
    centres: Vec<f64>,
    width: f64,
}

impl Density {
    fn of(residuals: &[f64]) -> Self {
        let sorted = sorted(residuals);
        let centre = |n: usize| quantile(&sorted, (n as f64 + 0.5) / KERNELS as f64);
        let interquartile = quantile(&sorted, 0.75) - quantile(&sorted, 0.25);

        Self {
            centres: (0..KERNELS).map(centre).collect(),
            width: (KERNEL_WIDTH * interquartile).max(LEAST_WIDTH),
        }
    }

    /// Its logarithm, up to a constant.
    fn log(&self, residual: f64) -> f64 {
        let sharpness = 1.0 / (3.0 * self.width.powi(2));
        let kernel = |centre: &f64| (1.0 + (residual - centre).powi(2) * sharpness).powi(-2);

        (self.centres.iter().map(kernel).sum::<f64>() + BACKGROUND).ln()
    }
}
