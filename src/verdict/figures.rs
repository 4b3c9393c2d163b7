//! Puts an estimate into a verdict's figures, and sets those against the tolerance.

use super::comparison::{Judged, Verdict};
use super::method::Estimate;
use super::power::runs_to_settle;
use super::scale::Scale;

/// A sure change of under a third of the tolerance is not worth an alarm.
const TRIFLE_PER_TOLERANCE: f64 = 3.0;

pub fn set_figures(judged: &mut Judged, scale: Scale, estimate: &Estimate) {
    judged.base = Some(scale.value(estimate.base));
    judged.head = Some(scale.value(estimate.base + estimate.step));
    judged.change = scale.change(estimate.base, estimate.step);

    judged.interval = match estimate
        .interval
        .map(|end| scale.change(estimate.base, end))
    {
        [Some(a), Some(b)] => Some([a.min(b), a.max(b)]),
        // No share can be taken of a base of 0, but a series that stays at 0 has not changed.
        _ if estimate.noise == 0.0 && estimate.step == 0.0 => Some([0.0, 0.0]),
        _ => None,
    };
}

/// With about how many runs would settle it.
pub fn leave_inconclusive(judged: &mut Judged, estimate: &Estimate) {
    let runs = judged.head_runs.min(judged.base_runs + judged.history_runs);
    let needed = runs_to_settle(estimate, judged.tolerance.ln_1p()).max(runs + 1);

    judged.verdict = Verdict::Inconclusive;
    judged.runs_needed = Some(needed);
    judged.more_runs = Some(needed - runs);
}

/// The smallest step that is worth an alarm. It goes by the scale, on which both sides are alike.
pub fn trifle(tolerance: f64) -> f64 {
    (tolerance / TRIFLE_PER_TOLERANCE).ln_1p()
}

/// Whether the whole interval is a smaller change than `limit`, either way.
pub fn lies_within(judged: &Judged, limit: f64) -> bool {
    judged
        .interval
        .is_some_and(|[low, high]| -limit < low && high < limit)
}
