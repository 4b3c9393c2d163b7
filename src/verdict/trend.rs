//! One series over time: its levels, the changes between them, and its noise.

use std::ops::Range;

use itertools::Itertools;
use serde::Serialize;

use super::changes::change_points;
use super::coincidence::coincidences;
use super::comparison::Verdict;
use super::gate::{Breach, exceeds};
use super::power::smallest_step;
use super::rules::{MetricRules, SeriesRule};
use super::runs::{Restart, Restarts};
use super::scale::Scale;
use super::silence::{Clock, Silence};
use super::stats::{median, squares};
use crate::catalog::Better;
use crate::record::SeriesKey;
use crate::store::{Dataset, Point, Series};

/// About 95% of normal runs lie within this many standard deviations.
const BAND_WIDTH: f64 = 2.0;
/// Keeps the smallest change of an absurdly noisy series a finite number.
const LARGEST_STEP: f64 = 20.0;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Trend {
    #[serde(flatten)]
    pub key: SeriesKey,
    pub unit: String,
    pub better: Better,
    pub runs: usize,
    pub latest: f64,
    /// The standard deviation from run to run within a level, as a share.
    pub noise: Option<f64>,
    pub smallest_change: Option<f64>,
    pub changes: Vec<Change>,
    /// The commits at which the catalog starts it afresh.
    pub baselines: Vec<String>,
    pub silent: Option<Silence>,
    /// Says so where the direction is a guess, or the latest value is past a limit.
    pub note: String,
    #[serde(skip)]
    pub levels: Vec<Level>,
    #[serde(skip)]
    pub tolerance: f64,
}

/// A stretch of points between two changes.
#[derive(Debug, Clone, PartialEq)]
pub struct Level {
    pub points: Range<usize>,
    /// Their median.
    pub value: f64,
    /// Where about 95% of them lie.
    pub band: [f64; 2],
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Change {
    /// The first commit at the new level.
    pub commit: String,
    pub previous_commit: String,
    pub change: Option<f64>,
    pub verdict: Verdict,
    pub before: f64,
    pub after: f64,
    pub time: Option<i64>,
    pub run: Option<u64>,
    /// What else changed just then.
    pub coincides: Vec<String>,
    /// The index of the first point at the new level.
    #[serde(skip)]
    pub point: usize,
}

/// A level, while its values are still scaled.
struct Stretch {
    points: Range<usize>,
    centre: f64,
    /// It starts at the series' first run or at one of the catalog's baselines, not at a change.
    starts_afresh: bool,
}

/// What the trends of one dataset have in common.
pub struct TrendFinder<'a> {
    dataset: &'a Dataset,
    rules: MetricRules<'a>,
    restarts: Restarts<'a>,
    clock: Clock<'a>,
    runs_a_side: usize,
    /// The smallest step for a noise of 1. It is slow to work out, and the same for every series.
    step_per_noise: f64,
}

impl<'a> TrendFinder<'a> {
    pub fn new(
        dataset: &'a Dataset,
        rules: MetricRules<'a>,
        restarts: Restarts<'a>,
        runs_a_side: usize,
    ) -> Self {
        Self {
            dataset,
            rules,
            restarts,
            clock: Clock::of(dataset),
            runs_a_side,
            step_per_noise: smallest_step(runs_a_side),
        }
    }

    pub fn trend(&self, series: &Series) -> Trend {
        let Series { key, points } = series;
        let rule = self.rules.rule_for(series, &[]);
        let unscaled = series.values();
        let scale = Scale::of(&unscaled, rule.better);
        let values = scale.apply(&unscaled);

        let restarts = self.restarts.of(key);
        let stretches = self.stretches(series, &rule, &values, &restarts);
        let noise = noise_within(&stretches, &values);
        let changes = stretches
            .iter()
            .tuple_windows()
            .filter(|(_, after)| !after.starts_afresh)
            .map(|(before, after)| self.change(points, scale, before, after));

        let unit = series.detail().unit.clone();
        let latest = unscaled.last().copied().unwrap_or_default();
        let breach = Breach::of(latest, &unit, &rule);
        let mut notes = breach.iter().map(Breach::note).chain(rule.guess_note());

        Trend {
            key: key.clone(),
            unit,
            better: rule.better,
            runs: points.len(),
            latest,
            noise,
            smallest_change: noise.map(|noise| self.smallest_change(&rule, noise)),
            changes: changes.collect(),
            baselines: restarts
                .iter()
                .map(|restart| restart.first.run.commit.clone())
                .collect(),
            silent: self.clock.silence(series),
            note: notes.join(". "),
            levels: stretches
                .iter()
                .map(|stretch| stretch.level(scale, noise))
                .collect(),
            tolerance: rule.tolerance,
        }
    }

