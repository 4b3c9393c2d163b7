use std::f64::consts::TAU;
use std::time::{Duration, Instant};

use super::find::change_points;
use crate::text::stable_hash;

/// A quarter of the default tolerance.
const LEAST_STEP: f64 = 0.025;
const NONE: [usize; 0] = [];

fn changes(values: &[f64]) -> Vec<usize> {
    let logarithms: Vec<f64> = values.iter().map(|value| value.ln()).collect();
    change_points(&logarithms, LEAST_STEP)
}

/// Between 0 and 1.
fn chance(seed: usize, draw: usize) -> f64 {
    let bits = stable_hash(&[&seed.to_string(), &draw.to_string()]) >> 11;
    (bits as f64 + 0.5) / (1u64 << 53) as f64
}

/// So many runs at each level, with normal noise by Box and Muller's method.
fn series(seed: usize, noise: f64, levels: &[(usize, f64)]) -> Vec<f64> {
    let normal = |run: usize| {
        let radius = (-2.0 * chance(seed, 2 * run).ln()).sqrt();
        radius * (TAU * chance(seed, 2 * run + 1)).cos()
    };

    let exact = levels.iter().flat_map(|&(runs, level)| vec![level; runs]);
    let with_noise = |(run, level): (usize, f64)| level * (1.0 + noise * normal(run));
    exact.enumerate().map(with_noise).collect()
}

fn exact(levels: &[(usize, f64)]) -> Vec<f64> {
    series(0, 0.0, levels)
}

/// Whole milliseconds, on a level of 2 to 20.
fn coarse(seed: usize, runs: usize) -> Vec<f64> {
    let level = 2.0 + 18.0 * chance(seed, usize::MAX);
    let values = series(seed, 0.03, &[(runs, level)]);
    values.into_iter().map(f64::round).collect()
}

/// Under a noise of 2%, at least nine series in ten must give just these changes.
#[track_caller]
fn assert_found(levels: &[(usize, f64)], expected: &[usize]) {
    let is_right = |&seed: &usize| changes(&series(seed, 0.02, levels)) == expected;

    let right = (0..100).filter(is_right).count();
    assert!(right >= 90, "{right} of 100 for {levels:?}");
}

#[test]
fn a_step_in_the_last_two_runs_is_found() {
    for after in [12.5, 8.0, 20.0] {
        for runs in [10, 38, 150] {
            assert_found(&[(runs, 10.0), (2, after)], &[runs]);
        }
    }
    assert_eq!(changes(&exact(&[(10, 10.0), (2, 12.5)])), [10]);
}

#[test]
fn an_earlier_step_hides_no_late_one() {
    assert_found(&[(20, 10.0), (18, 13.0), (2, 16.5)], &[20, 38]);
    assert_found(&[(20, 12.5), (18, 10.0), (2, 12.5)], &[20, 38]);
    assert_found(&[(30, 10.0), (4, 15.0), (2, 19.0)], &[30, 34]);
    assert_found(&[(5, 10.0), (5, 15.0), (2, 19.0)], &[5, 10]);
}

#[test]
fn an_old_outlier_hides_no_short_level() {
    for runs in 2..=8 {
        assert_found(&[(3, 10.0), (1, 12.5), (30, 10.0), (runs, 12.5)], &[34]);
        assert_found(&[(3, 10.0), (1, 7.0), (5, 10.0), (runs, 7.0)], &[9]);
    }
    assert_found(
        &[(9, 10.0), (1, 40.0), (20, 10.0), (3, 20.0), (3, 40.0)],
        &[30, 33],
    );
    assert_found(&[(3, 15.0), (20, 10.0), (1, 15.0), (9, 10.0)], &[3]);

    let without_noise = exact(&[(3, 10.0), (1, 12.5), (30, 10.0), (2, 12.5)]);
    assert_eq!(changes(&without_noise), [34]);
}

