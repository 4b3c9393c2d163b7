use serde_json::json;

use super::support::*;
use crate::verdict::Verdict::{self, *};
use crate::verdict::decide::{Move, standing_out};

#[test]
fn verdicts_follow_the_evidence() {
    let verdicts = [1.2, 0.8, 1.001].map(|factor| ab(&STEADY, &steady_times(factor)).verdict);
    assert_eq!(verdicts, [Regressed, Improved, Unchanged]);

    let change = ab(&STEADY, &steady_times(1.2)).change.unwrap();
    assert!((change - 0.2).abs() < 1e-9);

    let open = ab(&[8.0, 12.0, 10.0], &[9.0, 13.0, 11.5]);
    assert_eq!(open.verdict, Inconclusive);
    assert!(open.more_runs > Some(20), "{open:?}");
}

#[test]
fn one_hot_phone_hides_nothing() {
    let base = [10.0, 10.1, 9.9, 10.0, 25.0];
    assert_eq!(ab(&base, &steady_times(1.3)).verdict, Regressed);
}

#[test]
fn constants_zeros_negatives_and_single_runs_make_sense() {
    let outcome = |base: &[f64], head: &[f64]| {
        let judged = ab(base, head);
        let rounded = judged.change.map(|change| (change * 1e6).round() / 1e6);
        (judged.verdict, rounded)
    };

    assert_eq!(outcome(&[5.0; 3], &[5.0; 3]), (Unchanged, Some(0.0)));
    assert_eq!(outcome(&[5.0; 3], &[10.0; 3]), (Regressed, Some(1.0)));
    assert_eq!(outcome(&[0.0; 3], &[0.0; 3]), (Unchanged, Some(0.0)));
    assert_eq!(outcome(&[0.0; 3], &[2.0; 3]), (Regressed, None));
    assert_eq!(outcome(&[-4.0; 3], &[-8.0; 3]), (Improved, Some(-1.0)));

    assert_eq!(outcome(&[5.0], &[10.0]), (Inconclusive, Some(1.0)));
    assert!(
        ab(&[5.0], &[10.0])
            .note
            .contains("no way to know the noise")
    );
}

#[test]
fn samples_of_one_run_are_one_piece_of_evidence() {
    let one_run = |run, factor| {
        with(
            records(run, &[0.0]),
            "metric.benchmark_values",
            steady_times(factor),
        )
    };

    let judged = Case::ab(&one_run(1, 1.0), &one_run(2, 1.5)).first();
    assert_eq!(judged.verdict, Inconclusive);
}

#[test]
fn direction_and_tolerance_come_from_the_metric_and_the_catalog() {
    let a_tenth_more = |metric: &str, rules| -> Verdict {
        let base = with(records(1, &STEADY), "metric.name", metric);
        let head = with(records(9, &steady_times(1.1)), "metric.name", metric);
        Case {
            rules,
            ..Case::ab(&base, &head)
        }
        .first()
        .verdict
    };

    assert_eq!(a_tenth_more("token_per_sec", ""), Improved);
    assert_eq!(a_tenth_more("throughput(tokens/sec)", ""), Improved);
    assert_eq!(
        a_tenth_more("score", "metrics.score.better = 'higher'"),
        Improved
    );
    assert_eq!(a_tenth_more("score", ""), Regressed);
    assert_eq!(
        a_tenth_more("score", "metrics.'*'.tolerance = '50%'"),
        Unchanged
    );
}

#[test]
fn one_run_is_judged_by_the_history_since_its_last_change() {
    let history = records(1, &noisy(1, &[(30, 20.0), (30, 10.0)]));
    let one_a_side = |base: f64, head: f64| {
        let base = records(70, &[base]);
        let head = records(71, &[head]);
        Case {
            history: &history,
            ..Case::ab(&base, &head)
        }
        .first()
    };

    assert_eq!(one_a_side(10.2, 14.0).verdict, Regressed);
    assert_eq!(one_a_side(10.2, 14.0).history_runs, 30);
    assert_eq!(one_a_side(10.2, 10.2).verdict, Unchanged);
    assert_ne!(
        one_a_side(15.0, 15.1).verdict,
        Regressed,
        "the base had moved already"
    );

    let head = records(71, &[14.0]);
    let with_head = [history.clone(), head.clone()].concat();
    let judged = Case::nightly(&with_head, &head).first();
    assert_eq!(
        judged.history_runs, 30,
        "the head is no part of its own baseline"
    );
}

#[test]
fn a_failure_is_no_fall_to_zero() {
    let failure = with(records(9, &[0.0]), "metric.name", "FAILURE_REPORT");
    let failure = with(
        failure,
        "runners",
        json!([{ "name": "phone", "type": "Android" }]),
    );

    let all = Case::ab(&records(1, &STEADY), &failure).judge();
    let outcomes: Vec<_> = all
        .iter()
        .map(|judged| (judged.verdict, judged.change))
        .collect();
    assert_eq!(outcomes, [(Failed, None)]);
}

#[test]
fn another_os_pool_or_baseline_makes_a_new_series() {
    let base = records(1, &STEADY);
    let head = records(9, &STEADY);

    for (device, os, why) in [
        ("phone", "Android 15", "each OS version"),
        ("phone (private)", "Android 14", "private and public"),
    ] {
        let head = with(
            head.clone(),
            "runners",
            json!([{ "name": device, "type": os }]),
        );
        let judged = Case::ab(&base, &head).judge();

        assert_eq!([judged[0].verdict, judged[1].verdict], [Missing, New]);
        assert!(judged[1].note.contains(why));
    }

    let rules = "baselines = [{ commit = '0000009' }]";
    assert_eq!(
        Case {
            rules,
            ..Case::ab(&base, &head)
        }
        .first()
        .verdict,
        New
    );
}

#[test]
fn a_weak_move_counts_less_where_the_whole_report_leans_its_way() {
    let first_two_among = |other_steps: [f64; 2]| {
        let mut moves = vec![Move { p: 1e-6, step: 1.0 }, Move { p: 0.01, step: 1.0 }];
        moves.extend(other_steps.map(|step| Move { p: 0.5, step }).repeat(9));
        standing_out(&moves)[..2].to_vec()
    };

    assert_eq!(first_two_among([1.0, -1.0]), [true, true]);
    assert_eq!(first_two_among([1.0, 1.0]), [true, false]);
}
