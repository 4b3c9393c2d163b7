//! How much a series varies from night to night.

use itertools::Itertools;

use crate::verdict::stats::{median, quantile_among};

/// The noise is that of this many nights.
pub const NOISE_NIGHTS: usize = 100;
/// A long level is cut into blocks of about this many nights, so that drift isn't taken for noise.
const BLOCK_NIGHTS: usize = 25;
/// Three quarters of normal values lie within this many standard deviations.
const THREE_QUARTERS: f64 = 1.15;
/// A night that is more standard deviations off counts as if it were this many.
const CLIPPED_AT: f64 = 3.0;
/// One night in this many may be an outlier without making the noise larger.
const NIGHTS_PER_OUTLIER: usize = 25;
/// Errors grow without bound as the autocorrelation nears 1, and its estimate is rough.
const MOST_AUTOCORRELATION: f64 = 0.85;

#[derive(Debug, Clone, Copy, Default)]
pub struct Noise {
    /// The standard deviation of the usual nights.
    pub spread: f64,
    /// The same with all but the rarest outliers, such as a second mode.
    pub full: f64,
    /// The same from one night to the next, which drift doesn't add to.
    pub jitter: f64,
    autocorrelation: f64,
    freedom: f64,
}

/// How much doubt an error allows for.
#[derive(Debug, Clone, Copy)]
pub enum Caution {
    /// Enough to suspect, which costs only an A/B run.
    Usual,
    /// Enough to be sure.
    Full,
}

impl Noise {
    pub fn of<'a>(levels: impl Iterator<Item = &'a [f64]>, floor: f64) -> Self {
        let mut residuals = Vec::new();
        let mut moves = Vec::new();
        let mut freedom = 0;

        for level in levels.filter(|level| level.len() > 1) {
            let blocks = (level.len() / BLOCK_NIGHTS).max(1);
            for block in level.chunks(level.len().div_ceil(blocks)) {
                let centre = median(block);
                residuals.extend(block.iter().map(|value| value - centre));
                freedom += block.len() - 1;
            }
            moves.extend(level.windows(2).map(|pair| pair[1] - pair[0]));
        }

        let freedom = freedom.max(1) as f64;
        let deviation = |residuals: &[f64]| (sum_of_squares(residuals) / freedom).sqrt();
        let usual = without_outliers(&residuals, floor);
        let spread = deviation(&usual).max(floor);
        let moves = without_outliers(&moves, floor);
        let jitter = (sum_of_squares(&moves) / (2 * moves.len().max(1)) as f64).sqrt();

        Self {
            spread,
            full: deviation(&without_rarest(&residuals)).max(spread),
            jitter: jitter.max(floor),
            autocorrelation: autocorrelation(&usual),
            freedom,
        }
    }

    /// The standard error of the difference between two levels of so many nights.
    pub fn error(&self, nights: [usize; 2], caution: Caution) -> f64 {
        // An estimate of the autocorrelation is itself off by about this.
        let doubt = self.freedom.sqrt().recip();
        let (deviation, rho) = match caution {
            Caution::Usual => (self.spread, self.autocorrelation - doubt),
            Caution::Full => (self.full, self.autocorrelation + doubt / 2.0),
        };

        let rho = rho.clamp(0.0, MOST_AUTOCORRELATION);
        let variances = nights.map(|nights| variance_of_mean(nights, rho));
        deviation * (variances[0] + variances[1]).sqrt()
    }

    /// A difference as a z-score. Wallace's approximation allows for how few nights the noise is
    /// known from.
    pub fn z(&self, difference: f64, nights: [usize; 2], caution: Caution) -> f64 {
        let t = difference / self.error(nights, caution);
        t.signum() * (self.freedom * (t * t / self.freedom).ln_1p()).sqrt()
    }
}

/// In a first-order autoregression whose values have a variance of 1.
fn variance_of_mean(nights: usize, rho: f64) -> f64 {
    let count = nights.max(1) as f64;
    let ends = (1.0 - rho.powi(nights.max(1) as i32)) / (count * (1.0 - rho));
    (1.0 + 2.0 * rho / (1.0 - rho) * (1.0 - ends)) / count
}

fn sizes(residuals: &[f64]) -> Vec<f64> {
    residuals.iter().map(|it| it.abs()).collect()
}

fn without_outliers(residuals: &[f64], floor: f64) -> Vec<f64> {
    let deviation = quantile_among(sizes(residuals), 0.75) / THREE_QUARTERS;
    clipped(residuals, CLIPPED_AT * deviation.max(floor))
}

fn without_rarest(residuals: &[f64]) -> Vec<f64> {
    let rarest = 2 + residuals.len() / NIGHTS_PER_OUTLIER;
    let reach = sizes(residuals)
        .into_iter()
        .k_largest_by(rarest + 1, f64::total_cmp)
        .nth(rarest);
    clipped(residuals, reach.unwrap_or(0.0))
}

fn clipped(residuals: &[f64], reach: f64) -> Vec<f64> {
    residuals.iter().map(|it| it.clamp(-reach, reach)).collect()
}

fn sum_of_squares(values: &[f64]) -> f64 {
    values.iter().map(|value| value * value).sum()
}

fn autocorrelation(residuals: &[f64]) -> f64 {
    let products: f64 = residuals.windows(2).map(|pair| pair[0] * pair[1]).sum();
    products / sum_of_squares(residuals).max(f64::MIN_POSITIVE)
}
