use serde_json::{Value, json};

use super::*;
use crate::catalog::Catalog;
use crate::plan::{Plan, Request, Schedule, Severity};
use crate::store::tests::{dataset, records, with};
use crate::store::{Dataset, DatasetBuilder, Provenance};

const CATALOG: &str = r#"
version = 1
families = [{ models = ["m", "other"] }]
configs = { c = {}, d = {} }
devices.phone.pools = ["farm"]
devices.box.pools = [["self-hosted", "gpu"]]

[matrix]
model = "{model}"
timeout = "{timeout_minutes}"
budget = "{budget_minutes}m of {config}"
"#;
const ONE_CELL: [(&str, &str); 3] = [("models", "m"), ("configs", "c"), ("devices", "phone")];

fn catalog(more: &str) -> Catalog {
    Catalog::parse(&format!("{CATALOG}\n{more}")).unwrap()
}

fn plan(catalog: &Catalog, flags: &[(&str, &str)]) -> Plan {
    let mut request = Request::default();
    for (key, value) in flags {
        request.add(key, value).unwrap();
    }
    Plan::draft(catalog, &request)
}

/// Nightly runs of `m`, `c` and `phone` that took so many seconds, each with two steady metrics.
fn nights(seconds: &[f64]) -> Vec<Value> {
    let night = |(run, seconds): (usize, &f64)| {
        let path = "benchmark.extra_info.run_seconds";
        let time = with(records(run, &[1.0]), path, seconds.to_string());
        [with(time.clone(), "metric.name", "memory"), time].concat()
    };
    (1..).zip(seconds).flat_map(night).collect()
}

/// One workflow run with both sides of each round.
fn ab_run(id: usize, rounds: usize, seconds: f64) -> Vec<Value> {
    let mut all = Vec::new();
    for round in 1..=rounds {
        for side in ["base", "head"] {
            let info = json!({ "side": side, "repeat": round, "run_seconds": seconds });
            all.extend(with(records(id, &[1.0]), "benchmark.extra_info", info));
        }
    }
    all
}

fn on(records: Vec<Value>, device: &str) -> Vec<Value> {
    with(records, "runners", json!([{ "name": device }]))
}

fn cost(more: &str, schedule: Schedule, history: &[Value]) -> CellCost {
    let catalog = catalog(more);
    let cell = &plan(&catalog, &ONE_CELL).cells[0];

    let mut estimate = Estimate::of(&catalog, [(cell, schedule)], &dataset(history));
    estimate.cells.remove(0)
}

fn charged(more: &str, flags: &[(&str, &str)], history: Option<&[Value]>) -> Plan {
    let catalog = catalog(more);
    let mut plan = plan(&catalog, flags);

    charge(&mut plan, &catalog, history.map(dataset).as_ref());
    plan
}

#[test]
fn a_run_takes_the_median_of_recent_nights_and_at_worst_their_slowest() {
    let history = nights(&[900.0, 900.0, 900.0, 60.0, 50.0, 200.0, 70.0, 55.0]);

    let cost = cost("", Schedule::Once, &history);

    assert_eq!(
        (cost.seconds, cost.worst_seconds),
        (Some(60.0), Some(200.0))
    );
}

#[test]
fn the_many_runs_of_one_ab_run_count_as_one_night() {
    let history = [nights(&[60.0; 4]), ab_run(9, 20, 300.0)].concat();

    assert_eq!(cost("", Schedule::Once, &history).seconds, Some(60.0));
}

#[test]
fn each_job_warms_up_each_side_that_it_holds() {
    let runs = |schedule| cost("[commands]\nwarmup = 2", schedule, &nights(&[10.0])).runs;

    let schedules = [Schedule::Once, Schedule::Rounds(5), Schedule::JobPerRun(5)];
    assert_eq!(schedules.map(runs), [3, 14, 30]);
}

#[test]
fn rounds_until_sure_follow_earlier_runs_or_else_the_noise() {
    let rounds = |more, history: &[Value]| cost(more, Schedule::UntilSure, history).runs / 2;
    // Each step is 10%, so the noise is 10% too, and 2 × (2.8 × 0.0999 / 0.0953)² is 17.2.
    let noisy = records(1, &[100.0, 110.0, 100.0, 110.0, 100.0, 110.0]);
    let with_ab_run = |rounds| [noisy.clone(), ab_run(9, rounds, 1.0)].concat();

    assert_eq!(rounds("", &[]), 20);
    assert_eq!(rounds("", &nights(&[10.0; 6])), 5);
    assert_eq!(rounds("", &noisy), 18);
    assert_eq!(rounds("", &with_ab_run(12)), 12);
    assert_eq!(rounds("", &with_ab_run(2)), 18);
    assert_eq!(rounds("[metrics.time]\ntolerance = '1%'", &noisy), 40);
    assert_eq!(rounds("[metrics.time]\ntolerance = '50%'", &noisy), 5);
    assert_eq!(rounds("[commands]\nmax_repeat = 3", &noisy), 3);

    let cost = cost("", Schedule::UntilSure, &nights(&[10.0; 6]));
    assert_eq!(
        (cost.seconds, cost.worst_seconds),
        (Some(100.0), Some(800.0))
    );
}

