//! The steps of an exact metric. It has no noise, so one night makes a step and one ends it.

use super::levels::Levels;
use super::step::{End, Kind, Phase, Step};
use crate::catalog::Better;
use crate::verdict::gate::exceeds;
use crate::verdict::rules::SeriesRule;

/// Looks at the latest night. `standing` are the series' steps of level, oldest first.
pub fn follow(levels: &mut Levels, standing: &mut [&mut Step], rule: &SeriesRule) -> Option<Step> {
    let tonight = levels.seen() - 1;
    let previous = levels.nights[tonight.checked_sub(1)?].value;
    let value = levels.nights[tonight].value;
    if value == previous {
        return None;
    }
    levels.start_at(tonight);

    if is_worse(previous, value, rule) {
        let span = levels.span_before(tonight);
        return Some(Step {
            phase: Phase::Held,
            ..Step::between(span, Kind::Level, tonight - 1..tonight, previous)
        });
    }

    revert_one(levels, standing, previous - value);
    for step in standing.iter_mut().filter(|step| step.stands()) {
        if !is_worse(step.before, value, rule) {
            step.recover();
        }
    }
    None
}

fn is_worse(from: f64, to: f64, rule: &SeriesRule) -> bool {
    exceeds(from, to, rule.tolerance) && (to > from) == (rule.better == Better::Lower)
}

/// A move back by just one step's size ends that step, whatever has come on top of it.
fn revert_one(levels: &Levels, standing: &mut [&mut Step], moved_back: f64) {
    let is_undone = |step: &&mut Step| {
        let size = levels.nights[step.new.start].value - levels.nights[step.old.start].value;
        !exceeds(size, moved_back, 0.0)
    };

    let undone = standing.iter().rposition(is_undone);
    if let Some(reverted) = undone.filter(|index| index + 1 < standing.len()) {
        standing[reverted].phase = Phase::Ended(End::Reverted);
        for later in &mut standing[reverted + 1..] {
            later.before -= moved_back;
        }
    }
}
