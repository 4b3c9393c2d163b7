//! The nights around a step, so that a chart shows the very values that raised its alert.

use std::ops::Range;

use super::calendar::{Calendar, Night};
use super::step::Step;
use super::watch::Watch;

/// An alert can have thousands of series, and nobody looks at a chart of each.
pub const MOST_COURSES: usize = 3;
/// With more nights than these, the step would be hard to place by eye.
const NIGHTS_BEFORE: usize = 45;
const NIGHTS_AFTER: usize = 120;

#[derive(Debug, Clone, PartialEq)]
pub struct Course {
    pub nights: Vec<CourseNight>,
    /// Those of `nights` that gave the level before the step, and the one after it.
    pub old: Range<usize>,
    pub new: Range<usize>,
    pub tolerance: f64,
}

#[derive(Debug, Clone, PartialEq)]
pub struct CourseNight {
    /// Its commit, or what else tells it from the others.
    pub label: String,
    pub time: Option<i64>,
    pub value: f64,
}

impl Course {
    pub(super) fn of(watch: &Watch, step: &Step, calendar: &Calendar) -> Self {
        let first = step.new.start.saturating_sub(NIGHTS_BEFORE);
        let end = (step.new.start + NIGHTS_AFTER).min(watch.nights().len());
        let shown = |night: usize| night.clamp(first, end) - first;

        let night = |night: &Night| CourseNight {
            label: calendar.runs[night.run].label(),
            time: calendar.runs[night.run].time,
            value: night.value,
        };
        Self {
            nights: watch.nights()[first..end].iter().map(night).collect(),
            old: shown(step.old.start)..shown(step.old.end),
            new: shown(step.new.start)..shown(step.new.end),
            tolerance: watch.rule.tolerance,
        }
    }
}
