//! Checks the methods against SciPy's own functions. `scripts/reference.py` writes the fixture.

use serde_json::Value;

use crate::verdict::method::{Estimate, KnownNoise, Trim, band, paired, student, yuen};
use crate::verdict::power::smallest_step;
use crate::verdict::stats;

const EXACT: f64 = 1e-8;

fn scipy(name: &str) -> Vec<f64> {
    let fixture = include_str!("../../../tests/fixtures/scipy.json");
    let mut all: Value = serde_json::from_str(fixture).unwrap();

    serde_json::from_value(all[name].take()).unwrap()
}

#[track_caller]
fn assert_agrees(name: &str, ours: &[f64], within: f64) {
    let theirs = scipy(name);
    let is_close = |(a, b): (&f64, &f64)| (a - b).abs() < within;
    let agrees = ours.len() == theirs.len() && ours.iter().zip(&theirs).all(is_close);

    assert!(agrees, "{name}: {ours:?} against {theirs:?}");
}

fn p_and_interval(estimate: Estimate) -> [f64; 3] {
    let [low, high] = estimate.interval;
    [estimate.p, low, high]
}

#[test]
fn the_plain_statistics_agree() {
    let series = scipy("series");
    let sorted = stats::sorted(&series);
    let quantiles = [0.1, 0.5, 0.75].map(|share| stats::quantile(&sorted, share));
    let reversed = Vec::from_iter(sorted.iter().rev().copied());
    assert_eq!(
        [0.1, 0.5, 0.75].map(|share| stats::quantile_among(reversed.clone(), share)),
        quantiles
    );
    let t_quantiles = [1.0, 2.0, 8.5, 200.0].map(|freedom| stats::t_quantile(0.975, freedom));

    assert_agrees("ranks", &stats::ranks(&series), EXACT);
    assert_agrees("quantiles", &quantiles, EXACT);
    assert_agrees("autocorrelation", &[stats::autocorrelation(&series)], EXACT);
    assert_agrees("adjusted", &stats::adjusted(&scipy("p_values")), EXACT);
    assert_agrees("t_quantiles", &t_quantiles, EXACT);
}

#[test]
fn students_and_yuens_tests_agree() {
    let base = scipy("base");
    let head = scipy("head");

    let untrimmed = student(&base, &head, KnownNoise::default(), 0.0).unwrap();
    assert_agrees("student", &p_and_interval(untrimmed), EXACT);

    // SciPy can only trim both ends alike.
    let trimmed = yuen(&base, &head, Trim { best: 1, worst: 1 }, 0.0).unwrap();
    assert_agrees("yuen", &p_and_interval(trimmed), EXACT);
}

#[test]
fn the_paired_test_agrees() {
    let rounds = scipy("base").into_iter().zip(scipy("head"));
    let pairs: Vec<[f64; 2]> = rounds.map(Into::into).collect();

    assert_agrees(
        "paired",
        &p_and_interval(paired(&pairs, 0.0).unwrap()),
        EXACT,
    );
}

/// They differ only in that a median is a little less sure than a mean.
#[test]
fn on_symmetric_noise_the_band_is_a_t_test_of_one_run() {
    let estimate = band(&scipy("symmetric"), 3.0, 0.0);

    assert_agrees("one_run_interval", &estimate.interval, 0.005);
    assert_agrees("one_run_p", &[estimate.p], 5e-5);
}

/// Ours is the usual approximation of what SciPy gets from the noncentral t distribution.
#[test]
fn the_smallest_step_is_found_four_times_in_five() {
    assert_agrees("smallest_steps", &[5, 10, 40].map(smallest_step), 0.005);
}
