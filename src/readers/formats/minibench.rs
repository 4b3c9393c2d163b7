//! ExecuTorch's Android app, which writes one object for each metric.

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;

use crate::error::{Error, Result};
use crate::readers::reader::{Reader, typed};
use crate::record::{FailureKind, Record, direction, lenient};

const BENCHMARK: &str = "ExecuTorch";
/// This metric is an error code, where 0 means that the model loaded.
const LOAD_STATUS: &str = "load_status";

pub struct Minibench;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Entry {
    metric: String,
    actual_value: Option<Value>,
    #[serde(deserialize_with = "lenient::object")]
    benchmark_model: GuessedModel,
    #[serde(deserialize_with = "lenient::object")]
    device_info: Option<Phone>,

    /// Older files have these two in place of `actualValue` and `deviceInfo`.
    actual: Value,
    #[serde(flatten)]
    phone: Phone,
}

/// The app guesses these from the model's file name.
#[derive(Default, Deserialize)]
#[serde(default)]
struct GuessedModel {
    #[serde(deserialize_with = "lenient::text")]
    name: String,
    #[serde(deserialize_with = "lenient::text")]
    backend: String,
    #[serde(deserialize_with = "lenient::text")]
    quantization: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Phone {
    #[serde(rename = "device", deserialize_with = "lenient::text")]
    maker: String,
    /// The phone's model. Older files add Android's version: `SM-S901U1 / 12`.
    #[serde(deserialize_with = "lenient::text")]
    arch: String,
    #[serde(deserialize_with = "lenient::text")]
    os: String,
}

impl Reader for Minibench {
    fn id(&self) -> &'static str {
        "minibench"
    }

    fn title(&self) -> &'static str {
        "minibench"
    }

    fn fits(&self, object: &Value) -> bool {
        let has_value = object.get("actualValue").is_some() || object.get("actual").is_some();
        object["metric"].is_string() && has_value
    }

    fn marks(&self) -> &'static [&'static str] {
        &["actualValue", "benchmarkModel"]
    }

    fn read_object(&self, object: &Value) -> Result<Vec<Record>> {
        let entry: Entry = typed(object)?;
        let metric = &entry.metric;
        let Some(value) = lenient::number(&entry.actual_value.unwrap_or(entry.actual)) else {
            let cause = format!("'{metric}' has no finite value");
            return Err(Error::new(cause, "Check the app's log."));
        };

        let model = entry.benchmark_model;
        let config = format!("{}_{}", model.backend, model.quantization);
        let config = config.trim_matches('_');

        let phone = entry.device_info.unwrap_or(entry.phone);
        let (arch, os) = match phone.arch.split_once(" / ") {
            Some((arch, version)) => (arch, format!("Android {version}")),
            None => (phone.arch.as_str(), phone.os),
        };

        let record = Record::new(BENCHMARK, &model.name, config, metric, &[value])
            .on(format!("{} {arch}", phone.maker).trim(), &os)
            .measured_in(unit(metric), direction(metric, unit(metric)));
        Ok(vec![record])
    }

    /// Where a model's last load status isn't 0, its numbers mean nothing. An LLM has two
    /// statuses, of which the second is the LLM runner's.
    fn finish(&self, records: Vec<Record>) -> Vec<Record> {
        let (statuses, mut kept): (Vec<_>, Vec<_>) = records
            .into_iter()
            .partition(|record| record.metric.name == LOAD_STATUS);
        let last_statuses: IndexMap<&str, &Record> = statuses
            .iter()
            .map(|status| (status.model.name.as_str(), status))
            .collect();

        kept.retain(|record| {
            let status = last_statuses.get(record.model.name.as_str());
            status.is_none_or(|status| code(status) == 0.0)
        });

        let nothing_measured = kept.is_empty();
        for status in last_statuses.into_values() {
            if code(status) != 0.0 || nothing_measured {
                kept.push(failure(status));
            }
        }
        kept
    }
}

/// `ms` for `model_load_time(ms)`.
fn unit(metric: &str) -> &str {
    match metric
        .strip_suffix(')')
        .and_then(|rest| rest.rsplit_once('('))
    {
        Some((_, unit)) => unit,
        None if metric == "token_per_sec" => "tokens/s",
        None => "",
    }
}

fn code(status: &Record) -> f64 {
    status.values().first().copied().unwrap_or_default()
}

fn failure(status: &Record) -> Record {
    let cause = match code(status) {
        0.0 => "The model loaded, but nothing was measured".into(),
        code => format!("The model did not load (load_status {code})"),
    };

    Record {
        model: status.model.clone(),
        runners: status.runners.clone(),
        ..Record::failure(BENCHMARK, FailureKind::Device, &cause)
    }
}
