//! Google Benchmark's JSON. Repetitions are samples; mean, median, deviation and complexity are not.

use serde_json::Value;

use crate::error::{Error, Result};
use crate::order::grouped;
use crate::record::FailureKind;
use crate::record::string;
use crate::record::{Record, direction, number};
use crate::text::members;

const NAME: &str = "Google Benchmark";

/// Numbers that describe a run. Every other number is a time or a counter.
const NOT_METRICS: [&str; 6] = [
    "family_index",
    "per_family_instance_index",
    "repetitions",
    "repetition_index",
    "threads",
    "iterations",
];

pub fn fits(object: &Value) -> bool {
    object["benchmarks"].is_array()
        && (object["context"].is_object() || object["benchmarks"][0].get("real_time").is_some())
}

pub fn read(object: &Value) -> Result<Vec<Record>> {
    let all = object["benchmarks"]
        .as_array()
        .map(Vec::as_slice)
        .unwrap_or_default();
    // Versions before 1.5 have no `run_type`, and tell an aggregate by its name alone.
    let is_aggregate = |run: &Value| match run["run_type"].as_str() {
        Some(kind) => kind == "aggregate",
        None => ["_mean", "_median", "_stddev", "_cv", "_BigO", "_RMS"]
            .iter()
            .any(|end| string(&run["name"]).ends_with(end)),
    };
    if !all.is_empty() && all.iter().all(is_aggregate) {
        return Err(Error::new(
            "the file holds only aggregates, and no samples",
            "Run without --benchmark_report_aggregates_only.",
        ));
    }
    let mut records = Vec::new();
    for run in all.iter().filter(|run| !is_aggregate(run)) {
        let test = string(run.get("run_name").unwrap_or(&run["name"]));
        if run["error_occurred"] == true || run["skipped"] == true {
            let cause = format!(
                "{test}: {}{}",
                string(&run["error_message"]),
                string(&run["skip_message"])
            );
            let mut failure = Record::failure(NAME, FailureKind::Device, &cause);
            failure.0["model"]["name"] = test.into();
            records.push(failure);
            continue;
        }
        for (metric, value) in members(run).filter(|(key, _)| !NOT_METRICS.contains(&key.as_str()))
        {
            let Some(value) = number(value).filter(|_| value.is_number()) else {
                continue;
            };
            let unit = if matches!(metric.as_str(), "real_time" | "cpu_time") {
                string(&run["time_unit"])
            } else {
                ""
            };
            let record =
                Record::new(NAME, test, "", metric, &[value]).measured_in(unit, direction(metric));
            // CI hosts get a new name for each job, so the host is an instance and no part of the series.
            records.push(
                record
                    .with_detail("subject", test)
                    .with_info("instance", string(&object["context"]["host_name"])),
            );
        }
    }
    Ok(join_repetitions(records))
}

fn join_repetitions(records: Vec<Record>) -> Vec<Record> {
    let join = |mut same: Vec<Record>| {
        if same[0].has_values() {
            let values = same
                .iter()
                .map(|record| record.0["metric"]["benchmark_values"][0].clone())
                .collect();
            same[0].0["metric"]["benchmark_values"] = values;
        }
        same.swap_remove(0)
    };
    grouped(records, |a, b| {
        (a.model(), a.metric()).cmp(&(b.model(), b.metric()))
    })
    .into_iter()
    .map(join)
    .collect()
}
