//! A record's settings: all that it says about how its benchmark was run.
//!
//! Which of them define a workload can't be told from one record. `store/join/workloads.rs` does
//! that, by how they vary.

use std::collections::BTreeMap;

use serde_json::Value;

use super::info::{Info, MetricInfo};
use super::v3::Record;
use crate::catalog::Args;
use crate::text::plain;

/// Each value is spelled one way, so that `0` equals `0.0`.
pub type Settings = BTreeMap<String, String>;

/// The setting that holds `benchmark.name`.
pub const BENCHMARK_SETTING: &str = "benchmark";

/// The setting that holds github-action-benchmark's name for a workflow's benchmarks.
pub const SUITE_SETTING: &str = "suite";

/// The setting that marks a record of another tool's history.
pub const IMPORTED_SETTING: &str = "imported_from";

/// The setting that marks a record from a tool's table, where the tool can write JSON beside it.
pub const PRINTED_SETTING: &str = "printed_as";

/// Keys that count repetitions or say where and when one ran. Records that differ only in these
/// are samples of one thing.
const BOOKKEEPING: [&str; 19] = [
    "attempt",
    "host",
    "host_name",
    "hostname",
    "iteration",
    "job_id",
    "job_link",
    "job_url",
    "pid",
    "rep",
    "repetition",
    "repetition_index",
    "round",
    "run",
    "run_id",
    "run_index",
    "seed",
    "timestamp",
    "trial",
];

/// Keys that merely hold the settings: `args.batch` is called `batch`.
const WRAPPERS: [&str; 5] = ["args", "config", "parameters", "params", "settings"];

/// What a runner says of itself that bears on the workload. Its free memory, say, does not.
const OF_RUNNER: [&str; 2] = ["gpu_count", "gpu_info"];

impl Record {
    /// A setting that splits a series only if it varies as a workload does. It never becomes part
    /// of the record's name, so a history goes on where it changes. An empty value sets nothing.
    pub fn with_setting(mut self, key: &str, value: &str) -> Self {
        if !value.is_empty() {
            self.benchmark.extra_info.insert(key.into(), value.into());
        }
        self
    }

    /// What [`Self::with_setting`] has set, or else nothing.
    pub fn setting(&self, key: &str) -> &str {
        let value = self.benchmark.extra_info.get(key);
        value.map_or("", String::as_str)
    }

    /// Whether it is of another tool's history, and so of no run that collects it.
    pub fn is_imported(&self) -> bool {
        !self.setting(IMPORTED_SETTING).is_empty()
    }

    pub fn settings(&self) -> Settings {
        let mut settings = Settings::new();
        add(&mut settings, BENCHMARK_SETTING, &self.benchmark.name);

        let runner = self.runners.iter().take(1).flat_map(|runner| &runner.other);
        let of_runner = runner.filter(|(key, _)| OF_RUNNER.contains(&key.as_str()));
        for (key, value) in self
            .benchmark
            .other
            .iter()
            .chain(&self.model.other)
            .chain(of_runner)
        {
            add(&mut settings, key, &plain(value));
        }

        for (key, value) in &self.benchmark.extra_info {
            if Info::named(key)
                .is_none_or(|info| matches!(info, Info::Program | Info::ProgramFolder))
            {
                add(&mut settings, key, value);
            }
        }
        for (key, value) in &self.metric.extra_info {
            if MetricInfo::named(key).is_none_or(|info| info == MetricInfo::Settings) {
                add(&mut settings, key, value);
            }
        }
        settings
    }

    /// The values that hold its [`BOOKKEEPING`]. They tell two equal samples from one read twice.
    pub fn bookkeeping(&self) -> impl Iterator<Item = &str> {
        let all = self
            .benchmark
            .extra_info
            .iter()
            .chain(&self.metric.extra_info);
        let counts = |key: &str, value: &str| {
            is_bookkeeping(key) || (WRAPPERS.contains(&key) && value.starts_with('{'))
        };

        all.filter(move |(key, value)| counts(key, value))
            .map(|(_, value)| value.as_str())
    }
}

fn is_bookkeeping(key: &str) -> bool {
    BOOKKEEPING
        .iter()
        .any(|known| known.eq_ignore_ascii_case(key))
}

/// The settings in a JSON object, such as a config's args.
pub fn settings_in(json: &str) -> Settings {
    let mut settings = Settings::new();
    add(&mut settings, WRAPPERS[0], json);
    settings
}

/// A value that is a JSON object gives a setting for each of its members.
fn add(settings: &mut Settings, key: &str, value: &str) {
    if value.is_empty() || is_bookkeeping(key) {
        return;
    }

    let members = value
        .starts_with('{')
        .then(|| serde_json::from_str::<Args>(value));
    let Some(Ok(members)) = members else {
        settings.insert(key.into(), usual_spelling(value));
        return;
    };
    for (inner_key, value) in &members {
        add(settings, &nested_key(key, inner_key), &text_of(value));
    }
}

fn nested_key(outer: &str, inner: &str) -> String {
    if WRAPPERS.contains(&outer) {
        inner.into()
    } else {
        format!("{outer}.{inner}")
    }
}

/// A null is a setting like any other: `max_concurrency` is null where it has no limit.
fn text_of(value: &Value) -> String {
    if value.is_null() {
        "null".into()
    } else {
        plain(value)
    }
}

/// `4` for `4.0`, and `true` for Python's `True`. Other digits stay, since 3.10 may be a version.
pub fn usual_spelling(value: &str) -> String {
    let value = value.trim();
    if ["true", "false"]
        .iter()
        .any(|word| value.eq_ignore_ascii_case(word))
    {
        return value.to_ascii_lowercase();
    }

    match value.split_once('.') {
        Some((whole, zeros))
            if whole.parse::<i64>().is_ok() && zeros.bytes().all(|b| b == b'0') =>
        {
            whole.into()
        }
        _ => value.into(),
    }
}

#[test]
fn settings_are_gathered_from_every_part_and_spelled_one_way() {
    let record = serde_json::json!({
        "benchmark": {
            "name": "serve",
            "dtype": "bf16",
            "extra_info": { "args": { "rate": 4.0, "seed": 1 }, "cell_id": "c", "eager": "True" },
        },
        "metric": { "name": "x", "extra_info": { "unit": "ms", "python": "3.10" } },
        "runners": [{ "gpu_count": 8, "avail_mem_in_gb": 71 }],
    });

    let settings = Record::from_json(&record).unwrap().settings();

    let shown: Vec<_> = settings
        .iter()
        .map(|(key, value)| format!("{key}={value}"))
        .collect();
    assert_eq!(
        shown.join(" "),
        "benchmark=serve dtype=bf16 eager=true gpu_count=8 python=3.10 rate=4"
    );
}
