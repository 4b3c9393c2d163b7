//! A CUSUM test on ranks, like Pettitt's: how far a part of a series differs from the rest.

use crate::verdict::stats::{ranks, standardized};

/// The fewest runs that make a level. With two, one outlier would be half of it.
pub const MIN_RUNS: usize = 3;
/// Below this quantile the best runs all score alike, so that no single one decides. Tuned.
const BEST_RUNS: f64 = 0.08;

/// A place to split, and how many standard errors speak for it.
#[derive(Clone, Copy)]
pub struct Split {
    pub at: usize,
    pub strength: f64,
}

/// The running sums of a series' scores, from 0. The series has at least twice [`MIN_RUNS`].
pub struct Cusum(Vec<f64>);

impl Cusum {
    pub fn of(values: &[f64]) -> Self {
        let mut sums = vec![0.0];
        let mut sum = 0.0;
        for score in scores(values) {
            sum += score;
            sums.push(sum);
        }
        Self(sums)
    }

    /// `weight` is given the length of a split's shorter side.
    pub fn best_split(&self, weight: fn(f64) -> f64) -> Split {
        let split = |at: usize| {
            let shorter = at.min(self.runs() - at);
            let strength = self.0[at].abs() / self.error(at) * weight(shorter as f64);
            Split { at, strength }
        };
        strongest((MIN_RUNS..=self.runs() - MIN_RUNS).map(split))
    }

    /// The start of the strongest stretch in the middle, as in circular binary segmentation. A step
    /// and its undoing hide each other from a single split.
    pub fn best_stretch(&self) -> Split {
        // Lengths a quarter apart are close enough, and keep the search from being quadratic.
        let lengths = std::iter::successors(Some(MIN_RUNS + 1), |length| Some(length + length / 4));
        let fitting = lengths.take_while(|length| length + 2 * MIN_RUNS <= self.runs());

        strongest(fitting.map(|length| self.best_stretch_of(length)))
    }

    fn best_stretch_of(&self, length: usize) -> Split {
        let starts = MIN_RUNS..=self.runs() - MIN_RUNS - length;
        let mut best = strongest(starts.map(|at| Split {
            at,
            strength: (self.0[at + length] - self.0[at]).abs(),
        }));

        best.strength /= self.error(length);
        best
    }

    fn runs(&self) -> usize {
        self.0.len() - 1
    }

    /// The standard error of a sum of so many scores, drawn without replacement.
    fn error(&self, drawn: usize) -> f64 {
        let rest = self.runs() - drawn;
        (drawn as f64 * rest as f64 / (self.runs() - 1) as f64).sqrt()
    }
}

/// An even blend of Wilcoxon's scores and Savage's. The second stress the best runs, which tell
/// most: a phone has a top speed, but no lowest one.
fn scores(values: &[f64]) -> Vec<f64> {
    let ranks = ranks(values);
    let log_quantile = |rank: &f64| (rank / (values.len() as f64 + 1.0)).max(BEST_RUNS).ln();

    let savage = standardized(ranks.iter().map(log_quantile).collect());
    let wilcoxon = standardized(ranks);
    standardized(wilcoxon.iter().zip(savage).map(|(a, b)| a + b).collect())
}

/// The first wins a tie. Rounding errors don't break one, so that the unit can't matter.
pub fn strongest(splits: impl Iterator<Item = Split>) -> Split {
    let none = Split {
        at: MIN_RUNS,
        strength: 0.0,
    };
    splits.fold(none, |best, next| {
        if next.strength > best.strength + 1e-9 {
            next
        } else {
            best
        }
    })
}
