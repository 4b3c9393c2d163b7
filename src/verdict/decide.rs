//! From estimates to verdicts, with false alarms controlled over the whole report.

use super::comparison::{Judged, Verdict};
use super::figures::{leave_inconclusive, lies_within, set_figures, trifle};
use super::method::Estimate;
use super::stats;
use super::weigh::{SeriesTest, Weighed};

/// At most this share of the reports in which nothing changed raise any alarm: the customary 5%.
const QUIET_REPORTS_ALARMED: f64 = 0.05;
/// In a report that does show a change, at most about this share of the alarms are false. Tuned,
/// to keep false alarms under 1% of all series.
const FALSE_DISCOVERIES: f64 = 0.15;

/// Where more than this share of at least so many series move one way, a busy machine may have
/// moved them all. Their errors are then far from independent, so a move that way must pass a
/// stricter bar. Tuned on noise that moves together; by chance, 40 series lean so once in 5,000.
const LEANING_SHARE: f64 = 0.78;
const LEANING_SERIES: usize = 12;
const LEANING_DISCOVERIES: f64 = 0.04;

/// Less noise is the rounding of arithmetic, in runs that are all equal.
const NO_NOISE: f64 = 1e-12;

/// One series' result, as far as the report as a whole needs it.
#[derive(Clone, Copy)]
pub struct Move {
    pub p: f64,
    pub step: f64,
}

/// Which moves stand out from a report, by Benjamini and Hochberg's method. There are two hurdles:
/// the report must show some change, and then each move must stand out among the rest.
pub fn standing_out(moves: &[Move]) -> Vec<bool> {
    let p_values: Vec<f64> = moves.iter().map(|one| one.p).collect();
    let adjusted = stats::adjusted(&p_values);
    let shows_a_change = adjusted.iter().any(|&p| p <= QUIET_REPORTS_ALARMED);

    let bar = |sign: f64| {
        let that_way = moves.iter().filter(|one| one.step * sign > 0.0).count();
        let leans = that_way as f64 > LEANING_SHARE * moves.len() as f64;
        if leans && moves.len() >= LEANING_SERIES {
            LEANING_DISCOVERIES
        } else {
            FALSE_DISCOVERIES
        }
    };
    let bar_for_worse = bar(1.0);
    let bar_for_better = bar(-1.0);

    let stands_out = |(one, p): (&Move, f64)| {
        let bar = if one.step > 0.0 {
            bar_for_worse
        } else {
            bar_for_better
        };
        shows_a_change && p <= bar
    };
    moves.iter().zip(adjusted).map(stands_out).collect()
}

/// Gives each series that has a test its verdict.
pub fn decide(all: &mut [Weighed]) {
    let tests = all.iter().filter_map(|weighed| weighed.test.as_ref());
    let moves: Vec<Move> = tests.map(as_move).collect();

    let tested = all
        .iter_mut()
        .filter_map(|Weighed { judged, test, .. }| Some((judged, test.as_ref()?)));
    for ((judged, test), stands_out) in tested.zip(standing_out(&moves)) {
        let estimate = choose_estimate(judged, test, stands_out);
        set_figures(judged, test.scale, &estimate);
        judged.p_value = Some(as_move(test).p);
        set_verdict(judged, &estimate, stands_out);

        if judged.verdict == Verdict::Inconclusive
            && estimate.noise < NO_NOISE
            && estimate.excludes_zero()
        {
            judged.add_note("The step may be one tick of a coarse timer. If not, make it `exact`");
        }
    }
}

fn as_move(test: &SeriesTest) -> Move {
    let second_p = test.second_look.map_or(1.0, |second| second.estimate.p);
    Move {
        p: test.estimate.p.min(second_p).max(test.by_rounding),
        step: test.estimate.step,
    }
}

/// The second look counts only where it is what shows the change.
fn choose_estimate(judged: &mut Judged, test: &SeriesTest, stands_out: bool) -> Estimate {
    match test.second_look {
        Some(second)
            if stands_out && second.estimate.excludes_zero() && !test.estimate.excludes_zero() =>
        {
            judged.add_note(second.note);
            second.estimate
        }
        _ => test.estimate,
    }
}

fn set_verdict(judged: &mut Judged, estimate: &Estimate, stands_out: bool) {
    if stands_out && is_worth_an_alarm(estimate, judged.tolerance) {
        judged.verdict = Verdict::of_step(estimate.step);
    } else if lies_within(judged, judged.tolerance) {
        judged.verdict = Verdict::Unchanged;
    } else {
        leave_inconclusive(judged, estimate);
    }
}

/// Whether a step is sure, and no trifle.
fn is_worth_an_alarm(estimate: &Estimate, tolerance: f64) -> bool {
    let trifle = trifle(tolerance);
    estimate.excludes_zero() && estimate.interval.iter().any(|end| end.abs() >= trifle)
}
