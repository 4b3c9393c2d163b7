//! The order of runs.

use serde_json::{Value, json};

use super::support::*;
use crate::store::Dataset;

/// The first value at each new level.
fn steps(dataset: Dataset) -> Vec<f64> {
    let trend = history("", dataset).series.remove(0);
    trend
        .changes
        .iter()
        .map(|change| change.after.round())
        .collect()
}

fn rising() -> impl Iterator<Item = (usize, f64)> {
    (1..).zip(steady(&[(12, 10.0), (12, 20.0)]))
}

fn bare(value: f64) -> Value {
    json!({ "metric": { "name": "time", "benchmark_values": [value] } })
}

#[test]
fn a_files_own_date_outranks_its_name() {
    let file = |(day, time): (usize, f64)| {
        let row = json!({ "name": "BM", "real_time": time, "time_unit": "ns", "iterations": 1 });
        let context = json!({ "date": format!("2026-03-{day:02}T09:00:00+01:00") });
        (
            format!("{}.json", 100 - day),
            json!({ "context": context, "benchmarks": [row] }),
        )
    };

    assert_eq!(steps(read_files(rising().map(file))), [20.0]);
}

#[test]
fn numbers_in_names_count_as_numbers() {
    let file = |(number, value)| (format!("run{number}.json"), bare(value));
    assert_eq!(steps(read_files(rising().map(file))), [20.0]);
}

#[test]
fn commits_without_a_time_keep_their_position() {
    let record = |(number, value): (usize, f64)| {
        with(
            vec![bare(value)],
            "head_sha",
            format!("{:07}", 100 - number),
        )
    };
    let all: Vec<Value> = rising().flat_map(record).collect();

    assert_eq!(steps(dataset(&all)), [20.0]);
}

#[test]
fn an_old_commit_that_is_measured_again_keeps_its_place() {
    let again = with(records(30, &steady(&[(4, 10.0)])), "head_sha", "0000003");
    let all = [records(1, &steady(&[(12, 10.0), (12, 20.0)])), again].concat();

    assert_eq!(steps(dataset(&all)), [20.0]);
    assert!(trend("", &all).latest > 19.0);
}

#[test]
fn two_builds_in_one_file_are_two_runs() {
    let test = |build| json!({ "build_commit": build, "n_prompt": 8, "samples_ts": [5] });
    let dataset = read_files([("all.json".into(), json!([test("aaaaaaa"), test("bbbbbbb")]))]);

    assert_eq!(history("", dataset).series[0].runs, 2);
}
