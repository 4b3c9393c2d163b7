//! How far one series moved, and how sure that is. Values are scaled, so that more is worse.
//!
//! Each method takes a `floor`: an error that every comparison is taken to have, however steady its
//! runs look. "Tuned" marks a constant that was chosen by its error rates on phone-like series.

use super::stats::{autocorrelation, mean, median, sorted, squares, t_quantile, t_test, widening};

/// The upper end of a 95% interval.
pub const UPPER_QUANTILE: f64 = 0.975;
/// The fewest runs from which the spreads above and below their median can be told apart: four on
/// each side.
pub const BAND_RUNS: usize = 8;
/// Older runs, about three months of nights, say little about today's noise.
pub const RECENT_RUNS: usize = 100;

/// The median of normal runs varies π/2 times as much as their mean.
const MEDIAN_VARIANCE: f64 = 1.57;
/// The share of its variance that each side of a band takes from the other, since half of 40 runs
/// easily misses the tail. The worse side is the long one, so it lends less. Tuned.
const LENT_TO_WORSE: f64 = 0.15;
const LENT_TO_BETTER: f64 = 0.05;
/// A second test is a second chance of a false alarm, so its p-value is multiplied by this, as in
/// a weighted Bonferroni correction. Tuned.
const SECOND_LOOK_PRICE: f64 = 3.0;
/// A base run with a lower p-value than this, about three standard deviations, is off the level.
const OFF_LEVEL: f64 = 0.002;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Estimate {
    pub base: f64,
    /// Head less base.
    pub step: f64,
    /// The step's 95% interval.
    pub interval: [f64; 2],
    pub p: f64,
    /// The standard deviation of one run.
    pub noise: f64,
}

/// The standard error of a step. It can differ by direction.
#[derive(Clone, Copy)]
struct StepError {
    to_worse: f64,
    to_better: f64,
    freedom: f64,
}

impl StepError {
    fn symmetric(error: f64, freedom: f64) -> Self {
        Self {
            to_worse: error,
            to_better: error,
            freedom,
        }
    }
}

impl Estimate {
    fn new(base: f64, head: f64, error: StepError, noise: f64) -> Self {
        let step = head - base;
        let its_error = if step < 0.0 {
            error.to_better
        } else {
            error.to_worse
        };
        let reach = t_quantile(UPPER_QUANTILE, error.freedom);

        Self {
            base,
            step,
            interval: [
                step - reach * error.to_worse,
                step + reach * error.to_better,
            ],
            p: t_test(step / its_error, error.freedom),
            noise,
        }
    }

    pub fn excludes_zero(&self) -> bool {
        let [low, high] = self.interval;
        low > 0.0 || high < 0.0
    }

    fn no_surer_than(self, p: f64) -> Self {
        Self {
            p: self.p.max(p),
            ..self
        }
    }
}

/// What the head was set against.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Basis {
    Base,
    /// The history's last level, together with the base's runs.
    Level,
    /// The base's runs lie off the history's level, which therefore gives only the noise.
    BaseOffLevel,
}

/// Chooses the method by how many runs there are. `level` is the history since its last change.
/// None where there is no way to know the noise.
pub fn estimate(
    level: &[f64],
    base: &[f64],
    head: &[f64],
    floor: f64,
) -> Option<(Estimate, Basis)> {
    if base.len() > 1 && head.len() > 1 {
        return Some((student(base, head, level, floor)?, Basis::Base));
    }

    let p_in_level = |runs: &[f64]| band(level, mean(runs), floor).p;
    if level.len() >= BAND_RUNS && !base.is_empty() && p_in_level(base) < OFF_LEVEL {
        // The base may be the odd run out, so a head that is back at the level raises no alarm.
        let estimate = student(base, head, level, floor)?.no_surer_than(p_in_level(head));
        return Some((estimate, Basis::BaseOffLevel));
    }

    let reference = [level, base].concat();
    let estimate = match head {
        [only] if reference.len() >= BAND_RUNS => band(&reference, *only, floor),
        _ => student(&reference, head, &[], floor)?,
    };
    let basis = if level.is_empty() {
        Basis::Base
    } else {
        Basis::Level
    };
    Some((estimate, basis))
}

