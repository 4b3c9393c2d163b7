//! The catalog's `exact`, `min`, `max` and `ignore`.

use serde_json::Value;

use super::support::*;
use crate::verdict::Judged;
use crate::verdict::Verdict::*;

fn run(first: usize, metric: &str, values: &[f64]) -> Vec<Value> {
    with(records(first, values), "metric.name", metric)
}

fn one_a_side(rules: &str, metric: &str, [base, head]: [f64; 2]) -> Judged {
    Case {
        rules,
        ..Case::ab(&run(1, metric, &[base]), &run(2, metric, &[head]))
    }
    .first()
}

#[test]
fn one_run_a_side_decides_an_exact_metric() {
    let within_one_percent = "metrics.size = { exact = true, tolerance = '1%' }";
    let verdict = |head| one_a_side(within_one_percent, "size", [1000.0, head]).verdict;
    assert_eq!(
        [1011.0, 1010.0, 989.0].map(verdict),
        [Regressed, Unchanged, Improved]
    );

    let verdict = |values| one_a_side("metrics.size.exact = true", "size(B)", values).verdict;
    assert_eq!(
        [[4e9, 4e9 + 1.0], [0.0, 1.0], [0.0, 0.0]].map(verdict),
        [Regressed, Regressed, Unchanged]
    );
}

#[test]
fn an_exact_metric_is_set_against_its_latest_value_and_shows_each_step() {
    let rules = "metrics.size.exact = true";
    let history = run(1, "size", &[5.0, 5.0, 7.0, 6.0]);

    let judged = Case {
        rules,
        ..Case::nightly(&history, &run(9, "size", &[6.0]))
    }
    .first();
    assert_eq!((judged.verdict, judged.base), (Unchanged, Some(6.0)));

    let steps: Vec<_> = trend(rules, &history)
        .changes
        .iter()
        .map(|change| change.verdict)
        .collect();
    assert_eq!(steps, [Regressed, Improved]);
}

#[test]
fn past_a_limit_is_regressed_whatever_the_base() {
    let rules = "metrics.accuracy.min = 0.75";
    let verdict = |values| one_a_side(rules, "accuracy", values).verdict;
    assert_eq!(
        [[0.76, 0.74], [0.5, 0.74], [0.76, 0.75]].map(verdict),
        [Regressed, Regressed, Inconclusive]
    );

    let head = run(1, "accuracy", &[0.7]);
    assert_eq!(
        Case {
            rules,
            ..Case::nightly(&[], &head)
        }
        .first()
        .verdict,
        Regressed
    );
    assert_eq!(trend(rules, &head).note, "Below its `min` of 0.75");
}

#[test]
fn a_limit_converts_or_says_that_it_cant() {
    let at_60_000 = |rules, metric| one_a_side(rules, metric, [6e4, 6e4]);

    assert_eq!(
        at_60_000("metrics.size.max = '50 MB'", "size_kb").verdict,
        Regressed
    );
    assert_eq!(
        at_60_000("metrics.'size_mb' = { max = 70, exact = true }", "size_kb").verdict,
        Unchanged
    );

    let unchecked = at_60_000("metrics.size = { max = '70 MB', exact = true }", "size");
    assert_eq!(unchecked.verdict, Inconclusive);
    assert!(unchecked.note.contains("can't be checked"));
}

#[test]
fn a_narrowed_rule_holds_for_its_series_alone() {
    let is_gated = |scope: &str| {
        let rules = format!("metrics.time = {{ max = 1, {scope} }}");
        let of_tiny = with(
            with(records(1, &[5.0]), "model.name", "tiny"),
            "model.backend",
            "plain",
        );
        Case {
            rules: &rules,
            ..Case::nightly(&[], &of_tiny)
        }
        .first()
        .verdict
            == Regressed
    };

    assert_eq!(
        ["model = 'tiny'", "config = 'plain'", "device = 'phone'"].map(is_gated),
        [true; 3]
    );
    assert_eq!(
        ["model = 'big/*'", "config = 'npu'", "device = 'box'"].map(is_gated),
        [false; 3]
    );
}

#[test]
fn an_ignored_metric_is_left_out_with_a_note() {
    let rules = "metrics.heat.ignore = true";
    let base = [records(1, &STEADY), run(1, "heat", &STEADY)].concat();

    let comparison = Case {
        rules,
        ..Case::ab(&base, &records(9, &STEADY))
    }
    .compare();
    assert_eq!(verdicts(&comparison.series), ["time unchanged"]);
    assert_eq!(
        comparison.notes[0],
        "Left out by the catalog's `ignore`: heat"
    );
    assert_eq!(history(rules, dataset(&base)).series.len(), 1);
}

#[test]
fn a_gate_that_holds_for_nothing_is_noted() {
    let rules = "metrics.'*_mb'.max = 50";
    let comparison = Case {
        rules,
        ..Case::nightly(&[], &run(1, "size_bytes", &[9e7]))
    }
    .compare();

    assert_eq!(
        comparison.notes,
        ["The catalog gates metrics that the head doesn't have: *_mb"]
    );
}

#[test]
fn the_callers_tolerance_loosens_no_exact_metric() {
    let catalog = crate::Catalog::parse("version = 1\nmetrics.size.exact = true").unwrap();
    let rules = crate::verdict::MetricRules {
        catalog: &catalog,
        tolerance: Some(0.2),
    };
    let tolerance = |metric| {
        rules
            .rule_for(&dataset(&run(1, metric, &[1.0])).series[0], &[])
            .tolerance
    };

    assert_eq!(["size", "time"].map(tolerance), [0.0, 0.2]);
}
