//! How far one series moved, and how sure that is. Values are on a [`Scale`], where more is worse.

use super::stats::{autocorrelation, mean, median, sorted, squares, t_quantile, t_test, widening};
use crate::catalog::Better;

/// Intervals hold 95%.
const UPPER: f64 = 0.975;
/// The fewest earlier runs from which the spread above and below their middle can be told apart.
pub const BAND_RUNS: usize = 8;
/// Older runs say little about today's noise.
pub const RECENT_RUNS: usize = 100;
/// Each side's spread takes this share of the other's variance, as half of 40 runs easily misses the tail. The
/// slow side is the long one, so it lends more than it gets.
const LENT_TO_WORSE: f64 = 0.15;
const LENT_TO_BETTER: f64 = 0.05;
/// The second look, without each side's worst run, is a second chance for a false alarm and pays for it.
const SECOND_LOOK_PRICE: f64 = 3.0;
/// Where a base run is less likely than this under the history, the history's level is not the baseline.
const OFF_LEVEL: f64 = 0.002;

/// Logarithms where all values are positive, so that a difference is a ratio; else multiples of their mean size.
/// Either way the unit drops out.
#[derive(Debug, Clone, Copy)]
pub struct Scale {
    unit: Option<f64>,
    sign: f64,
}

impl Scale {
    pub fn of(values: &[f64], better: Better) -> Self {
        let size = || {
            values
                .iter()
                .map(|value| value.abs() / values.len() as f64)
                .sum::<f64>()
                .max(f64::MIN_POSITIVE)
        };
        Self {
            unit: values.iter().any(|&value| value <= 0.0).then(size),
            sign: if better == Better::Lower { 1.0 } else { -1.0 },
        }
    }

    pub fn apply(self, values: &[f64]) -> Vec<f64> {
        values
            .iter()
            .map(|value| self.sign * self.unit.map_or_else(|| value.ln(), |unit| value / unit))
            .collect()
    }

    /// Back in the metric's unit, less the digits that the round trip has blurred.
    pub fn value(self, scaled: f64) -> f64 {
        let value = self.unit.map_or_else(
            || (self.sign * scaled).exp(),
            |unit| self.sign * scaled * unit,
        );
        crate::text::finite(&format!("{:.11e}", value.clamp(f64::MIN, f64::MAX))).unwrap_or(value)
            + 0.0
    }

