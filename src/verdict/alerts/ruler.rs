//! The scale on which a series is followed. More is always worse.
//!
//! Unlike a `Scale`, it goes by the first nights alone, so that a later 0 changes nothing earlier.

use crate::catalog::Better;
use crate::verdict::rules::SeriesRule;

/// No step is looked for until there are this many nights, as fewer tell nothing of the noise.
pub const FIRST_NIGHTS: usize = 4;
/// A later 0 has no logarithm. It counts as this share of the first nights' smallest value.
const AS_GOOD_AS_ZERO: f64 = 1e-6;
/// Keeps every noise above 0, and every square of a value finite.
const LEAST_NOISE: f64 = 1e-9;
const LARGEST: f64 = 1e100;

#[derive(Debug, Clone, Copy)]
pub struct Ruler {
    /// The smallest value with a logarithm. None for a series that goes by differences.
    least: Option<f64>,
    /// Where it goes by differences, they count in multiples of this.
    size: f64,
    /// 1 where lower is better, and else −1.
    sign: f64,
    tolerance: f64,
    floor: f64,
}

impl Ruler {
    pub fn of(values: &[f64], rule: &SeriesRule) -> Self {
        let first = &values[..values.len().min(FIRST_NIGHTS)];
        let smallest = first.iter().copied().fold(f64::INFINITY, f64::min);
        let size = first.iter().map(|value| value.abs()).fold(0.0, f64::max);

        Self {
            least: (smallest > 0.0).then(|| (smallest * AS_GOOD_AS_ZERO).max(f64::MIN_POSITIVE)),
            size: if size > 0.0 { size } else { 1.0 },
            sign: match rule.better {
                Better::Lower => 1.0,
                Better::Higher => -1.0,
            },
            tolerance: rule.tolerance,
            floor: rule.floor(),
        }
    }

    pub fn scaled(self, value: f64) -> f64 {
        match self.least {
            Some(least) => self.sign * value.max(least).ln(),
            None => self.sign * (value / self.size).clamp(-LARGEST, LARGEST),
        }
    }

    /// How far above a scaled level a change of this share for the worse lies.
    pub fn rise(self, level: f64, share: f64) -> f64 {
        match self.least {
            Some(_) => self.sign * (self.sign * share).max(AS_GOOD_AS_ZERO - 1.0).ln_1p(),
            None => share * level.abs(),
        }
    }

    /// The tolerance, as a distance above a scaled level.
    pub fn margin(self, level: f64) -> f64 {
        self.rise(level, self.tolerance)
    }

    /// The least noise that a series at this scaled level is taken to have.
    pub fn floor(self, level: f64) -> f64 {
        self.rise(level, self.floor).max(LEAST_NOISE)
    }
}
