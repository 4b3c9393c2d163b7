//! The stopping rule keeps its error rates, though it looks after every round.
//!
//! These runs are few, so that they are quick: they would show a rule that ignores its many looks,
//! and benches/measuring.py has the exact figures.

use super::fake::*;
use crate::verdict::Verdict;

const TRIES: u64 = 60;

/// How many tries ended in one of these verdicts, where the head is `factor` times the base.
fn ending_in(wanted: &[Verdict], factor: f64, noise: fn(u64, usize) -> f64) -> usize {
    let catalog = catalog("");
    let ends_so = |&seed: &u64| {
        let mut fake = Fake::new(|call| {
            let level = if call.is_head() { factor } else { 1.0 };
            latency(level * noise(seed, call.number).exp())
        });

        let measured = run(&order(&catalog, "models=a&against=main", seed), &mut fake);
        wanted.contains(&measured.comparison.series[0].verdict)
    };
    (1..=TRIES).filter(ends_so).count()
}

/// Of 20%, and now and then a run takes several times as long.
fn skewed(seed: u64, number: usize) -> f64 {
    -0.2 * uniform(seed, number).ln()
}

#[test]
fn unchanged_cells_seldom_raise_an_alarm() {
    assert!(ending_in(&[Verdict::Regressed, Verdict::Improved], 1.0, skewed) <= 2);
}

#[test]
fn a_change_past_the_tolerance_is_found_and_not_cleared() {
    let calm = |seed, number| 0.08 * normal(seed, number);
    assert!(ending_in(&[Verdict::Regressed], 1.15, calm) >= TRIES as usize - 1);
}
