//! Follows one series night by night.

use super::calendar::{Calendar, Night};
use super::levels::Levels;
use super::limit::Limits;
use super::noise::Caution;
use super::shift::LEVEL_NIGHTS;
use super::step::{End, Kind, Phase, Step};
use super::{exact, noisy, recovery};
use crate::store::Series;
use crate::verdict::rules::SeriesRule;

/// One of the catalog's plain baselines.
pub struct FreshStart {
    pub position: usize,
    pub reason: String,
}

pub struct Watch<'a> {
    pub series: &'a Series,
    pub rule: SeriesRule,
    pub unit: String,
    pub levels: Levels,
    /// In the order in which they were raised.
    pub steps: Vec<Step>,
    /// It is known to have no step, so its nights needn't be gone through.
    is_calm: bool,
    /// No step before this one stands.
    first_standing: usize,
    /// Those that are yet to come, the next one last.
    fresh_starts: Vec<FreshStart>,
}

impl<'a> Watch<'a> {
    pub fn new(
        series: &'a Series,
        rule: SeriesRule,
        calendar: &Calendar,
        mut fresh_starts: Vec<FreshStart>,
    ) -> Self {
        fresh_starts.sort_by_key(|start| std::cmp::Reverse(start.position));

        Self {
            series,
            unit: series.detail().unit.clone(),
            is_calm: is_calm(series, &rule),
            levels: Levels::new(calendar.nights(series), &rule),
            rule,
            steps: Vec::new(),
            first_standing: 0,
            fresh_starts,
        }
    }

    pub fn nights(&self) -> &[Night] {
        &self.levels.nights
    }

    /// How plainly the nights show one of its steps, as a z-score.
    pub fn clarity(&self, step: &Step) -> f64 {
        if self.rule.is_exact {
            return f64::INFINITY;
        }
        if step.old.is_empty() {
            return 0.0;
        }

        let levels = &self.levels;
        let shift = levels.shift(step.new.start, step.old.start..step.new.end);
        levels.noise.z(shift.size, shift.nights(), Caution::Full)
    }

    /// Before and after a step, in the metric's unit. Both are the same if there is no before.
    pub fn levels_around(&self, step: &Step) -> [f64; 2] {
        let levels = &self.levels;
        let after = levels.unblended(step.new.clone(), step.new.start, self.rule.tolerance);

        match step.old.is_empty() {
            true => [after, after],
            false => [levels.measured(step.old.clone()), after],
        }
    }

    /// As a share of the level before it, unless that is 0 or there is none.
    pub fn change_at(&self, step: &Step) -> Option<f64> {
        let [before, after] = self.levels_around(step);
        let change = match after == before {
            true => 0.0,
            false => (after - before) / before.abs(),
        };
        (change.is_finite() && !step.old.is_empty()).then_some(change)
    }

    /// How many nights of the commit at a position are at a step's new level.
    pub fn nights_at(&self, step: &Step, position: usize) -> usize {
        let nights = self.nights()[step.new.clone()].iter();
        nights.filter(|night| night.position == position).count()
    }

    /// Whether the latest night alone is plainly worse than the level before a step.
    pub fn is_still_worse(&self, step: &Step) -> bool {
        let levels = &self.levels;
        let rise = levels.values[levels.seen() - 1] - step.before;

        step.kind == Kind::Level
            && rise > levels.ruler.margin(step.before)
            && levels.noise.z(rise, [step.old.len(), 1], Caution::Usual) >= noisy::PLAIN
    }

    /// Takes in the next night. Gives the steps that are new, or may have moved or changed phase.
    pub fn advance(&mut self) -> Vec<usize> {
        if self.is_calm {
            return Vec::new();
        }

        let known = self.steps.len();
        let standing = (self.first_standing..known).filter(|&it| self.steps[it].stands());
        let earlier: Vec<_> = standing
            .map(|it| (it, self.steps[it].phase.clone()))
            .collect();
        self.first_standing = earlier.first().map_or(known, |(index, _)| *index);

        self.levels.advance();
        let restart = self.take_fresh_start();
        self.follow_level();
        if let Some(reason) = restart {
            self.start_afresh(&reason);
        }
        self.follow_limits();

        let has_changed = |(index, phase): &(usize, Phase)| {
            *phase == Phase::Fresh || *phase != self.steps[*index].phase
        };
        let changed = earlier.into_iter().filter(has_changed);
        changed
            .map(|(index, _)| index)
            .chain(known..self.steps.len())
            .collect()
    }

    fn follow_level(&mut self) {
        let levels = &mut self.levels;
        let recent = &mut self.steps[self.first_standing..];

        let raised = if self.rule.is_exact {
            exact::follow(levels, &mut standing(recent, Kind::Level), &self.rule)
        } else {
            noisy::follow(levels, &mut standing(recent, Kind::Level))
        };
        if raised.is_none() && !self.rule.is_exact {
            recovery::recover(levels, &mut standing(recent, Kind::Level));
        }

        // A step that was dropped keeps the nights that raised it.
        let is_a_level = |step: &&mut Step| {
            step.kind == Kind::Level
                && (step.stands() || step.phase == Phase::Ended(End::Recovered))
        };
        for step in recent.iter_mut().filter(is_a_level) {
            step.new.end = levels
                .end_of(step.new.start)
                .min(step.new.start + LEVEL_NIGHTS);
        }
        self.steps.extend(raised);
    }

    fn follow_limits(&mut self) {
        if self.rule.min.is_none() && self.rule.max.is_none() {
            return;
        }

        let limits = Limits {
            rule: &self.rule,
            unit: &self.unit,
        };
        let breach = standing(&mut self.steps[self.first_standing..], Kind::Limit).pop();
        let raised = limits.follow(&self.levels, breach);
        self.steps.extend(raised);
    }

    /// The reason of the baseline that tonight is the first night of.
    fn take_fresh_start(&mut self) -> Option<String> {
        let position = self.nights()[self.levels.seen() - 1].position;
        let is_due = |start: &mut FreshStart| start.position <= position;

        let due = std::iter::from_fn(|| self.fresh_starts.pop_if(is_due));
        due.last().map(|start| start.reason)
    }

    /// A limit holds whatever the baseline is.
    fn start_afresh(&mut self, reason: &str) {
        for step in standing(&mut self.steps[self.first_standing..], Kind::Level) {
            step.phase = Phase::Ended(End::Restarted(reason.into()));
        }
        self.levels.start_at(self.levels.seen() - 1);
    }
}

/// Whether no two of its values are as far apart as the tolerance, and no limit applies.
fn is_calm(series: &Series, rule: &SeriesRule) -> bool {
    let values = || series.points.iter().map(|point| point.value);
    let lowest = values().fold(f64::INFINITY, f64::min);
    let has_limits = rule.min.is_some() || rule.max.is_some();

    !has_limits && lowest > 0.0 && values().all(|value| value < lowest * (1.0 + rule.tolerance))
}

fn standing(steps: &mut [Step], kind: Kind) -> Vec<&mut Step> {
    let steps = steps.iter_mut();
    steps
        .filter(|step| step.kind == kind && step.stands())
        .collect()
}
