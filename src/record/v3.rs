//! The v3 record of PyTorch's benchmark database, which every reader writes and the store keeps.
//!
//! Each struct keeps the members that benchmatrix doesn't know in `other`, and writes them back.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::{Number, Value};

use super::info::{Info, MetricInfo};
use super::lenient;
use super::stamp::Stamp;
use super::stamp_parts::Id;
use crate::catalog::{Args, Better};
use crate::error::{Error, Result};
use crate::json;

const SEE_THE_DOCS: &str = "See docs/results.md for the format.";

/// These tools state no direction. What their stored records say is a guess from the metric's name,
/// which may since have got better.
const GUESSING_READERS: [&str; 3] = ["minibench", "jetpack", "google-benchmark"];

/// PyTorch's uploader stops at a runner without a name. This stands for none, and reads as none.
pub(super) const UNNAMED_RUNNER: &str = "(unnamed)";

/// One metric of one model on one device.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    #[serde(deserialize_with = "lenient::or_default")]
    pub benchmark: Benchmark,
    #[serde(deserialize_with = "lenient::or_default")]
    pub model: Model,
    pub metric: Metric,
    /// The first is the device.
    #[serde(deserialize_with = "lenient::first_and_others")]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub runners: Vec<Runner>,
    #[serde(flatten)]
    pub stamp: Stamp,
    #[serde(deserialize_with = "lenient::unless_blank")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub job_id: Option<Id>,
    #[serde(flatten)]
    pub other: Args,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Benchmark {
    #[serde(deserialize_with = "lenient::text")]
    pub name: String,
    #[serde(flatten)]
    pub other: Args,
    #[serde(deserialize_with = "lenient::texts")]
    pub extra_info: IndexMap<String, String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Model {
    #[serde(deserialize_with = "lenient::text")]
    pub name: String,
    #[serde(flatten)]
    pub other: Args,
    #[serde(rename = "backend", deserialize_with = "lenient::text")]
    pub config: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Metric {
    #[serde(deserialize_with = "lenient::or_default")]
    pub name: String,
    /// A `Number` keeps every digit of a large count. None is a sample that wasn't finite.
    #[serde(rename = "benchmark_values", deserialize_with = "lenient::samples")]
    pub samples: Vec<Option<Number>>,
    #[serde(flatten)]
    pub other: Args,
    #[serde(deserialize_with = "lenient::texts")]
    pub extra_info: IndexMap<String, String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Runner {
    #[serde(deserialize_with = "lenient::text")]
    pub name: String,
    #[serde(rename = "type", deserialize_with = "lenient::text")]
    pub os: String,
    #[serde(flatten)]
    pub other: Args,
}

impl Record {
    /// A measurement, with the members that PyTorch's database expects of each.
    pub fn new(benchmark: &str, model: &str, config: &str, metric: &str, samples: &[f64]) -> Self {
        let member = |key: &str, value: Value| Args::from_iter([(key.into(), value)]);

        Self {
            benchmark: Benchmark {
                name: benchmark.into(),
                other: member("mode", "inference".into()),
                ..Benchmark::default()
            },
            model: Model {
                name: model.into(),
                other: member("type", "OSS model".into()),
                config: config.into(),
            },
            metric: Metric {
                name: metric.into(),
                samples: samples.iter().copied().map(Number::from_f64).collect(),
                other: member("target_value", 0.into()),
                ..Metric::default()
            },
            runners: vec![Runner::default()],
            ..Self::default()
        }
    }

    /// A measurement of one of a tool's own tests. The test stands as the model until a cell
    /// names the record, and then moves into the metric's name.
    pub fn of_test(tool: &str, test: &str, metric: &str, samples: &[f64]) -> Self {
        Self::new(tool, test, "", metric, samples).with_metric_info(MetricInfo::Subject, test)
    }

    /// Reads a JSON object that is in the v3 format.
    pub fn from_json(object: &Value) -> Result<Self> {
        match json::read::<Self>(object) {
            Ok(record) => record.checked(),
            Err(why) => Err(Error::new(
                format!("the v3 record is malformed: {why}"),
                SEE_THE_DOCS,
            )),
        }
    }

    /// The record, if it has all that a record must have.
    pub fn checked(self) -> Result<Self> {
        if self.metric.name.is_empty() {
            return Err(Error::new("the v3 record has no metric.name", SEE_THE_DOCS));
        }
        Ok(self)
    }

    /// Whether a JSON object is meant as a v3 record.
    pub fn fits(object: &Value) -> bool {
        object["metric"].is_object()
    }

    pub fn on(mut self, device: &str, os: &str) -> Self {
        let runner = self.runner_mut();
        runner.name = device.into();
        runner.os = os.into();
        self
    }

    /// A direction that isn't known is left unstated, so that a guess is never stored as a fact.
    pub fn measured_in(self, unit: &str, better: impl Into<Option<Better>>) -> Self {
        self.with_metric_info(MetricInfo::Unit, unit)
            .with_metric_info(MetricInfo::Better, better.into().map_or("", Better::name))
    }

    /// An empty value sets nothing.
    pub fn with_info(mut self, info: Info, value: &str) -> Self {
        set(&mut self.benchmark.extra_info, info.key(), value);
        self
    }

    /// An empty value sets nothing.
    pub fn with_metric_info(mut self, info: MetricInfo, value: &str) -> Self {
        set(&mut self.metric.extra_info, info.key(), value);
        self
    }

    /// Empty where the record doesn't say.
    pub fn info(&self, info: Info) -> &str {
        let value = self.benchmark.extra_info.get(info.key());
        value.map_or("", String::as_str)
    }

    /// Empty where the record doesn't say.
    pub fn metric_info(&self, info: MetricInfo) -> &str {
        let value = self.metric.extra_info.get(info.key());
        value.map_or("", String::as_str)
    }

    pub fn device(&self) -> &str {
        let named = self.runners.first().filter(|it| it.name != UNNAMED_RUNNER);
        named.map_or("", |runner| &runner.name)
    }

    pub fn os(&self) -> &str {
        self.runners.first().map_or("", |runner| &runner.os)
    }

    /// The physical machine, where the record names one.
    pub fn instance(&self) -> &str {
        match self.info(Info::InstanceArn) {
            "" => self.info(Info::Instance),
            arn => arn,
        }
    }

    /// Whether one of the readers made it from a tool's own format. Otherwise it came as v3.
    pub fn is_from_a_tool(&self) -> bool {
        !self.info(Info::Reader).is_empty()
    }

    /// Which way is better, if the record's writer knew.
    pub fn stated_direction(&self) -> Option<Better> {
        let is_a_guess = GUESSING_READERS.contains(&self.info(Info::Reader));
        Better::parse(self.metric_info(MetricInfo::Better)).filter(|_| !is_a_guess)
    }

    /// The samples, with NaN for each that wasn't finite.
    pub fn values(&self) -> Vec<f64> {
        let value = |sample: &Option<Number>| sample.as_ref().and_then(Number::as_f64);
        let samples = self.metric.samples.iter();

        samples
            .map(|sample| value(sample).unwrap_or(f64::NAN))
            .collect()
    }

    pub(super) fn runner_mut(&mut self) -> &mut Runner {
        if self.runners.is_empty() {
            self.runners.push(Runner::default());
        }
        &mut self.runners[0]
    }
}

fn set(extra_info: &mut IndexMap<String, String>, key: &str, value: &str) {
    if !value.is_empty() {
        extra_info.insert(key.into(), value.into());
    }
}
