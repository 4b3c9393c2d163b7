//! A/B runs: drift, ties and very few runs.

use serde_json::Value;

use super::support::*;
use crate::verdict::Judged;
use crate::verdict::Verdict::*;

/// The verdict on a series that is judged among 39 others, which stay as they are.
fn among_many(rounds: &[[f64; 2]]) -> Judged {
    let quiet = |model: usize| -> Vec<Value> {
        let values = noisy(model, &[(2 * rounds.len(), 10.0)]);
        with(
            ab_run(1, values.as_chunks().0),
            "model.name",
            model.to_string(),
        )
    };
    let all: Vec<Value> = (0..39).flat_map(quiet).chain(ab_run(1, rounds)).collect();

    let mut report = Case::ab(&all, &all).judge().into_iter();
    report.find(|judged| judged.key.model == "m").unwrap()
}

#[test]
fn drift_cancels_within_pairs() {
    let under_drift = |factor: f64| {
        let levels = [10.0, 11.0, 12.0, 13.5, 15.0].into_iter().zip(STEADY);
        among_many(
            &levels
                .map(|(level, wobble)| [level, level * factor * wobble / 10.0])
                .collect::<Vec<_>>(),
        )
    };

    assert_eq!(under_drift(1.12).verdict, Regressed);
    assert_eq!(under_drift(1.0).verdict, Unchanged);
    assert!(under_drift(1.0).baseline.ends_with("round by round"));
}

#[test]
fn one_tick_of_a_coarse_timer_is_no_alarm() {
    for unit in [1.0, 0.001, 15.625, 1_048_576.0] {
        let verdict = |base: f64, head: f64| among_many(&[[base * unit, head * unit]; 5]).verdict;

        assert_eq!(verdict(3.0, 4.0), Inconclusive);
        assert!(
            among_many(&[[3.0 * unit, 4.0 * unit]; 5])
                .note
                .contains("`exact`")
        );
        assert_eq!([verdict(3.0, 5.0), verdict(1.0, 2.0)], [Regressed; 2]);
    }
}

#[test]
fn a_huge_gap_shows_with_two_runs_a_side() {
    assert_eq!(among_many(&[[10.0, 20.0], [11.0, 23.0]]).verdict, Regressed);
    assert_eq!(
        among_many(&[[10.0, 11.0], [10.5, 25.0]]).verdict,
        Inconclusive
    );
    assert_eq!(ab(&[10.0, 14.0], &[100.0, 190.0]).verdict, Regressed);
}
