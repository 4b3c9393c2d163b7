//! Tests of one step, each with its interval.

use super::noise::KnownNoise;
use crate::verdict::stats::{mean, median, sorted, squares, t_quantile, t_test, widening};

/// The upper end of a 95% interval.
pub const UPPER_QUANTILE: f64 = 0.975;
/// Older runs, about three months of nights, say little about today's noise.
pub const RECENT_RUNS: usize = 100;

/// The median of normal runs varies π/2 times as much as their mean.
pub const MEDIAN_VARIANCE: f64 = 1.57;
/// The share of its variance that each side of a band takes from the other, since half of 40 runs
/// easily misses the tail. The worse side is the long one, so it lends less. Tuned.
const LENT_TO_WORSE: f64 = 0.15;
const LENT_TO_BETTER: f64 = 0.05;
/// What a look without the worst runs pays, in [`Estimate::at_a_price`]. Tuned.
const SECOND_LOOK_PRICE: f64 = 3.0;
/// One run averages nothing out, so against a band the floor counts this many times.
const FLOORS_FOR_ONE_RUN: f64 = 2.0;
/// Two pairs leave one degree of freedom, which shows nothing.
const FEWEST_PAIRS: usize = 3;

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
    /// The degrees of freedom with which the noise is known.
    pub freedom: f64,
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
            freedom: error.freedom,
        }
    }

    pub fn width(&self) -> f64 {
        self.interval[1] - self.interval[0]
    }

    pub fn excludes_zero(&self) -> bool {
        let [low, high] = self.interval;
        low > 0.0 || high < 0.0
    }

    /// A second test is a second chance of a false alarm, so its p-value is multiplied by a price,
    /// as in a weighted Bonferroni correction.
    pub fn at_a_price(self, price: f64) -> Self {
        self.no_surer_than((self.p * price).min(1.0))
    }

    /// The same step, with its noise blended with what is known from elsewhere: a moderated t-test.
    pub fn moderated(self, known: KnownNoise, runs: [usize; 2], floor: f64) -> Self {
        let own = KnownNoise::assumed(self.noise, self.freedom);
        let blended = own.with(known);

        let error = blended.noise() * error_per_noise(runs[0], runs[1]);
        let error = StepError::symmetric(error.hypot(floor), blended.freedom);
        Self::new(self.base, self.base + self.step, error, blended.noise())
    }

    pub fn no_surer_than(self, p: f64) -> Self {
        Self {
            p: self.p.max(p),
            ..self
        }
    }
}

/// Student's t-test. Earlier runs add to what is known of the noise, and show whether runs in a row
/// move together.
pub fn student(base: &[f64], head: &[f64], earlier: KnownNoise, floor: f64) -> Option<Estimate> {
    let of_sides = KnownNoise::of([base, head]);
    let pooled = of_sides.with(earlier);
    if pooled.freedom == 0.0 || base.is_empty() || head.is_empty() {
        return None;
    }

    // A quiet history doesn't make up for a noisy day.
    let is_repeated = base.len() > 1 && head.len() > 1;
    let noise = if is_repeated {
        pooled.noise().max(of_sides.noise())
    } else {
        pooled.noise()
    };
    let together = if head.len() > 1 {
        widening(earlier.autocorrelation)
    } else {
        1.0
    };

    let error = together * noise * error_per_noise(base.len(), head.len());
    let error = StepError::symmetric(error.hypot(floor), pooled.freedom);
    Some(Estimate::new(mean(base), mean(head), error, noise))
}

/// The paired t-test, in which whatever both runs of a pair have in common cancels.
pub fn paired(pairs: &[[f64; 2]], floor: f64) -> Option<Estimate> {
    if pairs.len() < FEWEST_PAIRS {
        return None;
    }

    let bases: Vec<f64> = pairs.iter().map(|[base, _]| *base).collect();
    let steps: Vec<f64> = pairs.iter().map(|[base, head]| head - base).collect();
    let of_steps = KnownNoise::of([&steps]);

    let error = of_steps.noise() / (pairs.len() as f64).sqrt();
    let error = StepError::symmetric(error.hypot(floor), of_steps.freedom);
    let noise = of_steps.noise() / std::f64::consts::SQRT_2;
    Some(Estimate::new(
        mean(&bases),
        mean(&bases) + mean(&steps),
        error,
        noise,
    ))
}

/// A second look without each side's worst run, since one hot phone can hide a change.
pub fn without_worst(base: &[f64], head: &[f64], floor: f64) -> Option<Estimate> {
    let estimate = yuen(base, head, Trim { best: 0, worst: 1 }, floor)?;
    Some(estimate.at_a_price(SECOND_LOOK_PRICE))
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
    let noise = error / error_per_noise(base.len(), head.len());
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
fn error_per_noise(base_runs: usize, head_runs: usize) -> f64 {
    (1.0 / base_runs as f64 + 1.0 / head_runs as f64).sqrt()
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

    // The median is uncertain too.
    let error = |variance: f64, other: f64, lent: f64| {
        let variance = (1.0 - lent) * variance + lent * other;
        (variance * (1.0 + MEDIAN_VARIANCE / runs))
            .sqrt()
            .hypot(FLOORS_FOR_ONE_RUN * floor)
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
