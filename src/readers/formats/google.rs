//! Google Benchmark's JSON. Its repetitions are the samples. An aggregate stands in for them only
//! where a benchmark has none.

use indexmap::IndexMap;
use itertools::Itertools;
use serde_json::Value;

use crate::error::Result;
use crate::readers::home_folders::with_tildes;
use crate::readers::reader::Reader;
use crate::record::{Info, Record, direction, lenient};
use crate::text::{count, members, plain, some_of};
use crate::time;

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

/// The texts and flags that describe a row. Null in one of them is no counter that was NaN.
const LABELS: [&str; 10] = [
    "name",
    "run_name",
    "run_type",
    "aggregate_name",
    "time_unit",
    "label",
    "error_occurred",
    "error_message",
    "skipped",
    "skip_message",
];

const OWN_METRICS: [&str; 4] = [
    "real_time",
    "cpu_time",
    "bytes_per_second",
    "items_per_second",
];

/// The aggregates that it works out by itself. Versions before 1.5 have no `run_type`, and tell one
/// by the end of its name.
const AGGREGATES: [&str; 6] = ["mean", "median", "stddev", "cv", "BigO", "RMS"];

/// The aggregates that can stand in for a benchmark's repetitions, best first.
const STAND_INS: [&str; 2] = ["mean", "median"];

/// How many benchmarks a mention names.
const MOST_NAMED: usize = 3;

pub struct GoogleBenchmark;

/// One repetition of a test, or one aggregate of its repetitions.
///
/// The user's counters stand among its own members, and can have any name. So it is a member's type
/// that tells: a number named `skipped` is a counter.
struct GoogleRow<'a>(&'a Value);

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

    fn marks(&self) -> &'static [&'static str] {
        &["real_time", "run_type", "error_occurred"]
    }

    fn read_object(&self, object: &Value) -> Result<Vec<Record>> {
        let rows = rows(object);
        let results = by_test(&rows).into_values().flat_map(results);

        // A CI host gets a new name for each job, so it is an instance and no part of the series.
        let context = &object["context"];
        let host = plain(&context["host_name"]);
        let date = date(&plain(&context["date"])).unwrap_or_default();
        let executable = with_tildes(&plain(&context["executable"]));

        let in_context = |record: Record| {
            record
                .with_info(Info::Instance, &host)
                .with_info(Info::Date, &date)
                .with_info(Info::Program, program(&executable))
                .with_info(Info::ProgramFolder, folder(&executable))
        };
        let records = join(results.flat_map(GoogleRow::records));
        Ok(records.into_iter().map(in_context).collect())
    }

    fn mentions(&self, object: &Value) -> Vec<String> {
        let rows = rows(object);
        let left_out: Vec<_> = by_test(&rows).into_values().filter_map(left_out).collect();
        if left_out.is_empty() {
            return Vec::new();
        }

        let benchmarks = count(left_out.len(), "benchmark");
        let names = some_of(left_out, MOST_NAMED);
        vec![format!("results are missing for {benchmarks}: {names}")]
    }
}

impl GoogleRow<'_> {
    fn text(&self, member: &str) -> Option<&str> {
        self.0[member].as_str()
    }

    fn has_failed(&self) -> bool {
        self.0["error_occurred"] == true
    }

    fn is_skipped(&self) -> bool {
        self.0["skipped"] == true && !self.has_failed()
    }

    /// Which aggregate it is, such as `mean`. None for a repetition.
    fn aggregate(&self) -> Option<&str> {
        let name = self.text("name").unwrap_or_default();
        let ending = name.rsplit_once('_').map(|(_, ending)| ending);
        let stated = self.text("aggregate_name").filter(|it| !it.is_empty());

        match self.text("run_type") {
            Some("aggregate") => stated.or(ending).or(Some("")),
            Some(_) => None,
            None => stated.or(ending.filter(|ending| AGGREGATES.contains(ending))),
        }
    }

    fn test(&self) -> &str {
        let name = self.text("name").unwrap_or_default();
        let without_aggregate = || name.strip_suffix(self.aggregate()?)?.strip_suffix('_');
        let stated = self.text("run_name");

        stated.or_else(without_aggregate).unwrap_or(name)
    }

    fn records(&self) -> Vec<Record> {
        let test = self.test();
        if self.has_failed() {
            let message = self.text("error_message").unwrap_or_default();
            return vec![Record::failed_test(BENCHMARK, test, message)];
        }

        let record = |(metric, value): (&str, f64)| {
            let unit = match metric {
                "real_time" | "cpu_time" => self.text("time_unit").unwrap_or_default(),
                "bytes_per_second" => "B/s",
                "items_per_second" => "items/s",
                _ => "",
            };
            Record::of_test(BENCHMARK, test, metric, &[value])
                .measured_in(unit, direction(metric, unit))
        };
        let finite = self
            .metrics()
            .filter_map(|(metric, value)| Some((metric, value?)));
        finite.map(record).collect()
    }

    /// Each has None for a value that is no finite number.
    fn metrics(&self) -> impl Iterator<Item = (&str, Option<f64>)> {
        // Other text is a label, even if it looks like a number. NaN has become null.
        let is_metric = |key: &str, value: &Value| {
            let is_number = value.is_number() || (value.is_null() && !LABELS.contains(&key));
            (is_number && !NOT_METRICS.contains(&key)) || OWN_METRICS.contains(&key)
        };

        members(self.0)
            .filter(move |(key, value)| is_metric(key, value))
            .map(|(key, value)| (key.as_str(), lenient::number(value)))
    }
}

