//! From estimates to verdicts, with false alarms controlled over the whole report.

use super::estimate::{Estimate, Scale, runs_to_settle};
use super::{Judged, Verdict, stats};

/// At most this share of the reports in which nothing changed raise any alarm.
const QUIET_REPORTS_ALARMED: f64 = 0.05;
/// In a report that does show a change, at most about this share of the alarms are false.
const FALSE_DISCOVERIES: f64 = 0.15;
/// Where this share of many series move one way, a busy machine may have moved them all. Their errors are then far
/// from independent, so a move that way must pass a stricter bar.
const LEANING: f64 = 0.78;
const MANY: usize = 12;
const LEANING_DISCOVERIES: f64 = 0.04;

/// A series with values on both sides, before the report as a whole has had its say.
pub struct Pending {
    pub scale: Scale,
    pub estimate: Estimate,
    pub second_look: Option<Estimate>,
}

/// Two hurdles: the report must show some change, and then each series must stand out among the rest.
/// Each test is a p-value and the step that it is for.
pub fn standing_out(tests: &[(f64, f64)]) -> Vec<bool> {
    let adjusted = stats::adjusted(&tests.iter().map(|test| test.0).collect::<Vec<_>>());
    let any_change = adjusted.iter().any(|&p| p <= QUIET_REPORTS_ALARMED);
    let leans = |sign: f64| {
        tests.iter().filter(|test| test.1 * sign > 0.0).count() as f64
            > LEANING * tests.len() as f64
    };
    let bars = [-1.0, 1.0].map(|sign| {
        if tests.len() >= MANY && leans(sign) {
            LEANING_DISCOVERIES
        } else {
            FALSE_DISCOVERIES
        }
    });
    tests
        .iter()
        .zip(adjusted)
        .map(|(test, p)| any_change && p <= bars[usize::from(test.1 > 0.0)])
        .collect()
}

pub fn decide(series: &mut [Judged], pending: &[Option<Pending>]) {
    let p_of = |own: &Pending| {
        own.second_look
            .map_or(own.estimate.p, |second| second.p.min(own.estimate.p))
    };
    let alarms = standing_out(
        &pending
            .iter()
            .flatten()
            .map(|own| (p_of(own), own.estimate.step))
            .collect::<Vec<_>>(),
    );
    let tested = series
        .iter_mut()
        .zip(pending)
        .filter_map(|(judged, own)| Some((judged, own.as_ref()?)));
    for ((judged, own), stands_out) in tested.zip(alarms) {
        let second = own
            .second_look
            .filter(|second| stands_out && !own.estimate.excludes_zero() && second.excludes_zero());
        let (estimate, scale) = (second.unwrap_or(own.estimate), own.scale);
        if second.is_some() {
            judged.note = "Judged without the worst run of each side".into();
        }
        let ends = estimate
            .interval
            .map(|end| scale.change(estimate.base, end));
        judged.change = scale.change(estimate.base, estimate.step);
        judged.interval = ends[0].zip(ends[1]).map(|(a, b)| [a.min(b), a.max(b)]);
        (judged.base, judged.head) = (
            Some(scale.value(estimate.base)),
            Some(scale.value(estimate.base + estimate.step)),
        );
        judged.p_value = Some(p_of(own));
        if estimate.noise == 0.0 && estimate.step == 0.0 && judged.interval.is_none() {
            judged.interval = Some([0.0; 2]);
        }
        let within = |limit: f64| {
            judged
                .interval
                .is_some_and(|[low, high]| -limit < low && high < limit)
        };
        // A sure change of under a third of the tolerance is not worth an alarm.
        judged.verdict =
            if stands_out && estimate.excludes_zero() && !within(judged.tolerance / 3.0) {
                if estimate.step > 0.0 {
                    Verdict::Regressed
                } else {
                    Verdict::Improved
                }
            } else if within(judged.tolerance) {
                Verdict::Unchanged
            } else {
                let have = judged.head_runs.min(judged.base_runs + judged.history_runs);
                let needed = runs_to_settle(&estimate, judged.tolerance.ln_1p()).max(have + 1);
                (judged.runs_needed, judged.more_runs) = (Some(needed), Some(needed - have));
                Verdict::Inconclusive
            };
    }
}
