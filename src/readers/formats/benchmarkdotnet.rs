//! BenchmarkDotNet's JSON exporters, full and brief.

use serde_json::Value;

use crate::catalog::Better;
use crate::error::Result;
use crate::readers::reader::{Reader, items, number, samples};
use crate::record::{Info, Record};
use crate::text::plain;
use crate::time;

const TOOL: &str = "BenchmarkDotNet";

/// A date and a time to the second have this many digits.
const DATE_DIGITS: usize = 14;

pub struct BenchmarkDotNet;

impl Reader for BenchmarkDotNet {
    fn id(&self) -> &'static str {
        "benchmarkdotnet"
    }

    fn title(&self) -> &'static str {
        TOOL
    }

    fn fits(&self, object: &Value) -> bool {
        let tests = &object["Benchmarks"];
        tests.is_array()
            && (object["HostEnvironmentInfo"].is_object() || tests[0].get("Statistics").is_some())
    }

    fn marks(&self) -> &'static [&'static str] {
        &["HostEnvironmentInfo"]
    }

    fn read_object(&self, object: &Value) -> Result<Vec<Record>> {
        let cpu = plain(&object["HostEnvironmentInfo"]["ProcessorName"]);
        let date = date(&plain(&object["Title"])).unwrap_or_default();

        let mut records = Vec::new();
        for test in items(&object["Benchmarks"]) {
            records.extend(of_test(test)?.into_iter().map(|record| {
                record
                    .with_setting("job", &job(test).unwrap_or_default())
                    .with_info(Info::Instance, &cpu)
                    .with_info(Info::Date, &date)
            }));
        }
        Ok(records)
    }
}

pub fn record(test: &str, nanoseconds: &[f64]) -> Record {
    Record::of_test(TOOL, test, "time", nanoseconds).measured_in("ns", Better::Lower)
}

/// `Measurements` is of no use: it mixes in warm-up and overhead.
fn of_test(test: &Value) -> Result<Vec<Record>> {
    let name = name(test);
    let statistics = &test["Statistics"];
    if statistics.is_null() {
        return Ok(vec![Record::failed_test(TOOL, &name, "it has no results")]);
    }

    let times = match &statistics["OriginalValues"] {
        Value::Null => vec![number(&statistics["Mean"], "Statistics.Mean")?],
        values => samples(values, "Statistics.OriginalValues")?,
    };
    let mut records = vec![record(&name, &times)];

    // Older versions write zeros where memory wasn't measured.
    let memory = &test["Memory"];
    if let Some(bytes) = memory["BytesAllocatedPerOperation"].as_f64()
        && memory["TotalOperations"] != 0
    {
        let record = Record::of_test(TOOL, &name, "memory", &[bytes]);
        records.push(record.measured_in("B/op", Better::Lower));
    }
    Ok(records)
}

/// The oldest versions have no `FullName`.
fn name(test: &Value) -> String {
    let part = |key| plain(&test[key]);
    let in_parts = || format!("{}.{} {}", part("Type"), part("Method"), part("Parameters"));

    match test["FullName"].as_str() {
        Some(name) => name.into(),
        None => in_parts().trim_end().into(),
    }
}

/// `DisplayInfo` is `Type.Title: Job(settings) [parameters]`. A job without a name of its own gets
/// one like `Job-QWERTY`, which can be new in each run.
fn job(test: &Value) -> Option<String> {
    let title = format!("{}: ", plain(&test["MethodTitle"]));
    let (_, rest) = test["DisplayInfo"].as_str()?.split_once(&title)?;
    let job = rest.split(" [").next()?;

    match job.strip_prefix("Job-") {
        Some(unnamed) => Some(unnamed.split_once('(')?.1.trim_end_matches(')').into()),
        None => Some(job.into()),
    }
}

/// A title ends in `-20260131-120000`, or for a joined report in `-2026-01-31-12-00-00`.
fn date(title: &str) -> Option<String> {
    let start = title.trim_end_matches(|c: char| c.is_ascii_digit() || c == '-');
    let digits = title[start.len()..].replace('-', "");
    let digits = &digits[digits.len().checked_sub(DATE_DIGITS)?..];

    let (day, time) = digits.split_at("20260131".len());
    let date = format!("{day}T{time}");
    time::parse(&date).map(|_| date)
}
