//! Google Benchmark's JSON. Its repetitions are the samples, and its aggregates are left out.

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;

use crate::catalog::Args;
use crate::error::{Error, Result};
use crate::readers::reader::{Reader, typed};
use crate::record::{FailureKind, Info, Record, direction, lenient};
use crate::text::plain;

const BENCHMARK: &str = "Google Benchmark";

/// The numbers that describe a row. Every other number is a time or a counter.
const NOT_METRICS: [&str; 6] = [
    "family_index",
    "per_family_instance_index",
    "repetitions",
    "repetition_index",
    "threads",
    "iterations",
];

/// Versions before 1.5 have no `run_type`, and tell an aggregate by the end of its name.
const AGGREGATE_ENDS: [&str; 6] = ["_mean", "_median", "_stddev", "_cv", "_BigO", "_RMS"];

pub struct GoogleBenchmark;

/// One repetition of a test, or one aggregate of its repetitions.
#[derive(Default, Deserialize)]
#[serde(default)]
struct GoogleRow {
    #[serde(deserialize_with = "lenient::text")]
    name: String,
    /// The test's name, without an aggregate's.
    run_name: Option<String>,
    run_type: Option<String>,
    #[serde(deserialize_with = "lenient::text")]
    time_unit: String,

    error_occurred: bool,
    error_message: String,
    skipped: bool,
    skip_message: String,

    /// The times, the user's counters and [`NOT_METRICS`].
    #[serde(flatten)]
    other: Args,
}

impl Reader for GoogleBenchmark {
    fn id(&self) -> &'static str {
        "google-benchmark"
    }

    fn title(&self) -> &'static str {
        BENCHMARK
    }

    fn fits(&self, object: &Value) -> bool {
        let rows = &object["benchmarks"];
        rows.is_array() && (object["context"].is_object() || rows[0].get("real_time").is_some())
    }

    fn read_object(&self, object: &Value) -> Result<Vec<Record>> {
        let rows: Vec<GoogleRow> = typed(&object["benchmarks"])?;
        if !rows.is_empty() && rows.iter().all(GoogleRow::is_aggregate) {
            return Err(Error::new(
                "the file holds only aggregates, and no samples",
                "Run without --benchmark_report_aggregates_only.",
            ));
        }

        // A CI host gets a new name for each job, so it is an instance and no part of the series.
        let host = plain(&object["context"]["host_name"]);
        let repetitions = rows.iter().filter(|row| !row.is_aggregate());

        Ok(join(repetitions.flat_map(|row| row.records(&host))))
    }
}

impl GoogleRow {
    fn is_aggregate(&self) -> bool {
        match &self.run_type {
            Some(kind) => kind == "aggregate",
            None => AGGREGATE_ENDS.iter().any(|end| self.name.ends_with(end)),
        }
    }

    fn records(&self, host: &str) -> Vec<Record> {
        let test = self.run_name.as_ref().unwrap_or(&self.name);
        if self.error_occurred || self.skipped {
            let cause = format!("{test}: {}{}", self.error_message, self.skip_message);
            let mut failure = Record::failure(BENCHMARK, FailureKind::Device, &cause);
            failure.model.name.clone_from(test);
            return vec![failure];
        }

        let record = |(metric, value): (&str, f64)| {
            let is_time = matches!(metric, "real_time" | "cpu_time");
            let unit = if is_time { &self.time_unit } else { "" };

            Record::of_test(BENCHMARK, test, metric, &[value])
                .measured_in(unit, direction(metric, unit))
                .with_info(Info::Instance, host)
        };
        self.metrics().map(record).collect()
    }

    fn metrics(&self) -> impl Iterator<Item = (&str, f64)> {
        self.other
            .iter()
            .filter(|(key, _)| !NOT_METRICS.contains(&key.as_str()))
            .filter_map(|(key, value)| Some((key.as_str(), value.as_f64()?)))
    }
}

/// One record for each test and metric, with the samples of all its repetitions.
fn join(repetitions: impl Iterator<Item = Record>) -> Vec<Record> {
    let mut joined: IndexMap<_, Record> = IndexMap::new();

    for record in repetitions {
        let key = (record.model.name.clone(), record.metric.name.clone());
        match joined.get_mut(&key) {
            Some(first) if first.is_failure() => {}
            Some(first) => first.metric.samples.extend(record.metric.samples),
            None => {
                joined.insert(key, record);
            }
        }
    }
    joined.into_values().collect()
}
