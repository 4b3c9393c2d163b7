//! A coarse timer gives runs that agree exactly, and so look free of noise. Yet a time near the
//! edge between two ticks reads as either, and a step of one tick can be rounding alone.

use itertools::Itertools;

use crate::verdict::stats::{sorted, t_test};

/// The standard deviation of the difference of two rounding errors, in ticks: √(2/12).
const ROUNDING_ERROR: f64 = 0.408;
/// A value that doubles or halves is worth a report, even if that is one tick.
const PLAIN_RATIO: f64 = 2.0;
/// Values that are closer than this share differ only by the rounding of arithmetic.
const SAME: f64 = 1e-9;
/// In ticks. A tick of 1/60 s is written with a few digits only.
const WHOLE: f64 = 0.01;

/// The chance that rounding alone moves a series `from` one value `to` another. All values are in
/// the metric's unit, and `groups` has the runs of each side and level.
pub fn chance_by_rounding(groups: &[Vec<f64>], from: f64, to: f64) -> f64 {
    let (smaller, larger) = (from.abs().min(to.abs()), from.abs().max(to.abs()));
    if larger >= PLAIN_RATIO * smaller * (1.0 - SAME) {
        return 0.0;
    }

    tick(groups, from, to).map_or(0.0, |tick| {
        t_test((to - from) / tick / ROUNDING_ERROR, f64::INFINITY)
    })
}

/// The smallest gap between values. Where no side varies, that is the step itself, and is a tick
/// only if the values are whole multiples of it.
fn tick(groups: &[Vec<f64>], from: f64, to: f64) -> Option<f64> {
    let gap = smallest_gap(&groups.concat())?;
    let varies = groups.iter().any(|runs| smallest_gap(runs).is_some());
    let is_whole = |value: f64| (value / gap - (value / gap).round()).abs() < WHOLE;

    (varies || (is_whole(from) && is_whole(to))).then_some(gap)
}

fn smallest_gap(values: &[f64]) -> Option<f64> {
    let neighbours = sorted(values).into_iter().tuple_windows();
    let different = neighbours.filter(|(a, b): &(f64, f64)| b - a > SAME * b.abs());

    different.map(|(a, b)| b - a).reduce(f64::min)
}
