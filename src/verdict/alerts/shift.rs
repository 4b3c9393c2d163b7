//! A move of a series' level at one night: how large it is, how sure, and where it lies.

use std::ops::Range;

use itertools::Itertools;

use super::noise::{Caution, Noise};
use crate::verdict::stats::{mean, sorted, squares};

/// A level is the centre of at most this many nights, so that it follows a slow drift.
pub const LEVEL_NIGHTS: usize = 30;
/// Two outliers in a row are common among many series, and three alike are not.
pub const FEWEST_SURE_NIGHTS: usize = 3;
/// Huber's usual constant: a night counts as at most this many standard deviations off.
const HUBER: f64 = 1.5;
/// Tuned: the z-score at which nights alone make a shift sure. A long level needs less, since a
/// burst can't fake it.
const SURE: f64 = 5.0;
const SURE_WHEN_LONG: f64 = 4.3;
const LONG_LEVEL: usize = 10;
/// A step must fit better than a straight line, by this many variances.
const BETTER_THAN_A_LINE: f64 = 3.0;
/// The last nights have left a level once the log-odds against it are this: 20 to 1.
const HAS_LEFT: f64 = 3.0;
/// A shift is looked for this many nights to each side of where it was thought to be.
const NEARBY_NIGHTS: usize = 12;

/// The degrees of freedom of Student's distribution on each side of a level.
#[derive(Debug, Clone, Copy)]
pub struct Tails {
    worse: f64,
    better: f64,
}

impl Tails {
    /// Machines are far more often unusually slow than unusually fast.
    pub const USUAL: Self = Self {
        worse: 4.0,
        better: 12.0,
    };
    pub const BOTH_HEAVY: Self = Self {
        worse: 4.0,
        better: 4.0,
    };

    fn log_likelihood(self, values: &[f64], level: f64, noise: &Noise) -> f64 {
        let of_value = |value: &f64| {
            let z = (value - level) / noise.spread;
            let freedom = if z > 0.0 { self.worse } else { self.better };
            -(freedom + 1.0) / 2.0 * (z * z / freedom).ln_1p()
        };
        values.iter().map(of_value).sum()
    }
}

/// All values are scaled, and all ranges are of nights.
#[derive(Debug, Clone)]
pub struct Shift {
    pub old: Range<usize>,
    pub new: Range<usize>,
    pub before: f64,
    /// Above 0 for the worse.
    pub size: f64,
}

impl Shift {
    /// `at` is the first night at the new level, and `nights` has some on each side of it.
    pub fn at(at: usize, nights: Range<usize>, values: &[f64], noise: &Noise) -> Self {
        let old = nights.start.max(at.saturating_sub(LEVEL_NIGHTS))..at;
        let new = at..nights.end;
        let before = centre(&values[old.clone()], noise, None);

        Self {
            size: centre(&values[new.clone()], noise, Some(before)) - before,
            old,
            new,
            before,
        }
    }

    pub fn nights(&self) -> [usize; 2] {
        [self.old.len(), self.new.len()]
    }

    pub fn z(&self, noise: &Noise) -> f64 {
        noise.z(self.size, self.nights(), Caution::Usual)
    }

    pub fn error(&self, noise: &Noise) -> f64 {
        noise.error(self.nights(), Caution::Usual)
    }

    /// Whether neither noise nor a few outliers can have made it. `turns` are how many
    /// independent nights each side has.
    pub fn is_sure(&self, values: &[f64], noise: &Noise, turns: [usize; 2]) -> bool {
        let direction = self.size.signum();
        let distances = values[self.new.clone()]
            .iter()
            .map(|value| direction * (value - self.before));

        let (size, needed) = match turns[1] {
            ..FEWEST_SURE_NIGHTS => return false,
            FEWEST_SURE_NIGHTS => (distances.fold(f64::INFINITY, f64::min), SURE),
            LONG_LEVEL.. => (self.size.abs(), SURE_WHEN_LONG),
            _ => (self.size.abs(), SURE),
        };
        noise.z(size, turns, Caution::Full) >= needed && !self.is_over(values, noise)
    }

    /// Whether its last nights are plainly at the old level again.
    pub fn is_over(&self, values: &[f64], noise: &Noise) -> bool {
        let mut odds = 0.0;
        values[self.new.clone()].rchunks(1).any(|night| {
            let fit = |level| Tails::BOTH_HEAVY.log_likelihood(night, level, noise);
            odds += fit(self.before) - fit(self.before + self.size);
            odds >= HAS_LEFT
        })
    }

    /// Whether a step explains the nights better than a steady drift does.
    pub fn is_abrupt(&self, values: &[f64], noise: &Noise) -> bool {
        let near = |nights: &Range<usize>, level: f64| {
            let reach = 2.0 * HUBER * noise.spread;
            let values = values[nights.clone()].iter();
            values
                .map(|it| it.clamp(level - reach, level + reach))
                .collect_vec()
        };
        let old = near(&self.old, self.before);
        let new = near(&self.new, self.before + self.size);

        let around_steps = squares(&old) + squares(&new);
        let around_line = squares_around_line(&[old, new].concat());

        // A line fits a step after a single night as well as anything does.
        self.old.len() == 1
            || around_line - around_steps >= BETTER_THAN_A_LINE * noise.jitter.powi(2)
    }

    /// The log-likelihood of each nearby night as the first of the new level. That level is taken
    /// to be at least `least` from the old one.
    pub fn places(&self, values: &[f64], noise: &Noise, least: f64, tails: Tails) -> Vec<Place> {
        let first = (self.old.start + 1).max(self.new.start.saturating_sub(NEARBY_NIGHTS));
        let end = self.new.end.min(self.new.start + NEARBY_NIGHTS);
        let direction = self.size.signum();

        let place = |night: usize| {
            let old = &values[first..night];
            let new = &values[night..self.new.end];
            let size = direction * (centre(new, noise, Some(self.before)) - self.before);
            let after = self.before + direction * size.max(least);

            let likelihood = tails.log_likelihood(old, self.before, noise)
                + tails.log_likelihood(new, after, noise);
            Place { night, likelihood }
        };
        (first..end).map(place).collect()
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Place {
    pub night: usize,
    pub likelihood: f64,
}

/// Huber's estimate of a level, in one step from the median. Of two middle values it starts from
/// the one nearer to `toward`, so that one outlier of two nights makes no level.
pub fn centre(values: &[f64], noise: &Noise, toward: Option<f64>) -> f64 {
    let sorted = sorted(values);
    let low = sorted[(sorted.len() - 1) / 2];
    let high = sorted[sorted.len() / 2];
    let middle = toward.map_or(f64::midpoint(low, high), |level| level.clamp(low, high));

    let reach = HUBER * noise.spread;
    let pulls = sorted
        .iter()
        .map(|value| (value - middle).clamp(-reach, reach));
    middle + pulls.sum::<f64>() / sorted.len() as f64
}

/// What a least-squares line leaves. There are at least two values.
fn squares_around_line(values: &[f64]) -> f64 {
    let times = (0..values.len()).map(|time| time as f64).collect_vec();
    let middle = mean(&times);
    let level = mean(values);

    let pairs = times.iter().zip(values);
    let products: f64 = pairs
        .map(|(time, value)| (time - middle) * (value - level))
        .sum();
    squares(values) - products * products / squares(&times)
}
