//! Jetpack's micro and macro benchmarks. Their runs are taken, and not the minimum or median.
//! A sampled metric, such as the time of each frame, gives percentiles.

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;

use crate::catalog::Args;
use crate::error::Result;
use crate::readers::frames::{READER, percentiles};
use crate::readers::reader::{Reader, samples, typed};
use crate::record::{Record, direction, lenient};
use crate::text::{self, plain};

/// A metric's name ends in its unit, as `timeNs` does.
const UNITS: [(&str, &str); 6] = [
    ("Ns", "ns"),
    ("Us", "us"),
    ("Ms", "ms"),
    ("Kb", "kB"),
    ("Mb", "MB"),
    ("Count", "count"),
];

pub struct Jetpack;

#[derive(Deserialize)]
struct JetpackFile {
    #[serde(deserialize_with = "lenient::objects")]
    benchmarks: Vec<JetpackTest>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct JetpackTest {
    #[serde(deserialize_with = "lenient::text")]
    class_name: String,
    #[serde(deserialize_with = "lenient::text")]
    name: String,
    #[serde(deserialize_with = "lenient::object")]
    params: Args,
    /// Each has one value for each iteration.
    #[serde(deserialize_with = "lenient::object")]
    metrics: IndexMap<String, Iterations>,
    /// Each has a list of values for each iteration, such as the times of its frames.
    #[serde(deserialize_with = "lenient::object")]
    sampled_metrics: IndexMap<String, Iterations>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Iterations {
    runs: Value,
    /// What Jetpack worked out, such as `median` or `P50`.
    #[serde(flatten)]
    figures: Args,
}

impl Reader for Jetpack {
    fn id(&self) -> &'static str {
        READER
    }

    fn title(&self) -> &'static str {
        "Jetpack Benchmark"
    }

    fn fits(&self, object: &Value) -> bool {
        let tests = &object["benchmarks"];
        let has_build = object["context"]["build"].is_object();
        tests.is_array() && (has_build || tests[0]["metrics"].is_object())
    }

    fn marks(&self) -> &'static [&'static str] {
        &["sampledMetrics", "totalRunTimeNs", "runs:["]
    }

    fn read_object(&self, object: &Value) -> Result<Vec<Record>> {
        let build = &object["context"]["build"];
        let phone = plain(&build["model"]);
        let os = match plain(&build["version"]["sdk"]).trim_end_matches(".0") {
            "" => String::new(),
            level => format!("Android API {level}"),
        };

        let mut records = Vec::new();
        for test in typed::<JetpackFile>(object)?.benchmarks {
            let name = test.full_name();
            let record = |metric: &str, values: &[f64]| {
                Record::of_test(self.title(), &name, metric, values)
                    .on(&phone, &os)
                    .measured_in(unit(metric), direction(metric, unit(metric)))
            };

            for (metric, iterations) in &test.metrics {
                records.push(record(metric, &iterations.values(metric)?));
            }
            for (metric, iterations) in &test.sampled_metrics {
                let frames = record(metric, &iterations.frames(metric)?);
                records.extend(percentiles(&frames, |label| iterations.figure(label)));
            }
        }
        Ok(records)
    }
}

impl JetpackTest {
    /// `Class.test[n=1]`.
    fn full_name(&self) -> String {
        let name = format!("{}.{}", self.class_name, self.name);
        let name = name.trim_start_matches('.');

        // JUnit has put the parameters in the name already. Other runners leave them to `params`.
        if self.params.is_empty() || self.name.contains('[') {
            return name.into();
        }
        format!("{name}[{}]", text::settings(&self.params))
    }
}

impl Iterations {
    fn figure(&self, label: &str) -> Option<f64> {
        lenient::number(self.figures.get(label)?)
    }

    /// The frames are many, so some people strip them and keep the percentiles.
    fn frames(&self, metric: &str) -> Result<Vec<f64>> {
        match self.runs {
            Value::Null => Ok(Vec::new()),
            _ => self.values(metric),
        }
    }

    fn values(&self, metric: &str) -> Result<Vec<f64>> {
        match &self.runs {
            Value::Array(lists) if lists.iter().all(Value::is_array) => {
                let lists = lists.iter().map(|list| samples(list, metric));
                Ok(lists.collect::<Result<Vec<_>>>()?.concat())
            }
            list => samples(list, metric),
        }
    }
}

fn unit(metric: &str) -> &'static str {
    let known = UNITS.iter().find(|(end, _)| metric.ends_with(end));
    known.map_or("", |(_, unit)| unit)
}
