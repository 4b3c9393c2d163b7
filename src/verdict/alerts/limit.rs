//! A series that goes past a `min` or a `max`, by however little.

use super::levels::Levels;
use super::shift::FEWEST_SURE_NIGHTS;
use super::step::{Kind, Phase, Step};
use crate::verdict::gate::Breach;
use crate::verdict::rules::SeriesRule;

/// Nights that are this many standard deviations from a limit are on their side of it for good.
const CLEAR_OF_LIMIT: f64 = 2.0;
/// Nearer to it, this many in a row must be. Noise around the limit does so once in 1,000 nights.
const NIGHTS_IN_A_ROW: usize = 10;
/// One good night can be luck.
const FEWEST_NIGHTS_BACK: usize = 2;

pub struct Limits<'a> {
    pub rule: &'a SeriesRule,
    pub unit: &'a str,
}

impl Limits<'_> {
    /// Looks at the latest night. `standing` is the breach that has not ended, if there is one.
    pub fn follow(&self, levels: &Levels, standing: Option<&mut Step>) -> Option<Step> {
        let tonight = levels.seen() - 1;
        let is_past = self.is_past(levels.nights[tonight].value);

        let Some(step) = standing else {
            return is_past.then(|| self.raise(levels));
        };
        if is_past {
            step.new.end = levels.seen();
            let has_lasted = levels.turns(step.new.clone()) >= FEWEST_SURE_NIGHTS;
            if has_lasted && self.has_stayed(levels, FEWEST_SURE_NIGHTS) {
                step.phase = Phase::Held;
            }
        } else if !step.is_sure() || self.has_stayed(levels, FEWEST_NIGHTS_BACK) {
            step.recover();
        }
        None
    }

    fn raise(&self, levels: &Levels) -> Step {
        let tonight = levels.seen() - 1;
        let old = tonight.saturating_sub(1)..tonight;
        let mut step = Step::between(levels.span_before(tonight), Kind::Limit, old, 0.0);

        if self.rule.is_exact {
            step.phase = Phase::Held;
        }
        step
    }

    /// Whether the series is surely on the side of the limit that tonight is on.
    fn has_stayed(&self, levels: &Levels, fewest: usize) -> bool {
        let values = || {
            levels.nights[..levels.seen()]
                .iter()
                .rev()
                .map(|it| it.value)
        };
        let side = values().next().is_some_and(|value| self.is_past(value));
        let is_on_side = |value: f64| self.is_past(value) == side;

        let doubt = CLEAR_OF_LIMIT * levels.noise.spread;
        let is_clear = |value: f64| {
            [-doubt, doubt]
                .iter()
                .all(|it| is_on_side(value * it.exp()))
        };

        let stays = |nights: usize, test: &dyn Fn(f64) -> bool| {
            levels.seen() >= nights && values().take(nights).all(test)
        };
        self.rule.is_exact || stays(fewest, &is_clear) || stays(NIGHTS_IN_A_ROW, &is_on_side)
    }

    fn is_past(&self, value: f64) -> bool {
        matches!(
            Breach::of(value, self.unit, self.rule),
            Some(Breach::Past(_))
        )
    }
}
