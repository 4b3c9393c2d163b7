//! How large a change is, by the runs alone.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::verdict::method::{KnownNoise, MEDIAN_VARIANCE};
use crate::verdict::stats::median;

/// In standard errors. Two steps that are further apart are not the same.
const APART: f64 = 3.0;

/// Scaled values, by their commit's place.
#[derive(Clone, Default)]
pub struct Runs(BTreeMap<usize, Vec<f64>>);

impl Runs {
    pub fn add(&mut self, commit: usize, value: f64) {
        self.0.entry(commit).or_default().push(value);
    }

    pub fn count(&self, commit: usize) -> usize {
        self.0.get(&commit).map_or(0, Vec::len)
    }

    /// Whether the values vary, and yet keep repeating, as a coarse timer's do.
    pub fn are_coarse(&self) -> bool {
        let kinds = |values: &[f64]| values.iter().map(|it| it.to_bits()).unique().count();
        let all = self.0.values().flatten().copied().collect_vec();

        let is_noisy = kinds(&all) > 2 || self.0.values().any(|runs| kinds(runs) > 1);
        is_noisy && 2 * kinds(&all) <= all.len()
    }

    /// Their median.
    pub fn level(&self, commit: usize) -> Option<f64> {
        self.0.get(&commit).map(|values| median(values))
    }

    /// None unless both commits have runs.
    pub fn step(&self, [from, to]: [usize; 2]) -> Option<f64> {
        Some(self.level(to)? - self.level(from)?)
    }

    /// Whether two steps differ by more than `least`, and by more than the noise explains.
    pub fn steps_differ(&self, one: [usize; 2], other: [usize; 2], least: f64) -> bool {
        let Some((a, b)) = self.step(one).zip(self.step(other)) else {
            return false;
        };

        let shares = one
            .iter()
            .chain(&other)
            .map(|&commit| 1.0 / self.count(commit) as f64);
        let error = KnownNoise::of(self.0.values()).noise()
            * (MEDIAN_VARIANCE * shares.sum::<f64>()).sqrt();
        (a - b).abs() > least.max(APART * error)
    }
}
