//! Cells that have newly failed or gone silent.

use serde_json::{Value, json};

use super::support::{catalog_with, dataset, records, with};
use crate::verdict::lapses::lapses;
use crate::verdict::{MetricRules, alerts};

/// A model's record of each night: `.` is a result, `x` a failure, and a space nothing.
fn nights(model: &str, pattern: &str) -> Vec<Value> {
    let of_night = |(night, mark)| match mark {
        '.' => records(night, &[1.0]),
        'x' => with(records(night, &[0.0]), "metric.name", "FAILURE_REPORT"),
        _ => Vec::new(),
    };
    let all = (1..).zip(pattern.chars()).flat_map(of_night);
    with(all.collect(), "model.name", model)
}

fn found(parts: &[Vec<Value>]) -> Vec<String> {
    let all = lapses(&dataset(&parts.concat())).into_iter();
    all.map(|it| format!("{} {}", it.model, it.state.label()))
        .collect()
}

#[test]
fn only_the_first_bad_night_counts() {
    for (pattern, expected) in [
        ("....", vec![]),
        ("...x", vec!["m failed"]),
        ("   x", vec!["m failed"]),
        (".x.x", vec!["m failed"]),
        ("..xx", vec![]),
        ("... ", vec!["m silent"]),
        ("..  ", vec![]),
        ("..x ", vec![]),
    ] {
        let beside = nights("steady", "....");
        assert_eq!(
            found(&[beside, nights("m", pattern)]),
            expected,
            "{pattern:?}"
        );
    }
}

#[test]
fn a_metric_can_go_silent_while_its_cell_goes_on() {
    let memory = with(nights("m", ".. "), "metric.name", "memory");
    let all = lapses(&dataset(&[nights("m", "..."), memory].concat()));

    assert_eq!(all.len(), 1);
    assert_eq!(all[0].why, "It no longer gives memory");
}

#[test]
fn a_rerun_that_worked_ends_the_failure() {
    let rerun = with(nights("m", "  ."), "run_attempt", 2);
    assert!(found(&[nights("m", "..x"), rerun]).is_empty());
}

#[test]
fn workflows_that_take_turns_do_not_silence_each_other() {
    assert!(found(&[nights("a", ". . ."), nights("b", " . . ")]).is_empty());

    let lost = [
        nights("a", ". . ."),
        nights("b", " . . "),
        nights("c", ". .  "),
    ];
    assert_eq!(found(&lost), ["c silent"]);
}

#[test]
fn a_run_of_one_cell_between_two_nights_changes_nothing() {
    let cells = [("a", "...."), ("b", ".. ."), ("c", "xx x"), ("d", "..  ")];
    assert_eq!(
        found(&cells.map(|(model, pattern)| nights(model, pattern))),
        ["d silent"]
    );
}

#[test]
fn a_night_of_failures_alone_counts_beside_somebodys_own_results() {
    let by_hand = with(
        nights("m", "."),
        "runners",
        json!([{ "name": "phone (on laptop)" }]),
    );
    let history = dataset(&[by_hand, nights("m", " ..x")].concat());

    let alerts = alerts(history, MetricRules::of(&catalog_with("")), None);
    assert_eq!(alerts.lapses.len(), 1);
}
