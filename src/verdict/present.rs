//! Where a series stands now: at which level, and since which change.

use super::comparison::Verdict;
use super::gate::exceeds;
use super::method::MEDIAN_VARIANCE;
use super::stats::{squares, t_test};
use super::trend::{Change, Trend};
use crate::catalog::Better;
use crate::store::Series;

/// The customary level of a single test.
const SIGNIFICANT: f64 = 0.05;

impl Trend {
    /// The earliest regression that no later change has undone, or else the last change. Those
    /// before a new baseline are over.
    pub fn standing_change(&self) -> Option<&Change> {
        let mut standing = None;
        let mut best_since = self.levels.last()?.value;

        for level in self.levels.iter().rev() {
            let start = level.points.start;
            let Some(change) = self.changes.iter().find(|change| change.point == start) else {
                break;
            };
            if self.is_worse(best_since, level.value) {
                best_since = level.value;
            }

            let stays = self.is_worse(best_since, change.before)
                && self.is_far_from(change.before, best_since);
            if standing.is_none() || (change.verdict == Verdict::Regressed && stays) {
                standing = Some(change);
            }
        }
        standing
    }

    /// Whether the value is more than the tolerance away from the level.
    pub fn is_far_from(&self, level: f64, value: f64) -> bool {
        exceeds(level, value, self.tolerance)
    }

    fn is_worse(&self, value: f64, other: f64) -> bool {
        match self.better {
            Better::Lower => value > other,
            Better::Higher => value < other,
        }
    }
}

/// A series' present level, and how well it is known.
#[derive(Debug, Clone, Copy)]
pub struct PresentLevel {
    pub value: f64,
    /// None with too few runs to tell the noise.
    noise: Option<f64>,
    runs: f64,
}

impl PresentLevel {
    /// `by_alert` is the level that an open alert gives it. An alert sees a step in its first
    /// night, and a change point only after several.
    pub fn of(series: &Series, trend: &Trend, by_alert: Option<f64>) -> Self {
        let points = trend.levels.last().map_or(0..0, |it| it.points.clone());
        let usual = Self {
            value: trend.levels.last().map_or(trend.latest, |it| it.value),
            noise: trend.noise,
            runs: points.len().max(1) as f64,
        };

        match by_alert.filter(|&fresh| trend.is_far_from(usual.value, fresh)) {
            Some(fresh) => usual.after_step_to(fresh, &series.values()[points]),
            None => usual,
        }
    }

    /// The trend still takes such a step for noise, so the runs on its two sides are parted here.
    fn after_step_to(self, fresh: f64, values: &[f64]) -> Self {
        let is_fresh = |value: &f64| (value - fresh).abs() < (value - self.value).abs();
        let (after, before): (Vec<f64>, Vec<f64>) = values.iter().copied().partition(is_fresh);

        let noise = || (squares(&before) / (before.len() - 1) as f64).sqrt() / self.value.abs();
        Self {
            value: fresh,
            noise: (before.len() > 2).then(noise).filter(|it| it.is_finite()),
            runs: after.len().max(1) as f64,
        }
    }

    /// The same level in another unit.
    pub fn times(self, factor: f64) -> Self {
        Self {
            value: self.value * factor,
            ..self
        }
    }

    /// Whether they differ by more than their noise explains, by Welch's t-test with the shorter
    /// level's degrees of freedom. None where either's noise is unknown.
    pub fn differs_from(self, other: Self) -> Option<bool> {
        let error = self.error()?.hypot(other.error()?);
        if error == 0.0 {
            return Some(self.value != other.value);
        }

        let freedom = self.runs.min(other.runs).max(3.0) - 1.0;
        Some(t_test((self.value - other.value) / error, freedom) < SIGNIFICANT)
    }

    fn error(self) -> Option<f64> {
        Some(self.noise? * self.value * (MEDIAN_VARIANCE / self.runs).sqrt())
    }
}
