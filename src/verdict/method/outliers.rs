//! Sets gross outliers aside, so that one bad night doesn't widen the noise for months.

use super::noise::BAND_RUNS;
use crate::verdict::stats::median;

/// The standard deviation of normal runs is this many times their median distance from the median.
const DEVIATION_PER_MAD: f64 = 1.4826;
/// In standard deviations. Even skewed noise seldom gets this far. Tuned.
const GROSS: f64 = 8.0;
/// With a larger share of them, far runs are a second mode, and so part of the noise.
const MOST_OUTLIERS: f64 = 0.1;

/// Runs, sorted into the usual ones and the outliers on either side.
pub struct Screened {
    pub usual: Vec<f64>,
    worse: usize,
    better: usize,
}

impl Screened {
    pub fn of(runs: &[f64], floor: f64) -> Self {
        let centre = median(runs);
        let distances: Vec<f64> = runs.iter().map(|run| (run - centre).abs()).collect();
        let reach = GROSS * (DEVIATION_PER_MAD * median(&distances)).hypot(floor);

        let usual: Vec<f64> = runs
            .iter()
            .copied()
            .filter(|run| (run - centre).abs() <= reach)
            .collect();
        let outliers = runs.len() - usual.len();
        let allowed = (MOST_OUTLIERS * runs.len() as f64).max(1.0);
        if runs.len() < BAND_RUNS || outliers as f64 > allowed {
            return Self {
                usual: runs.into(),
                worse: 0,
                better: 0,
            };
        }

        let worse = runs.iter().filter(|run| *run - centre > reach).count();
        Self {
            usual,
            worse,
            better: outliers - worse,
        }
    }

    pub fn has_outliers(&self) -> bool {
        self.worse + self.better > 0
    }

    /// The chance that a run is an outlier in the direction of `step`.
    pub fn chance_of_outlier(&self, step: f64) -> f64 {
        let that_way = if step > 0.0 { self.worse } else { self.better };
        that_way as f64 / (self.usual.len() + self.worse + self.better) as f64
    }
}