    /// Head ÷ base − 1 for a step from `base`. None where the base is 0 and the head isn't.
    pub fn change(self, base: f64, step: f64) -> Option<f64> {
        let change = match self.unit {
            None => (self.sign * step).exp_m1(),
            Some(_) if step == 0.0 => 0.0,
            Some(_) => step / base,
        };
        change.is_finite().then_some(change + 0.0)
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Estimate {
    pub base: f64,
    /// Head less base.
    pub step: f64,
    pub interval: [f64; 2],
    pub p: f64,
    /// The standard deviation of one run.
    pub noise: f64,
}

impl Estimate {
    pub fn excludes_zero(&self) -> bool {
        self.interval[0] > 0.0 || self.interval[1] < 0.0
    }
}

/// What the head was set against.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Basis {
    Base,
    /// The history's last level, with the base runs.
    Level,
    /// The base runs lie off the history's level, so only its noise is used.
    BaseOffLevel,
}

/// `floor` is a wobble that every comparison is taken to have, however steady its runs look.
/// None where there is no way to know the noise.
pub fn estimate(
    level: &[f64],
    base: &[f64],
    head: &[f64],
    floor: f64,
) -> Option<(Estimate, Basis)> {
    if base.len() > 1 && head.len() > 1 {
        return Some((two_samples(base, head, level, floor)?, Basis::Base));
    }
    if level.len() >= BAND_RUNS && !base.is_empty() && band(level, mean(base), floor).p < OFF_LEVEL
    {
        // The base may be the odd run out, so a head that is back at the level raises no alarm.
        let paired = two_samples(base, head, level, floor)?;
        return Some((
            Estimate {
                p: paired.p.max(band(level, mean(head), floor).p),
                ..paired
            },
            Basis::BaseOffLevel,
        ));
    }
    let (reference, basis) = (
        [level, base].concat(),
        if level.is_empty() {
            Basis::Base
        } else {
            Basis::Level
        },
    );
    match head {
        [only] if reference.len() >= BAND_RUNS => Some((band(&reference, *only, floor), basis)),
        _ => Some((two_samples(&reference, head, &[], floor)?, basis)),
    }
}

/// Student's t-test. Earlier runs add to what is known of the noise, and show whether runs in a row move together.
pub fn two_samples(base: &[f64], head: &[f64], earlier: &[f64], floor: f64) -> Option<Estimate> {
    let groups = [base, head, earlier];
    let freedom = groups
        .iter()
        .map(|group| group.len().saturating_sub(1))
        .sum::<usize>() as f64;
    if freedom == 0.0 || base.is_empty() || head.is_empty() {
        return None;
    }
    let noise = (groups.iter().map(|group| squares(group)).sum::<f64>() / freedom).sqrt();
    let together = if head.len() > 1 && earlier.len() >= BAND_RUNS {
        widening(autocorrelation(earlier))
    } else {
        1.0
    };
    let error = (together * noise * (1.0 / base.len() as f64 + 1.0 / head.len() as f64).sqrt())
        .hypot(floor);
    Some(around(mean(base), mean(head), [error; 2], freedom, noise))
}

/// Yuen's test with only the worst run of each side trimmed: one hot phone can hide a change from the t-test.
pub fn without_worst(base: &[f64], head: &[f64], floor: f64) -> Option<Estimate> {
    let trimmed = |values: &[f64]| {
        let (mut runs, kept) = (
            sorted(values),
            values.len().checked_sub(1).filter(|&kept| kept >= 3)?,
        );
        runs[kept] = runs[kept - 1];
        Some((
            mean(&runs[..kept]),
            squares(&runs) / (kept * (kept - 1)) as f64,
        ))
    };
    let ((from, base_variance), (to, head_variance)) = (trimmed(base)?, trimmed(head)?);
    let error = (base_variance + head_variance).sqrt();
    let freedom = 2.0 * (base.len().min(head.len()) - 2) as f64;
    let noise = error / (1.0 / base.len() as f64 + 1.0 / head.len() as f64).sqrt();
    let estimate = around(from, to, [error.hypot(floor); 2], freedom, noise);
    Some(Estimate {
        p: (estimate.p * SECOND_LOOK_PRICE).min(1.0),
        ..estimate
    })
}

/// One run against many. Noise is lopsided, so each side of their median has its own spread.
pub fn band(reference: &[f64], head: f64, floor: f64) -> Estimate {
    let (centre, n) = (median(reference), reference.len() as f64);
    let half = (n - 1.0) / 2.0;
    let variance = |sign: f64| {
        reference
            .iter()
            .map(|value| (sign * (value - centre)).max(0.0).powi(2))
            .sum::<f64>()
            / half
    };
    let (worse, better) = (variance(1.0), variance(-1.0));
    // The median is uncertain too, and one run averages nothing out, so the floor counts double.
    let spread = |own: f64, other: f64, lent: f64| {
        (((1.0 - lent) * own + lent * other) * (1.0 + 1.57 / n))
            .sqrt()
            .hypot(2.0 * floor)
    };
    let spreads = [
        spread(worse, better, LENT_TO_WORSE),
        spread(better, worse, LENT_TO_BETTER),
    ];
    let estimate = around(
        centre,
        head,
        spreads,
        n - 1.0,
        ((worse + better) / 2.0).sqrt(),
    );
    // A value that earlier runs have reached is no rarer than they show it to be.
    let reached = reference
        .iter()
        .filter(|&&value| {
            if head > centre {
                value >= head
            } else {
                value <= head
            }
        })
        .count();
    Estimate {
        p: estimate.p.max(reached as f64 / n),
        ..estimate
    }
}

/// `errors` are how far chance moves the step up, and down.
fn around(base: f64, head: f64, errors: [f64; 2], freedom: f64, noise: f64) -> Estimate {
    let (step, reach) = (head - base, t_quantile(UPPER, freedom));
    let p = t_test(step / errors[usize::from(step < 0.0)], freedom);
    Estimate {
        base,
        step,
        interval: [step - reach * errors[0], step + reach * errors[1]],
        p,
        noise,
    }
}

/// The step that `runs` a side would show four times in five.
pub fn smallest_step(noise: f64, runs: usize, floor: f64) -> f64 {
    let freedom = (2 * runs.max(2) - 2) as f64;
    (t_quantile(UPPER, freedom) + t_quantile(0.8, freedom))
        * (noise * (2.0 / runs.max(1) as f64).sqrt()).hypot(floor)
}

/// About how many runs a side would show the step or rule out the tolerance, whichever comes first.
pub fn runs_to_settle(estimate: &Estimate, tolerance: f64) -> usize {
    /// The normal quantiles for 97.5% and 80%, added up.
    const REACH: f64 = 2.8;
    let margin = estimate.step.abs().max(tolerance - estimate.step.abs());
    (2.0 * (REACH * estimate.noise / margin).powi(2) + 1.0)
        .ceil()
        .clamp(3.0, 9999.0) as usize
}
