//! How far a few runs in a row lie from a level, and whether its noise could have put them there.

use crate::verdict::stats::{mean, sorted};

/// The standard deviations by which each of the runs must stand off. Tuned.
const BAR: f64 = 5.0;
/// The same for only two runs, since phones often have two slow ones in a row. Tuned.
const BAR_FOR_TWO: f64 = 6.0;
/// A few runs can understate their noise. With only this many the bar would double. Tuned.
const FEW_RUNS: f64 = 4.0;
/// One run of the noise may be an outlier, and one more in every so many. Tuned.
const RUNS_PER_OUTLIER: usize = 20;
/// If as many other runs in a row came this share of the way, these are one more burst. Tuned.
const BURST_SHARE: f64 = 0.5;

pub struct Offset {
    runs: usize,
    /// 1 above the level, and −1 below it.
    sign: f64,
    /// The distance of the nearest run. It is negative where the runs lie on both sides.
    pub nearest: f64,
    pub furthest: f64,
}

impl Offset {
    /// Takes each run less the level's centre.
    pub fn of(distances: &[f64]) -> Self {
        let sign = distances[0].signum();
        Self {
            runs: distances.len(),
            sign,
            nearest: least_towards(sign, distances),
            furthest: -least_towards(-sign, distances),
        }
    }

    /// Whether the step is just here: the run beside these is nearer to the level than to them.
    pub fn follows(&self, neighbour: f64) -> bool {
        self.sign * neighbour < self.nearest / 2.0
    }

    pub fn exceeds(&self, noise: &[f64]) -> bool {
        let is_as_far = |burst| least_towards(self.sign, burst) >= BURST_SHARE * self.nearest;
        if noise.windows(self.runs).any(is_as_far) {
            return false;
        }

        let bar = if self.runs > 2 { BAR } else { BAR_FOR_TWO };
        let doubt = 1.0 + (FEW_RUNS / noise.len() as f64).powi(2);
        self.nearest > bar * doubt * trimmed_spread(noise)
    }
}

/// How far all of the runs go in one direction.
fn least_towards(sign: f64, distances: &[f64]) -> f64 {
    let towards = distances.iter().map(|distance| sign * distance);
    towards.fold(f64::MAX, f64::min)
}

/// The root mean square without the largest few, so that an old outlier hides nothing.
fn trimmed_spread(noise: &[f64]) -> f64 {
    let squares: Vec<f64> = noise.iter().map(|distance| distance.powi(2)).collect();
    let outliers = 1 + noise.len() / RUNS_PER_OUTLIER;

    mean(&sorted(&squares)[..noise.len() - outliers]).sqrt()
}
