//! What a head is set against.

use serde_json::Value;

use super::support::*;
use crate::verdict::Verdict::*;
use crate::verdict::{Judged, check_branch};

fn nights(levels: &[(usize, f64)]) -> Vec<Value> {
    with(records(1, &steady(levels)), "head_branch", "main")
}

/// Two nights of a history, counted from 1, with all of it as the history.
fn between(history: &[Value], base: usize, head: usize) -> Judged {
    Case {
        history,
        ..Case::ab(&history[base - 1..base], &history[head - 1..head])
    }
    .first()
}

/// The history's last night against the others.
fn tonight(history: &[Value]) -> Judged {
    Case::nightly(history, &history[history.len() - 1..]).first()
}

#[test]
fn the_report_names_the_runs_of_the_baseline() {
    let history = nights(&[(20, 5.0), (21, 10.0)]);

    assert_eq!(
        tonight(&history).baseline,
        "20 earlier runs (0000021 to 0000040) since the last change"
    );
    assert_eq!(
        between(&history, 10, 41).baseline,
        "1 base run (0000010) and 9 earlier runs (0000001 to 0000009)"
    );
}

#[test]
fn the_base_is_the_commit_that_was_named() {
    let history = nights(&[(30, 10.0), (20, 13.0), (20, 10.0)]);
    let verdict = |base, head| between(&history, base, head).verdict;

    assert_eq!([verdict(10, 50), verdict(30, 31)], [Regressed; 2]);
    assert_eq!(
        [verdict(31, 50), verdict(31, 32), verdict(10, 70)],
        [Unchanged; 3]
    );
    assert_eq!([verdict(31, 70), verdict(50, 51)], [Improved; 2]);
}

#[test]
fn a_base_that_was_one_bad_night_makes_no_improvement() {
    let history = nights(&[(30, 10.0), (1, 20.0), (1, 10.0)]);
    assert_eq!(between(&history, 31, 32).verdict, Inconclusive);
}

#[test]
fn a_regression_stays_red_for_three_nights() {
    let verdicts = [1, 2, 3, 4].map(|slow| tonight(&nights(&[(30, 10.0), (slow, 15.0)])).verdict);
    assert_eq!(verdicts, [Regressed, Regressed, Regressed, Unchanged]);
}

#[test]
fn a_rerun_stays_red() {
    let first = nights(&[(30, 10.0), (1, 15.0)]);
    let attempt = with(first[30..].to_vec(), "run_attempt", 2);
    let dispatched = with(records(32, &[15.0; 6]), "head_sha", "0000031");

    assert_eq!(tonight(&[&first[..], &attempt].concat()).verdict, Regressed);
    assert_eq!(
        tonight(&[first, with(dispatched, "head_branch", "main")].concat()).verdict,
        Regressed
    );
}

#[test]
fn an_old_outlier_neither_hides_a_change_nor_proves_one() {
    let after_outlier = |last: &[(usize, f64)]| {
        tonight(&nights(
            &[&[(3, 10.0), (1, 22.0), (26, 10.0)], last].concat(),
        ))
    };

    assert_eq!(after_outlier(&[(1, 10.0)]).verdict, Unchanged);
    assert!(after_outlier(&[(1, 13.0)]).p_value > Some(0.03));
    assert!(after_outlier(&[(2, 13.0)]).p_value < Some(0.002));
}

#[test]
fn a_new_baseline_keeps_the_noise() {
    let history = nights(&[(30, 10.0), (1, 13.0), (1, 16.0)]);
    let rules = "baselines = [{ commit = '0000031' }]";

    let judged = Case {
        rules,
        ..Case::nightly(&history, &history[31..])
    }
    .first();
    assert_eq!((judged.verdict, judged.history_runs), (Regressed, 1));
}

#[test]
fn the_history_is_of_the_heads_branch() {
    let release = with(
        records(41, &steady(&[(11, 20.0)])),
        "head_branch",
        "release",
    );
    let history = [nights(&[(30, 10.0)]), release].concat();
    assert_eq!(tonight(&history).verdict, Unchanged);

    let first_of_feature = with(records(60, &[20.0]), "head_branch", "feature");
    assert_eq!(
        tonight(&[history.clone(), first_of_feature].concat()).verdict,
        Regressed
    );

    let refusal = check_branch(&dataset(&history), "master").unwrap_err();
    assert!(refusal.to_string().contains("main, release"));
}

#[test]
fn ab_runs_are_no_part_of_a_history() {
    let trial = with(ab_run(20, &[[15.0, 15.0]; 10]), "head_branch", "main");
    let history = [nights(&[(15, 10.0)]), trial].concat();

    assert_eq!(
        Case::nightly(&history, &records(21, &[15.0]))
            .first()
            .verdict,
        Regressed
    );
    assert_eq!(trend("", &history).runs, 15);
}

