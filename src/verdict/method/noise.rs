//! What is known of a series' noise, pooled over groups of runs that each have their own mean.

use crate::verdict::stats::{autocorrelation, squares};

/// The fewest runs from which the spreads above and below their median can be told apart: four on
/// each side.
pub const BAND_RUNS: usize = 8;

#[derive(Debug, Clone, Copy, Default)]
pub struct KnownNoise {
    squares: f64,
    pub freedom: f64,
    /// The largest of the groups that are long enough to show one.
    pub autocorrelation: f64,
}

impl KnownNoise {
    pub fn of(groups: impl IntoIterator<Item = impl AsRef<[f64]>>) -> Self {
        let of_group = |runs: &[f64]| Self {
            squares: squares(runs),
            freedom: runs.len().saturating_sub(1) as f64,
            autocorrelation: if runs.len() >= BAND_RUNS {
                autocorrelation(runs)
            } else {
                0.0
            },
        };

        let each = groups.into_iter().map(|runs| of_group(runs.as_ref()));
        each.fold(Self::default(), Self::with)
    }

    /// A standard deviation that counts like so many degrees of freedom.
    pub fn assumed(noise: f64, freedom: f64) -> Self {
        Self {
            squares: noise * noise * freedom,
            freedom,
            autocorrelation: 0.0,
        }
    }

    pub fn with(self, other: Self) -> Self {
        Self {
            squares: self.squares + other.squares,
            freedom: self.freedom + other.freedom,
            autocorrelation: self.autocorrelation.max(other.autocorrelation),
        }
    }

    /// The standard deviation of one run.
    pub fn noise(self) -> f64 {
        (self.squares / self.freedom).sqrt()
    }
}
