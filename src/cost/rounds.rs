//! How many rounds an A/B run of a cell can be expected to take until it is sure.

use itertools::Itertools;

use super::past::{points_of, recent_batches};
use crate::plan::Cell;
use crate::store::{Dataset, Point, Series};
use crate::verdict::{FEWEST_ROUNDS, MetricRules, median};

/// For a cell of which nothing is known: about what phones and busy machines take.
const ASSUMED_ROUNDS: usize = 20;

/// The noise is taken from this many of the latest runs.
const NOISE_RUNS: usize = 40;
/// Fewer steps from one run to the next tell next to nothing of the noise.
const FEWEST_STEPS: usize = 3;
/// The median distance between two normal values, in standard deviations: 0.6745 × √2.
const MEDIAN_STEP: f64 = 0.954;
/// The normal quantiles for an error of 5% and a power of 80%, added up: 1.96 + 0.84.
const NORMAL_REACH: f64 = 2.8;

pub fn expected_rounds(cell: &Cell, history: &Dataset, rules: MetricRules, most: usize) -> usize {
    let series = history.series.iter();
    let own: Vec<_> = series
        .map(|series| (series, points_of(cell, series)))
        .filter(|(series, points)| !points.is_empty() && !rules.ignores(&series.key))
        .collect();

    // A cell goes on until the last of its series is settled.
    let by_noise = own
        .iter()
        .filter_map(|(series, points)| by_noise(series, points, history, rules))
        .max();
    let all_points = own.iter().flat_map(|(_, points)| points).copied();
    let earlier = earlier_rounds(history, all_points.collect());

    // A run of five rounds or fewer may have been told to stop there, sure or not.
    let rounds = earlier
        .filter(|&rounds| rounds > FEWEST_ROUNDS)
        .or(by_noise)
        .or(earlier.filter(|&rounds| rounds == FEWEST_ROUNDS))
        .unwrap_or(ASSUMED_ROUNDS);
    rounds.max(FEWEST_ROUNDS).min(most)
}

/// The median over the cell's latest A/B runs.
fn earlier_rounds(history: &Dataset, mut points: Vec<&Point>) -> Option<usize> {
    points.retain(|point| history.runs[point.run].side.is_some());

    let rounds_in = |batch: &Vec<&Point>| {
        let rounds = batch.iter().map(|point| history.runs[point.run].repeat);
        rounds.unique().count() as f64
    };
    let rounds = recent_batches(history, points)
        .iter()
        .map(rounds_in)
        .collect_vec();
    (!rounds.is_empty()).then(|| median(&rounds).ceil() as usize)
}

/// The rounds that would rule out a change as large as the tolerance, by power analysis.
fn by_noise(
    series: &Series,
    points: &[&Point],
    history: &Dataset,
    rules: MetricRules,
) -> Option<usize> {
    let rule = rules.rule_for(series, &[]);
    if rule.is_exact {
        return None;
    }

    let noise = noise(&points[points.len().saturating_sub(NOISE_RUNS)..], history)?;
    let rounds = 2.0 * (NORMAL_REACH * noise / rule.tolerance.ln_1p()).powi(2);
    Some(rounds.ceil() as usize)
}

/// A run's standard deviation as a share, from the steps between neighbours. Their median is moved
/// neither by an outlier nor by a change of level.
fn noise(points: &[&Point], history: &Dataset) -> Option<f64> {
    let mut steps = Vec::new();

    for (index, point) in points.iter().enumerate() {
        let is_alike = |other: &&&Point| {
            history.runs[other.run].side == history.runs[point.run].side
                && other.detail.settings == point.detail.settings
        };
        if let Some(previous) = points[..index].iter().rfind(is_alike) {
            steps.push((point.value / previous.value).ln().abs());
        }
    }

    steps.retain(|step| step.is_finite());
    (steps.len() >= FEWEST_STEPS).then(|| median(&steps) / MEDIAN_STEP)
}