#[test]
fn only_a_cells_own_runs_in_a_pool_are_its_history() {
    let id = plan(&catalog(""), &ONE_CELL).cells[0].id.clone();
    let with_id = |records, id: &str| with(records, "benchmark.extra_info.cell_id", id);
    let found = |history: Vec<Value>| {
        let cost = cost("", Schedule::Once, &history);
        (cost.basis, cost.seconds)
    };
    let minute = || nights(&[60.0]);

    let renamed = with_id(on(minute(), "Pixel 8"), id.as_str());
    assert_eq!(found(renamed.clone()), (Basis::History, Some(60.0)));
    assert_eq!(found(with(renamed, "model.name", "M v2")).1, Some(60.0));

    let laptop = with_id(on(minute(), "phone (on laptop)"), id.as_str());
    assert_eq!(found(laptop), (Basis::Unknown, None));
    assert_eq!(found(records(1, &[1.0])), (Basis::Unknown, None));
    assert_eq!(found(with(minute(), "model.name", "other")).1, None);
    for nonsense in ["soon", "-1", "NaN", "1767312000"] {
        let history = with(minute(), "benchmark.extra_info.run_seconds", nonsense);
        assert_eq!(found(history).1, None, "{nonsense}");
    }

    let other_device = on(nights(&[5.0]), "box");
    let other_config = with(minute(), "model.backend", "d");
    assert_eq!(found(other_device.clone()), (Basis::Kin, Some(5.0)));
    assert_eq!(found([other_device, other_config].concat()).1, Some(60.0));
}

#[test]
fn seconds_make_no_series_and_no_details_and_a_bundle_keeps_them() {
    let history = dataset(&nights(&[60.5, 61.0, 62.25]));

    let mut builder = DatasetBuilder::default();
    let bundle = history.bundle();
    builder
        .read(bundle.as_bytes(), &Provenance::default())
        .unwrap();

    let lengths = history.series.iter().map(|series| series.points.len());
    assert_eq!(lengths.collect::<Vec<_>>(), [3, 3]);
    assert_eq!(history.timings[0].values(), [60.5, 61.0, 62.25]);
    assert_eq!(bundle.matches("\"unit\"").count(), 1);
    assert_eq!(builder.finish(), history);
    assert!(!Dataset::default().bundle().contains("timings"));
}

#[test]
fn the_budget_refuses_warns_or_keeps_quiet() {
    let history = nights(&[600.0, 600.0, 1500.0]);
    let said = |budget: &str, extra: (&str, &str), history| {
        let flags = [&ONE_CELL[..], &[extra]].concat();
        let plan = charged(&format!("[budget]\nrequest = '{budget}'"), &flags, history);
        plan.notes.first().map(|note| note.severity)
    };
    let plain = ("options", "");
    let known = Some(history.as_slice());

    assert_eq!(said("25m", plain, known), None);
    assert_eq!(said("10m", plain, known), Some(Severity::Note));
    assert_eq!(said("9m", plain, known), Some(Severity::Error));
    assert_eq!(
        said("1h", ("against", "main"), known),
        Some(Severity::Error)
    );
    assert_eq!(
        said("9m", ("models", "other"), known),
        Some(Severity::Error)
    );

    let warning = Some(Severity::Warning);
    assert_eq!(said("9m", ("options", "over-budget"), known), warning);
    assert_eq!(said("1h", ("models", "other"), known), warning);
    assert_eq!(said("1h", plain, None), warning);
    assert_eq!(said("1h", plain, Some(&[])), warning);
}

#[test]
fn a_job_gets_time_for_its_worst_case_within_the_limit_of_its_runner() {
    let limits = |more, device, history: Option<&[Value]>| {
        let flags = [("models", "m"), ("configs", "c"), ("devices", device)];
        let row = &charged(more, &flags, history).cells[0].row;
        format!("{} {}", row["timeout"], row["budget"].as_str().unwrap())
    };
    let long = "[commands]\ntimeout = '30h'";
    let timed = nights(&[60.0, 120.0]);

    assert_eq!(limits("", "phone", None), "75 65m of c");
    assert_eq!(limits("", "phone", Some(&timed)), "31 11m of c");
    assert_eq!(limits("", "box", Some(&timed)), "75 65m of c");
    assert_eq!(
        limits("[commands]\ntimeout = '5m'", "phone", Some(&timed)),
        "20 10m of c"
    );
    assert_eq!(
        limits("[commands]\nwarmup = 9", "phone", None),
        "360 290m of c"
    );
    assert_eq!(limits(long, "phone", None), "360 180m of c");
    assert_eq!(limits(long, "box", None), "1440 720m of c");
    assert_eq!(limits("[budget]\njob = '40m'", "box", None), "40 20m of c");

    let export = &charged("", &ONE_CELL, Some(&timed)).exports[0];
    assert_eq!(export.row["timeout"], 75);
}

#[test]
fn a_cell_that_will_outlast_its_job_is_warned_of() {
    let plan = charged("", &ONE_CELL, Some(&nights(&[7.0 * 3600.0])));

    let message = &plan.notes[0].message;
    assert_eq!(
        message,
        "One job is likely to be too short for m c on phone"
    );
}

#[test]
fn a_job_with_both_sides_gets_time_for_all_its_rounds() {
    let limits = |paired: bool, repeat, history: Option<&[Value]>| {
        let workflow = format!("[workflows.w]\nfile = 'w.yml'\npaired = {paired}");
        let flags = [&ONE_CELL[..], &[("against", "main"), ("repeat", repeat)]].concat();
        let row = &charged(&workflow, &flags, history).rows()[0];
        format!("{} {}", row["timeout"], row["budget"].as_str().unwrap())
    };
    let timed = nights(&[20.0]);

    assert_eq!(limits(true, "", Some(&timed)), "106 85m of c");
    assert_eq!(limits(true, "3", Some(&timed)), "32 11m of c");
    assert_eq!(limits(false, "3", Some(&timed)), "26 6m of c");
    assert_eq!(limits(true, "", None), "360 230m of c");
}
