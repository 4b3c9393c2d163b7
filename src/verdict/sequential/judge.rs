//! One series' verdict after any number of rounds.

use super::levels::Levels;
use super::ranks::RankedPairs;
use crate::verdict::comparison::{Judged, Verdict};
use crate::verdict::figures::{leave_inconclusive, lies_within, set_figures, trifle};
use crate::verdict::method::{Estimate, KnownNoise};
use crate::verdict::rules::SeriesRule;
use crate::verdict::scale::Scale;
use crate::verdict::stats::{
    mean, median, normal_quantile, normal_test, sorted, t_quantile, t_test,
};

/// Fewer rounds can agree by luck, as those of a coarse timer often do.
pub const FEWEST_ROUNDS: usize = 5;
/// Where no more are allowed, this many will do.
const FEWEST_POSSIBLE: usize = 3;
/// The floor is a standard error, and about twice that is taken as possible.
const FLOORS: f64 = 2.0;

const UNEVEN: &str = "Most runs agree, but those of one side are more often far off";

/// `pairs` has the base and the head of each round, scaled, and at least one round.
pub fn judge_rounds(
    judged: &mut Judged,
    pairs: &[[f64; 2]],
    scale: Scale,
    rule: &SeriesRule,
    levels: Levels,
) {
    let estimate = estimate(pairs, levels, FLOORS * rule.floor());
    set_figures(judged, scale, &estimate);
    judged.p_value = Some(estimate.p);

    let fewest = levels.most_rounds().clamp(FEWEST_POSSIBLE, FEWEST_ROUNDS);
    if pairs.len() < FEWEST_POSSIBLE {
        judged.interval = None;
    }
    if pairs.len() < fewest {
        return leave_inconclusive(judged, &estimate);
    }

    // Two checkouts of one commit can differ a little for good, by where their files and their
    // memory lie. Enough rounds would make that sure.
    let may_matter = estimate.excludes_zero() && estimate.step.abs() >= trifle(rule.tolerance);

    if may_matter && estimate.p <= levels.alarm {
        judged.verdict = Verdict::of_step(estimate.step);
    } else if may_matter || !lies_within(judged, rule.tolerance) {
        leave_inconclusive(judged, &estimate);
    } else if step_of_means(pairs).abs() > rule.tolerance.ln_1p() {
        leave_inconclusive(judged, &estimate);
        judged.add_note(UNEVEN);
    } else {
        judged.verdict = Verdict::Unchanged;
    }
}

/// `slack` is a difference that any two sides may have, however steady their runs look.
fn estimate(pairs: &[[f64; 2]], levels: Levels, slack: f64) -> Estimate {
    let ranked = RankedPairs::new(pairs);
    let step = ranked.step();

    let steps: Vec<f64> = pairs.iter().map(|[base, head]| head - base).collect();
    let spread = KnownNoise::of([&steps]);
    let noise = if pairs.len() > 1 { spread.noise() } else { 0.0 };
    let error = noise / (pairs.len() as f64).sqrt();

    let by_t_test = || {
        let reach = error * t_quantile(1.0 - levels.tail_by_t_test(), spread.freedom);
        [mean(&steps) - reach, mean(&steps) + reach]
    };
    let by_ranks = ranked.interval(normal_quantile(1.0 - levels.tail_by_ranks()));
    let [low, high] = by_ranks.unwrap_or_else(by_t_test);
    let widened = |distance: f64| distance.max(0.0).hypot(slack);

    let sign = step.signum();
    let z = (sign * ranked.z(sign * slack)).max(0.0);
    let t = (sign * mean(&steps) - slack).max(0.0) / error;
    let p = levels.over_all_looks(normal_test(z), t_test(t, spread.freedom));

    Estimate {
        base: median(&side(pairs, 0)),
        step,
        interval: [step - widened(step - low), step + widened(high - step)],
        p: if pairs.len() < FEWEST_POSSIBLE {
            1.0
        } else {
            p
        },
        noise: noise / std::f64::consts::SQRT_2,
        freedom: spread.freedom,
    }
}

/// Ranks miss a change that only makes some runs much worse, and means show it. Each side's worst
/// run is left out, since a first run is often cold.
fn step_of_means(pairs: &[[f64; 2]]) -> f64 {
    let without_worst = |of| mean(&sorted(&side(pairs, of))[..pairs.len() - 1]);
    without_worst(1) - without_worst(0)
}

fn side(pairs: &[[f64; 2]], side: usize) -> Vec<f64> {
    pairs.iter().map(|pair| pair[side]).collect()
}