/// Student's t-test. Earlier runs add to what is known of the noise, and show whether runs in a row
/// move together.
pub fn student(base: &[f64], head: &[f64], earlier: &[f64], floor: f64) -> Option<Estimate> {
    let groups = [base, head, earlier];
    let freedom: usize = groups.iter().map(|runs| runs.len().saturating_sub(1)).sum();
    if freedom == 0 || base.is_empty() || head.is_empty() {
        return None;
    }

    let pooled_squares: f64 = groups.into_iter().map(squares).sum();
    let noise = (pooled_squares / freedom as f64).sqrt();
    let together = if head.len() > 1 && earlier.len() >= BAND_RUNS {
        widening(autocorrelation(earlier))
    } else {
        1.0
    };

    let error = together * noise * error_per_noise(base, head);
    let error = StepError::symmetric(error.hypot(floor), freedom as f64);
    Some(Estimate::new(mean(base), mean(head), error, noise))
}

/// A second look without each side's worst run, since one hot phone can hide a change.
pub fn without_worst(base: &[f64], head: &[f64], floor: f64) -> Option<Estimate> {
    let estimate = yuen(base, head, Trim { best: 0, worst: 1 }, floor)?;
    Some(estimate.no_surer_than((estimate.p * SECOND_LOOK_PRICE).min(1.0)))
}

/// How many runs to leave out at each end.
#[derive(Clone, Copy)]
pub struct Trim {
    pub best: usize,
    pub worst: usize,
}

/// A side's trimmed mean.
struct Trimmed {
    mean: f64,
    /// Of that mean.
    variance: f64,
    kept: usize,
}

/// Yuen's test of trimmed means. None where a side would keep fewer than three runs.
pub fn yuen(base: &[f64], head: &[f64], trim: Trim, floor: f64) -> Option<Estimate> {
    let from = trimmed(base, trim)?;
    let to = trimmed(head, trim)?;

    let error = (from.variance + to.variance).sqrt();
    let noise = error / error_per_noise(base, head);
    let freedom = 2 * (from.kept.min(to.kept) - 1);

    let error = StepError::symmetric(error.hypot(floor), freedom as f64);
    Some(Estimate::new(from.mean, to.mean, error, noise))
}

fn trimmed(runs: &[f64], trim: Trim) -> Option<Trimmed> {
    let runs = sorted(runs);
    let kept = runs.get(trim.best..runs.len().checked_sub(trim.worst)?)?;
    let [lowest, _, .., highest] = *kept else {
        return None;
    };

    // The variance is that of the winsorized runs, where each trimmed one is the nearest kept one.
    let winsorized: Vec<f64> = runs.iter().map(|run| run.clamp(lowest, highest)).collect();
    Some(Trimmed {
        mean: mean(kept),
        variance: squares(&winsorized) / (kept.len() * (kept.len() - 1)) as f64,
        kept: kept.len(),
    })
}

/// The error of a difference of two means, for a noise of 1.
fn error_per_noise(base: &[f64], head: &[f64]) -> f64 {
    (1.0 / base.len() as f64 + 1.0 / head.len() as f64).sqrt()
}

/// One run against many: a prediction interval around their median. Noise is lopsided, so each
/// direction has a semivariance of its own.
pub fn band(reference: &[f64], head: f64, floor: f64) -> Estimate {
    let centre = median(reference);
    let runs = reference.len() as f64;

    let semivariance = |sign: f64| {
        let distances = reference.iter().map(|run| (sign * (run - centre)).max(0.0));
        distances.map(|distance| distance.powi(2)).sum::<f64>() / ((runs - 1.0) / 2.0)
    };
    let worse = semivariance(1.0);
    let better = semivariance(-1.0);

    // The median is uncertain too. And one run averages nothing out, so the floor counts double.
    let error = |variance: f64, other: f64, lent: f64| {
        let variance = (1.0 - lent) * variance + lent * other;
        (variance * (1.0 + MEDIAN_VARIANCE / runs))
            .sqrt()
            .hypot(2.0 * floor)
    };
    let error = StepError {
        to_worse: error(worse, better, LENT_TO_WORSE),
        to_better: error(better, worse, LENT_TO_BETTER),
        freedom: runs - 1.0,
    };
    let noise = ((worse + better) / 2.0).sqrt();

    // A value that earlier runs have reached is no rarer than they show it to be.
    let reaches = |run: &&f64| {
        if head > centre {
            **run >= head
        } else {
            **run <= head
        }
    };
    let reached = reference.iter().filter(reaches).count();
    Estimate::new(centre, head, error, noise).no_surer_than(reached as f64 / runs)
}
