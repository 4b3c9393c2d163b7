//! Sides that come mixed with other runs.

use serde_json::Value;

use super::support::*;
use crate::verdict::Verdict::*;

fn five_of(commit: &str, first: usize, factor: f64) -> Vec<Value> {
    with(records(first, &steady_times(factor)), "head_sha", commit)
}

#[test]
fn a_store_as_the_base_ends_before_the_heads_commit() {
    let store = [
        five_of("aaaaaaa", 1, 1.0),
        five_of("bbbbbbb", 6, 1.5),
        five_of("ccccccc", 11, 1.5),
    ]
    .concat();
    assert_eq!(
        Case::ab(&store, &five_of("bbbbbbb", 20, 1.5))
            .first()
            .verdict,
        Regressed
    );
}

#[test]
fn a_store_as_the_head_is_its_branchs_last_night() {
    let main = with(
        records(1, &steady(&[(20, 10.0), (1, 20.0)])),
        "head_branch",
        "main",
    );
    let old_trial = ab_run(10, &[[10.0, 10.0]; 3]);
    let later_pull_request = with(records(30, &[10.0]), "head_branch", "feature");

    let store = [main, old_trial, later_pull_request].concat();
    assert_eq!(Case::nightly(&store, &store).first().verdict, Regressed);
}

#[test]
fn an_ab_run_is_not_mixed_with_one_of_another_base() {
    let run = |id, base: f64| {
        let mut all = ab_run(id, &STEADY.map(|value| [value * base, value]));
        all.iter_mut()
            .skip(1)
            .step_by(2)
            .for_each(|head| head["head_sha"] = "hhhhhhh".into());
        all
    };
    let both = [run(1, 1.0), run(2, 0.7)].concat();

    let judged = Case::ab(&both, &both).first();
    assert_eq!(
        (judged.verdict, judged.base_runs, judged.head_runs),
        (Regressed, 5, 5)
    );
}

#[test]
fn a_last_commit_with_repeats_counts_alone() {
    let base = [
        records(1, &[20.0]),
        with(records(2, &[10.0, 10.1]), "head_sha", "bbbbbbb"),
    ]
    .concat();
    let comparison = Case::ab(&base, &five_of("ccccccc", 9, 1.4)).compare();

    assert_eq!(comparison.series[0].verdict, Regressed);
    assert!(comparison.notes[0].contains("older commits"));
}

#[test]
fn nights_without_a_commit_count_since_their_last_change() {
    let base = with(
        records(1, &steady(&[(20, 20.0), (20, 10.0)])),
        "head_sha",
        "",
    );
    assert_eq!(
        Case::ab(&base, &five_of("ccccccc", 50, 1.4))
            .first()
            .verdict,
        Regressed
    );
}

#[test]
fn a_series_that_the_heads_last_commit_lost_is_missing() {
    let with_load = |runs: Vec<Value>| [with(runs.clone(), "metric.name", "load"), runs].concat();
    let head = [
        with_load(five_of("bbbbbbb", 6, 1.0)),
        five_of("ccccccc", 11, 1.0),
    ]
    .concat();

    let all = Case::ab(&with_load(five_of("aaaaaaa", 1, 1.0)), &head).judge();
    assert_eq!(verdicts(&all), ["load missing", "time unchanged"]);
}