#[test]
fn commits_and_sides_are_never_pooled() {
    let of_commit =
        |first, factor, commit| with(records(first, &steady_times(factor)), "head_sha", commit);
    let both = [of_commit(1, 1.0, "aaaaaaa"), of_commit(6, 1.15, "bbbbbbb")].concat();
    assert_eq!(Case::ab(&both, &both).first().verdict, Regressed);
    assert_eq!(
        Case::ab(&both, &of_commit(11, 1.15, "ccccccc"))
            .first()
            .verdict,
        Unchanged
    );

    let marked = |first, factor, side| {
        with(
            of_commit(first, factor, "aaaaaaa"),
            "benchmark.extra_info.side",
            side,
        )
    };
    let both = [marked(1, 1.0, "Base"), marked(6, 1.15, "HEAD")].concat();
    assert_eq!(Case::ab(&both, &both).first().verdict, Regressed);
}

#[test]
fn of_several_ab_runs_the_latest_is_judged() {
    let rounds = |base, head| STEADY.map(|value| [value * base, value * head]);
    let both = [ab_run(1, &rounds(5.0, 2.0)), ab_run(2, &rounds(1.0, 1.2))].concat();

    let judged = Case::ab(&both, &both).first();
    assert_eq!(
        (judged.verdict, judged.base_runs, judged.head_runs),
        (Regressed, 5, 5)
    );
}

#[test]
fn a_store_as_the_base_counts_since_its_last_change_and_without_the_head() {
    let store = nights(&[(20, 5.0), (20, 10.0), (1, 12.0)]);

    let judged = Case {
        history: &store,
        ..Case::ab(&store, &store[40..])
    }
    .first();
    assert_eq!((judged.verdict, judged.base_runs), (Regressed, 20));
}

#[test]
fn only_a_series_that_runs_with_the_head_is_missing() {
    let of = |metric: &str, first| with(records(first, &[1.0; 10]), "metric.name", metric);
    let retired = with(records(1, &[1.0; 5]), "metric.name", "retired");
    let history = [
        of("time", 1),
        of("memory", 1),
        retired,
        of("other_workflow", 11),
    ]
    .concat();

    let all = Case::nightly(&history, &records(30, &[1.0])).judge();
    assert_eq!(verdicts(&all), ["memory missing", "time unchanged"]);
}

#[test]
fn extra_runs_silence_nothing() {
    let others = |runs| with(runs, "model.name", "z");
    let same_day = others(with(records(21, &[1.0; 6]), "timestamp", 20 * 86_400 + 60));

    for extra in [others(ab_run(21, &[[1.0, 1.0]; 5])), same_day] {
        assert_eq!(
            trend("", &[nights(&[(20, 10.0)]), extra].concat()).silent,
            None
        );
    }
}

#[test]
fn repeats_dont_shorten_a_regressions_three_nights() {
    let job = |id: u64| {
        with(
            nights(&[(10, 10.0), (3, 20.0 + id as f64 / 10.0)]),
            "job_id",
            id,
        )
    };
    let history = [job(1), job(2), job(3)].concat();

    assert_eq!(tonight(&history).verdict, Regressed);
}

#[test]
fn a_short_hash_is_its_commit() {
    let reruns = with(
        records(31, &steady(&[(4, 15.0)])),
        "head_sha",
        "abcdef0123456789",
    );
    let history = [records(1, &steady(&[(30, 10.0)])), reruns].concat();
    let head = with(records(40, &[15.0]), "head_sha", "abcdef0");

    assert_eq!(Case::nightly(&history, &head).first().verdict, Regressed);
}

#[test]
fn a_head_of_many_commits_is_judged_by_its_latest() {
    let store = nights(&[(30, 10.0), (1, 20.0)]);
    assert_eq!(
        Case::ab(&store[..10], &store[10..]).first().verdict,
        Regressed
    );
    assert_eq!(Case::nightly(&store, &store).first().verdict, Regressed);

    let rules = "metrics.time.max = 15";
    assert_eq!(
        Case {
            rules,
            ..Case::ab(&store[..10], &store[27..])
        }
        .first()
        .verdict,
        Regressed
    );

    let stopped = with(nights(&[(20, 10.0)]), "metric.name", "memory");
    let all = Case::ab(&stopped[..10], &[&store[10..], &stopped[10..]].concat()).judge();
    assert_eq!(verdicts(&all), ["memory missing", "time new"]);
}

#[test]
fn a_head_that_gives_up_the_last_runs_gain_gets_a_note() {
    let note = |ending: &[f64]| {
        let values = [&steady(&[(12, 10.0)]), ending].concat();
        tonight(&records(1, &values)).note
    };

    assert!(note(&[5.0, 7.0]).contains("alone (0000013) it is worse, at +40.0%"));
    assert!(note(&[5.0, 10.0]).contains("it is worse, at +100.0%"));
    for ending in [[5.0, 5.1], [5.0, 4.0], [9.8, 14.0], [20.0, 30.0]] {
        assert!(!note(&ending).contains("last run alone"), "{ending:?}");
    }
}