    /// Cuts a series at the catalog's baselines, and each part at its change points.
    fn stretches(
        &self,
        series: &Series,
        rule: &SeriesRule,
        values: &[f64],
        restarts: &[Restart<'a>],
    ) -> Vec<Stretch> {
        let first_point = |restart: &Restart<'a>| {
            let is_before = |point: &Point| {
                self.restarts
                    .is_before(&self.dataset.runs[point.run], restart)
            };
            series.points.partition_point(is_before)
        };
        let era_edges = with_ends(restarts.iter().map(first_point), 0..values.len());

        let mut stretches = Vec::new();
        for (era_start, era_end) in era_edges.dedup().tuple_windows() {
            let changes = if rule.is_exact {
                exact_changes(&series.points[era_start..era_end], rule.tolerance)
            } else {
                change_points(&values[era_start..era_end], rule.least_step())
            };
            let changes = changes.into_iter().map(|index| era_start + index);

            for (start, end) in with_ends(changes, era_start..era_end).tuple_windows() {
                stretches.push(Stretch {
                    points: start..end,
                    centre: median(&values[start..end]),
                    starts_afresh: start == era_start,
                });
            }
        }
        stretches
    }

    fn change(&self, points: &[Point], scale: Scale, before: &Stretch, after: &Stretch) -> Change {
        let point = after.points.start;
        let run = &self.dataset.runs[points[point].run];
        let previous_run = &self.dataset.runs[points[point - 1].run];
        let step = after.centre - before.centre;

        Change {
            commit: run.commit.clone(),
            previous_commit: previous_run.commit.clone(),
            change: scale.change(before.centre, step),
            verdict: Verdict::of_step(step),
            before: scale.value(before.centre),
            after: scale.value(after.centre),
            time: run.time,
            run: run.id,
            coincides: coincidences(points, point),
            point,
        }
    }

    fn smallest_change(&self, rule: &SeriesRule, noise: f64) -> f64 {
        if rule.is_exact {
            return rule.tolerance;
        }

        // The floor doesn't shrink with more runs, so it weighs like this much noise in each.
        let floor_as_noise = rule.floor() * (self.runs_a_side as f64 / 2.0).sqrt();
        let step = self.step_per_noise * noise.hypot(floor_as_noise);

        step.min(LARGEST_STEP).exp_m1()
    }
}

impl Stretch {
    fn level(&self, scale: Scale, noise: Option<f64>) -> Level {
        let reach = BAND_WIDTH * noise.unwrap_or(0.0);
        let best = scale.value(self.centre - reach);
        let worst = scale.value(self.centre + reach);

        Level {
            points: self.points.clone(),
            value: scale.value(self.centre),
            band: [best.min(worst), best.max(worst)],
        }
    }
}

/// Each run at which an exact metric has moved past its tolerance, since its level began.
fn exact_changes(points: &[Point], tolerance: f64) -> Vec<usize> {
    let mut changes = Vec::new();

    for (index, point) in points.iter().enumerate() {
        let level = points[changes.last().copied().unwrap_or(0)].value;
        if exceeds(level, point.value, tolerance) {
            changes.push(index);
        }
    }
    changes
}

fn with_ends(
    inner: impl Iterator<Item = usize>,
    ends: Range<usize>,
) -> impl Iterator<Item = usize> {
    std::iter::once(ends.start).chain(inner).chain([ends.end])
}

/// The pooled standard deviation. None with under two degrees of freedom.
fn noise_within(stretches: &[Stretch], values: &[f64]) -> Option<f64> {
    let freedom = values.len() - stretches.len();
    let within = |stretch: &Stretch| squares(&values[stretch.points.clone()]);
    let pooled_squares: f64 = stretches.iter().map(within).sum();

    (freedom >= 2).then(|| (pooled_squares / freedom as f64).sqrt())
}
