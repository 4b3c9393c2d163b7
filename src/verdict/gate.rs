//! Verdicts that need no statistics: exact metrics, and limits.

use itertools::Itertools;

use super::comparison::{Judged, Verdict};
use super::rules::SeriesRule;
use crate::catalog::{Better, Limit};
use crate::record::Unit;

/// A smaller share is the rounding of a conversion or a mean, and no difference.
const ROUNDING: f64 = 1e-11;

/// Whether an exact metric has moved by more than its tolerance.
pub fn exceeds(from: f64, to: f64, tolerance: f64) -> bool {
    (to - from).abs() > (tolerance + ROUNDING) * from.abs()
}

/// Both sides have values, and `judged` has their centres.
pub fn judge_exact(judged: &mut Judged, base: &[f64], head: &[f64]) {
    let (Some(from), Some(to)) = (judged.base, judged.head) else {
        return;
    };

    let change = if from == to {
        0.0
    } else {
        (to - from) / from.abs()
    };
    judged.change = change.is_finite().then_some(change);
    judged.interval = judged.change.map(|change| [change, change]);
    judged.verdict = match judged.better {
        _ if !exceeds(from, to, judged.tolerance) => Verdict::Unchanged,
        Better::Lower => Verdict::of_step(to - from),
        Better::Higher => Verdict::of_step(from - to),
    };

    let varies = |runs: &[f64]| {
        runs.iter()
            .tuple_windows()
            .any(|(a, b)| exceeds(*a, *b, 0.0))
    };
    if varies(base) || varies(head) {
        judged.add_note("The catalog calls it `exact`, but runs of one side differ");
    }
}

/// Why a value doesn't pass its limits.
pub enum Breach {
    Past(String),
    /// The limit's unit doesn't convert to the value's.
    Unchecked(String),
}

impl Breach {
    pub fn of(value: f64, unit: &str, rule: &SeriesRule) -> Option<Self> {
        let below = rule
            .min
            .as_ref()
            .and_then(|min| Self::of_limit(value, unit, min, Better::Higher));
        below.or_else(|| Self::of_limit(value, unit, rule.max.as_ref()?, Better::Lower))
    }

    fn of_limit(value: f64, unit: &str, limit: &Limit, allowed: Better) -> Option<Self> {
        let Some(bound) = in_unit(limit, unit) else {
            let results = if unit.is_empty() {
                "no unit".into()
            } else {
                format!("the unit {unit}")
            };
            return Some(Self::Unchecked(format!(
                "The limit of {limit} can't be checked, as the results have {results}. \
                 Write it as a bare number"
            )));
        };

        match allowed {
            _ if !exceeds(bound, value, 0.0) => None,
            Better::Higher if value < bound => {
                Some(Self::Past(format!("Below its `min` of {limit}")))
            }
            Better::Lower if value > bound => {
                Some(Self::Past(format!("Above its `max` of {limit}")))
            }
            _ => None,
        }
    }

    pub fn note(&self) -> &str {
        match self {
            Self::Past(note) | Self::Unchecked(note) => note,
        }
    }
}

/// A head that is past a limit has regressed, whatever the base. One whose limit can't be checked
/// has not passed.
pub fn apply_limits(judged: &mut Judged, head: Option<f64>, rule: &SeriesRule) {
    let Some(breach) = head.and_then(|head| Breach::of(head, &judged.unit, rule)) else {
        return;
    };

    judged.add_note(breach.note());
    if matches!(breach, Breach::Past(_)) {
        judged.verdict = Verdict::Regressed;
        judged.drop_advice();
    } else if judged.verdict != Verdict::Regressed {
        judged.verdict = Verdict::Inconclusive;
    }
}

fn in_unit(limit: &Limit, unit: &str) -> Option<f64> {
    match Unit::parse(&limit.unit) {
        Some(stated) => stated.convert(limit.value, &Unit::parse(unit)?),
        None => Some(limit.value),
    }
}