/// A program's own JSON log can land among the rows, and has no test's name.
fn rows(object: &Value) -> Vec<GoogleRow<'_>> {
    let list = object["benchmarks"].as_array().into_iter().flatten();

    list.map(GoogleRow)
        .filter(|row| !row.test().is_empty() || row.0.get("real_time").is_some())
        .collect()
}

/// Each test's rows, in the file's order.
fn by_test<'a>(rows: &'a [GoogleRow]) -> IndexMap<&'a str, Vec<&'a GoogleRow<'a>>> {
    let mut tests: IndexMap<_, Vec<_>> = IndexMap::new();
    for row in rows {
        tests.entry(row.test()).or_default().push(row);
    }
    tests
}

/// Those of a test's rows that count: its repetitions, or else one kind of aggregate.
fn results<'a>(mut rows: Vec<&'a GoogleRow<'a>>) -> Vec<&'a GoogleRow<'a>> {
    rows.retain(|row| !row.is_skipped());

    let mut kinds = [None].into_iter().chain(STAND_INS.map(Some));
    let best = kinds.find(|kind| rows.iter().any(|row| row.aggregate() == *kind));

    rows.retain(|row| Some(row.aggregate()) == best);
    rows
}

/// The test's name, and why it lacks a result. A fit of complexity is no test of its own.
fn left_out(rows: Vec<&GoogleRow>) -> Option<String> {
    let test = rows.first()?.test();
    let skip = rows.iter().find(|row| row.is_skipped());
    let is_fit = |row: &&GoogleRow| matches!(row.aggregate(), Some("BigO" | "RMS"));

    let why = match skip.map(|row| row.text("skip_message").unwrap_or_default()) {
        Some("") => "skipped".into(),
        Some(message) => format!("skipped: {message}"),
        None if rows.iter().all(is_fit) => return None,
        None => match &results(rows)[..] {
            [] => "no mean or median".into(),
            results => {
                let mut metrics = results.iter().flat_map(|row| row.metrics());
                let (metric, _) = metrics.find(|(_, value)| value.is_none())?;
                format!("{metric} is no finite number")
            }
        },
    };
    Some(format!("{test} ({why})"))
}

/// The date in a spelling that [`time::parse`] reads. Before ISO 8601 it was `2015/03/17-18:40:25`,
/// and on Windows `03/17/15 18:40:25`.
fn date(written: &str) -> Option<String> {
    let iso = match written.split(['/', '-', ' ']).collect_vec()[..] {
        _ if !written.contains('/') => written.into(),
        [year, month, day, time] if year.len() == 4 => format!("{year}-{month}-{day}T{time}"),
        [month, day, year, time] => format!("20{year}-{month}-{day}T{time}"),
        _ => return None,
    };
    time::parse(&iso).map(|_| iso)
}

/// `sort_bench` for `build\sort_bench.exe`.
fn program(executable: &str) -> &str {
    let name = executable.rsplit(['/', '\\']).next().unwrap_or_default();

    match name.rsplit_once('.') {
        Some((stem, extension)) if extension.eq_ignore_ascii_case("exe") => stem,
        _ => name,
    }
}

/// The name of the program's own folder, which tells `cache/bench` from `net/bench`.
fn folder(executable: &str) -> &str {
    let folder = executable.rsplit(['/', '\\']).nth(1);
    folder.filter(|name| *name != ".").unwrap_or_default()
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
