//! The v3 record of PyTorch's benchmark database, which every reader writes and the store keeps.

use serde::Serialize;
use serde_json::{Value, json};

use crate::catalog::{Args, Better};
use crate::plan::CellRef;
use crate::text;

/// The metric of a record that reports a failure. Its one value, 0, is no measurement.
pub const FAILURE_METRIC: &str = "FAILURE_REPORT";

/// One metric of one model on one device, in the v3 format. Serialize it to read it.
///
/// It is kept as JSON, so that members which benchmatrix doesn't know pass through unchanged.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Record(pub(crate) Value);

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum FailureKind {
    /// No device ran.
    Job,
    /// One device gave no usable result.
    Device,
    Export,
}

impl FailureKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Job => "GIT_JOB",
            Self::Device => "DEVICE_JOB",
            Self::Export => "EXPORT_JOB",
        }
    }
}

impl Record {
    pub(crate) fn new(
        benchmark: &str,
        model: &str,
        backend: &str,
        metric: &str,
        values: &[f64],
    ) -> Self {
        Self(json!({
            "benchmark": { "name": benchmark, "mode": "inference", "extra_info": {} },
            "model": { "name": model, "type": "OSS model", "backend": backend },
            "metric": { "name": metric, "benchmark_values": values, "target_value": 0, "extra_info": {} },
            "runners": [{ "name": "", "type": "" }],
        }))
    }

    pub(crate) fn failure(benchmark: &str, kind: FailureKind, cause: &str) -> Self {
        let mut record = Self::new(benchmark, "", "", FAILURE_METRIC, &[]);
        record.0["metric"]["benchmark_values"] = json!([0]);
        record
            .with_info("failure_type", kind.name())
            .with_info("job_conclusion", "FAILURE")
            .with_info("cause", cause)
    }

    pub(crate) fn on(mut self, device: &str, os: &str) -> Self {
        self.set_device(device);
        self.0["runners"][0]["type"] = os.into();
        self
    }

    pub(crate) fn measured_in(self, unit: &str, better: Better) -> Self {
        self.with_detail("unit", unit)
            .with_detail("better", better.name())
    }

    /// Sets a member of `benchmark.extra_info`, unless the value is empty.
    pub(crate) fn with_info(self, key: &str, value: &str) -> Self {
        self.with("benchmark", key, value)
    }

    /// Sets a member of `metric.extra_info`, unless the value is empty.
    pub(crate) fn with_detail(self, key: &str, value: &str) -> Self {
        self.with("metric", key, value)
    }

    fn with(mut self, part: &str, key: &str, value: &str) -> Self {
        if !value.is_empty() {
            self.0[part]["extra_info"][key] = value.into();
        }
        self
    }

    pub(crate) fn set_device(&mut self, name: &str) {
        if !self.0["runners"][0].is_object() {
            self.0["runners"] = json!([{ "name": "", "type": "" }]);
        }
        self.0["runners"][0]["name"] = name.into();
    }

    pub(crate) fn model(&self) -> &str {
        string(&self.0["model"]["name"])
    }

    pub(crate) fn config(&self) -> &str {
        string(&self.0["model"]["backend"])
    }

    pub(crate) fn metric(&self) -> &str {
        string(&self.0["metric"]["name"])
    }

    pub(crate) fn device(&self) -> &str {
        string(&self.0["runners"][0]["name"])
    }

    pub(crate) fn os(&self) -> &str {
        string(&self.0["runners"][0]["type"])
    }

    pub(crate) fn info(&self, key: &str) -> &str {
        string(&self.0["benchmark"]["extra_info"][key])
    }

    pub(crate) fn detail(&self, key: &str) -> &str {
        string(&self.0["metric"]["extra_info"][key])
    }

    pub(crate) fn is_failure(&self) -> bool {
        self.metric() == FAILURE_METRIC
    }

    pub(crate) fn has_values(&self) -> bool {
        !self.is_failure()
            && self.0["metric"]["benchmark_values"]
                .as_array()
                .is_some_and(|all| all.iter().any(Value::is_number))
    }

    /// Names the record by its cell's model and config, and stores the cell's id and args in it.
    pub(crate) fn named_by(mut self, cell: &CellRef) -> Self {
        // Where a tool's own test was the record's model, it now has to live on in the metric's name.
        if self.detail("subject") == self.model() && !self.model().is_empty() {
            self.0["metric"]["name"] = format!("{} {}", self.model(), self.metric()).into();
        }
        self.0["model"]["name"] = cell.model.as_str().into();
        self.0["model"]["backend"] = cell.config.name.as_str().into();
        let json = |args: &Args| {
            if args.is_empty() {
                String::new()
            } else {
                Value::from(args.clone()).to_string()
            }
        };
        self.with_info("benchmark_config", &json(&cell.row))
            .with_info("config_args", &json(&cell.config.args))
    }

    /// Makes it a result of this cell. The catalog's device replaces a tool's own name for the machine, which is
    /// kept as the instance: hosted runners change CPU from job to job, and would otherwise split the series.
    pub(crate) fn of_cell(self, cell: &CellRef) -> Self {
        let mut record = self
            .named_by(cell)
            .with_info("cell_id", &cell.id().unwrap_or_default());
        for axis in ["side", "repeat"] {
            record = record.with_info(axis, &cell.axis(axis).unwrap_or_default());
        }
        let reported = record.device().to_owned();
        match &cell.variant {
            Some(variant) if reported.is_empty() || !record.info("reader").is_empty() => {
                record.set_device(&variant.label());
                record.with_info("instance", &reported)
            }
            _ => record,
        }
    }
}

pub fn string(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// A number, or a string that holds one.
pub fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| text::finite(&text::plain(value)))
}