#[test]
fn one_last_run_is_no_change() {
    assert_found(&[(39, 10.0), (1, 20.0)], &NONE);
    assert_found(&[(38, 10.0), (1, 20.0), (1, 5.0)], &NONE);
    assert_found(&[(38, 10.0), (1, 20.0), (1, 10.0)], &NONE);
    assert_eq!(changes(&exact(&[(38, 20.0), (1, 21.0), (1, 60.0)])), NONE);
}

#[test]
fn two_slow_runs_are_no_change_where_they_have_come_before() {
    assert_found(&[(20, 10.0), (2, 13.0), (36, 10.0), (2, 13.0)], &NONE);
}

#[test]
fn a_coarse_timer_seldom_gives_a_step() {
    for runs in [12, 40, 120] {
        let has_change = |&seed: &usize| !changes(&coarse(seed, runs)).is_empty();

        let stepped = (0..400).filter(has_change).count();
        assert!(stepped <= 6, "{stepped} of 400 series of {runs} runs");
    }
}

#[test]
fn flips_are_told_from_steps() {
    assert_eq!(changes(&exact(&[(3, 5.0), (3, 6.0)])), [3]);
    assert_eq!(changes(&exact(&[(6, 5.0), (6, 6.0), (6, 5.0)])), [6, 12]);

    let flipping = [(4, 5.0), (1, 6.0), (5, 5.0)];
    let ending_in = |last: f64| exact(&[&flipping[..], &[(2, last)]].concat());
    assert_eq!(changes(&ending_in(6.0)), NONE);
    assert_eq!(changes(&ending_in(9.0)), [10]);
}

#[test]
fn the_unit_changes_nothing_even_among_ties() {
    for seed in 0..100 {
        let mut values = coarse(seed, 8 + seed % 30);
        values.extend(coarse(seed + 100, 2 + seed % 7));

        for unit in [1e-3, 1e6, 1.0 / 1024.0] {
            let converted: Vec<f64> = values.iter().map(|value| value * unit).collect();
            assert_eq!(changes(&converted), changes(&values), "{values:?}");
        }
    }
}

#[test]
fn values_that_differ_by_rounding_are_ties() {
    let values = exact(&[(4, 0.5), (1, 0.6), (5, 0.5), (2, 0.2 + 0.4)]);
    assert_eq!(changes(&values), NONE);
}

#[test]
fn the_shortest_series_have_no_changes() {
    for runs in 0..6 {
        assert_eq!(changes(&[1.0, 1.0, 1.0, 9.0, 9.0][..runs]), NONE);
    }
}

#[test]
fn a_long_series_keeps_every_step_in_its_place() {
    let stairs: Vec<_> = (0..500).map(|stair| (10, 1.05f64.powi(stair))).collect();
    let every_tenth: Vec<usize> = (10..5000).step_by(10).collect();
    assert_eq!(changes(&exact(&stairs)), every_tenth);

    let short_level = exact(&[(9990, 10.0), (12, 15.0), (9998, 10.0)]);
    assert_eq!(changes(&short_level), [9990, 10_002]);

    let one_step = series(1, 0.01, &[(7777, 10.0), (3000, 11.0)]);
    assert_eq!(changes(&one_step), [7777]);
}

#[test]
fn a_long_cycle_is_no_change() {
    let alternating: Vec<f64> = (0..8000).map(|run| [10.0, 12.0][run % 2]).collect();
    assert_eq!(changes(&alternating), NONE);
}

#[test]
fn a_slow_rise_takes_time_in_proportion() {
    let fastest = |runs: usize| -> Duration {
        let rise: Vec<f64> = (0..runs)
            .map(|run| 0.1 * run as f64 / runs as f64)
            .collect();
        let time = |_| {
            let start = Instant::now();
            assert!(!change_points(&rise, LEAST_STEP).is_empty());
            start.elapsed()
        };
        (0..3).map(time).min().unwrap()
    };

    // In proportion is 10 times, and quadratic 100. The room between is for a busy machine.
    assert!(fastest(20_000) < 40 * fastest(2000));
}
