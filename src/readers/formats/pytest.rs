//! pytest-benchmark's `--benchmark-json`, and the files that `--benchmark-save` keeps.

use serde_json::Value;

use crate::catalog::Better;
use crate::error::Result;
use crate::readers::reader::{Reader, items, number, samples};
use crate::record::{Info, Record};
use crate::text::{self, plain};

const TOOL: &str = "pytest-benchmark";

/// A quick test has 100,000 rounds and more, which would be megabytes in each run of a store.
const MOST_SAMPLES: usize = 2000;

pub struct Pytest;

impl Reader for Pytest {
    fn id(&self) -> &'static str {
        TOOL
    }

    fn title(&self) -> &'static str {
        TOOL
    }

    fn fits(&self, object: &Value) -> bool {
        let tests = &object["benchmarks"];
        let has_stats = tests[0]["stats"].is_object() && tests[0]["fullname"].is_string();
        has_stats || (tests.is_array() && object["commit_info"].is_object())
    }

    fn marks(&self) -> &'static [&'static str] {
        &["ld15iqr"]
    }

    fn read_object(&self, object: &Value) -> Result<Vec<Record>> {
        let machine = &object["machine_info"];
        let in_context = |record: Record| {
            record
                .with_setting("python", &python(machine))
                .with_info(Info::Instance, &plain(&machine["cpu"]["brand_raw"]))
                .with_info(Info::BuildCommit, &commit(&object["commit_info"]))
                .with_info(Info::Date, &plain(&object["datetime"]))
        };

        let mut all = Vec::new();
        for test in items(&object["benchmarks"]) {
            let stats = &test["stats"];
            let mean = number(&stats["mean"], "stats.mean")?;
            let times = match &stats["data"] {
                Value::Null => vec![mean],
                data => condensed(samples(data, "stats.data")?),
            };

            let rate = stats["ops"].as_f64().unwrap_or(1.0 / mean);
            all.extend(records(&plain(&test["fullname"]), &times, rate).map(in_context));
        }
        Ok(all)
    }
}

/// The rate is the inverse of the mean. It is kept as github-action-benchmark's histories have it.
pub fn records(test: &str, times: &[f64], rate: f64) -> [Record; 2] {
    [
        Record::of_test(TOOL, test, "time", times).measured_in("s", Better::Lower),
        Record::of_test(TOOL, test, "rate", &[rate]).measured_in("iter/s", Better::Higher),
    ]
}

/// The means of [`MOST_SAMPLES`] equal stretches, if there are more samples than that. A sample on
/// a border is shared, so the mean of all stays what it was.
fn condensed(samples: Vec<f64>) -> Vec<f64> {
    let count = samples.len();
    if count <= MOST_SAMPLES {
        return samples;
    }

    // On one scale, each sample is `MOST_SAMPLES` long and each stretch is `count` long.
    let mut means = vec![0.0; MOST_SAMPLES];
    for (start, sample) in (0u64..).step_by(MOST_SAMPLES).zip(samples) {
        let stretch = (start / count as u64) as usize;
        let room = count - (start % count as u64) as usize;
        let share = |length: usize| sample * length as f64 / count as f64;

        means[stretch] += share(room.min(MOST_SAMPLES));
        if room < MOST_SAMPLES {
            means[stretch + 1] += share(MOST_SAMPLES - room);
        }
    }
    means
}

/// `CPython 3.12`. Hosted runners get a new patch release every few weeks.
fn python(machine: &Value) -> String {
    let version = plain(&machine["python_version"]);
    let (release, _patch) = version.rsplit_once('.').unwrap_or((&version, ""));

    let python = format!("{} {release}", plain(&machine["python_implementation"]));
    python.trim().into()
}

/// Outside a repository the id is a word such as `unversioned`.
fn commit(info: &Value) -> String {
    let id = plain(&info["id"]);

    if id.is_empty() || !id.chars().all(|c| c.is_ascii_hexdigit()) {
        String::new()
    } else if info["dirty"] == true {
        text::uncommitted(&id, "unknown")
    } else {
        id
    }
}
