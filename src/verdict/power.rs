//! Power analysis: what a number of runs can show, and how many a question takes.

use super::method::{Estimate, UPPER_QUANTILE};
use super::stats::t_quantile;

/// The customary chance of finding a change that is there.
const POWER: f64 = 0.8;
/// The normal quantiles of [`UPPER_QUANTILE`] and [`POWER`], added up: 1.96 + 0.84.
const NORMAL_REACH: f64 = 2.8;

/// Two runs a side settle next to nothing, and past the upper end the number stops mattering.
const FEWEST_RUNS: f64 = 3.0;
const MOST_RUNS: f64 = 9999.0;

/// The step that `runs` a side would show four times in five, in multiples of one run's noise.
pub fn smallest_step(runs: usize) -> f64 {
    let freedom = (2 * runs.max(2) - 2) as f64;
    let reach = t_quantile(UPPER_QUANTILE, freedom) + t_quantile(POWER, freedom);

    reach * (2.0 / runs.max(1) as f64).sqrt()
}

/// About how many runs a side would show the step or rule out the tolerance, whichever is sooner.
pub fn runs_to_settle(estimate: &Estimate, tolerance: f64) -> usize {
    let margin = estimate.step.abs().max(tolerance - estimate.step.abs());

    // The extra run makes up for the normal quantiles, which are smaller than Student's.
    let runs = 2.0 * (NORMAL_REACH * estimate.noise / margin).powi(2) + 1.0;
    runs.ceil().clamp(FEWEST_RUNS, MOST_RUNS) as usize
}
