use proptest::prelude::*;
use serde_json::Value;

use super::support::*;
use crate::testing::seeded;
use crate::verdict::changes::change_points;
use crate::verdict::{Judged, Verdict};

#[test]
fn flat_series_seldom_get_a_change_point() {
    let has_change = |&seed: &usize| !change_points(&noisy(seed, &[(120, 1.0)]), 0.025).is_empty();

    let stepped = (0..200).filter(has_change).count();
    assert!(stepped <= 6, "{stepped} of 200 series");
}

#[test]
fn quiet_reports_seldom_raise_an_alarm() {
    let side = |seed: usize, first_run: usize| -> Vec<Value> {
        let series = |model: usize| {
            let values = noisy(seed * 20 + model, &[(5, 1.0)]);
            with(records(first_run, &values), "model.name", model.to_string())
        };
        (0..20).flat_map(series).collect()
    };
    let is_alarm =
        |judged: &Judged| matches!(judged.verdict, Verdict::Regressed | Verdict::Improved);
    let has_alarm = |&seed: &usize| {
        let report = Case::ab(&side(seed, 1), &side(seed + 99, 9)).judge();
        report.iter().any(is_alarm)
    };

    let alarmed = (0..40).filter(has_alarm).count();
    assert!(alarmed <= 4, "{alarmed} of 40 reports");
}

/// Sixty values, with a step of any size in the middle.
fn stepping() -> impl Strategy<Value = Vec<f64>> {
    (0..1000usize, 0.8..1.3f64).prop_map(|(seed, step)| noisy(seed, &[(30, 1.0), (30, step)]))
}

fn any_order() -> impl Strategy<Value = Vec<usize>> {
    Just((0..60).collect()).prop_shuffle()
}

fn change_commits(values: &[f64]) -> Vec<String> {
    let changes = trend("", &records(1, values)).changes;
    changes.into_iter().map(|change| change.commit).collect()
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn order_and_repeated_records_change_nothing(values in stepping(), order in any_order()) {
        let all = records(1, &values);
        let with_repeats = order.iter().chain(&order[..9]);
        let shuffled: Vec<_> = with_repeats.map(|&index| all[index].clone()).collect();

        prop_assert_eq!(dataset(&shuffled), dataset(&all));
    }

    #[test]
    fn bundling_changes_nothing(values in stepping()) {
        let original = dataset(&records(1, &values));
        let bundle: Vec<Value> = serde_json::from_str(&original.bundle()).unwrap();

        prop_assert_eq!(dataset(&bundle), original);
    }

    #[test]
    fn the_unit_moves_no_change_point(values in stepping()) {
        let milli: Vec<f64> = values.iter().map(|value| value * 1000.0).collect();

        prop_assert_eq!(change_commits(&values), change_commits(&milli));
    }
}
