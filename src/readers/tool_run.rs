//! One run of an ML runtime or server, or one row of a table: a model, its settings, and figures.

use std::collections::HashMap;
use std::mem;

use indexmap::IndexMap;
use serde_json::Value;

use super::home_folders::with_tildes;
use super::private::is_private;
use crate::catalog::{Args, Better};
use crate::record::{FailureKind, Info, MetricInfo, Record, SeriesKey, Stamp};
use crate::text::plain;

/// The member of `benchmark.extra_info` that holds the settings. Unlike those of a metric, they
/// never become part of a stored name, so a sweep can gain or lose a value and keep its series.
const ARGS: &str = "args";
const OCCURRENCE: &str = "occurrence";

#[derive(Default)]
pub struct ToolRun {
    pub model: String,
    /// What was measured, where that is not a model or not the model alone.
    pub test: String,
    pub config: String,
    pub device: String,
    pub os: String,
    /// As [`crate::time::parse`] reads it.
    pub date: String,
    /// The commit of the tool.
    pub build: String,
    pub stamp: Stamp,

    settings: Args,
    figures: IndexMap<String, Figure>,
    failure: Option<String>,
}

struct Figure {
    samples: Vec<f64>,
    unit: String,
    better: Option<Better>,
}

impl ToolRun {
    /// Names the model by its file. A cell replaces that name, so it is a setting as well.
    pub fn name_by_file(&mut self, path: &str) {
        let mut parts = path.rsplit(['/', '\\']).filter(|part| !part.is_empty());

        self.name(parts.next().unwrap_or_default());

        // Two models are often one file name in two folders.
        let folder = parts.next().unwrap_or(".");
        let is_home = matches!(parts.next(), Some("home" | "Users"));
        self.set("model_folder", if is_home { "~" } else { folder });
    }

    /// For what may be a path, or a hub's `org/name`.
    pub fn name_by_id(&mut self, id: &str) {
        let is_path = id.starts_with(['/', '.', '~']) || id.contains('\\');
        match is_path || id.matches('/').count() > 1 {
            true => self.name_by_file(id),
            false => self.name(id),
        }
    }

    pub fn name(&mut self, model: &str) {
        self.model = model.into();
        self.set("model", model);
    }

    /// An empty text sets nothing, and neither does a secret or a person's address.
    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        let value = match value.into() {
            Value::String(text) => with_tildes(text.trim()).into(),
            other => other,
        };

        if value != "" && !is_private(key, &plain(&value)) {
            self.settings.insert(key.into(), value);
        }
    }

    /// Files that state a setting and files that don't must still be told apart.
    pub fn set_defaults(&mut self, keys: &[&str]) {
        for key in keys {
            self.settings.entry(*key).or_insert("default".into());
        }
    }

    /// A figure that a log prints twice counts once, as it came first.
    pub fn lower(&mut self, metric: &str, value: Option<f64>, unit: &str) {
        if !self.has(metric) {
            self.add(metric, value, unit, Some(Better::Lower));
        }
    }

    /// As [`Self::lower`].
    pub fn higher(&mut self, metric: &str, value: Option<f64>, unit: &str) {
        if !self.has(metric) {
            self.add(metric, value, unit, Some(Better::Higher));
        }
    }

    pub fn add(
        &mut self,
        metric: &str,
        samples: impl IntoIterator<Item = f64>,
        unit: &str,
        better: Option<Better>,
    ) {
        for sample in samples {
            let figure = self.figures.entry(metric.into()).or_insert_with(|| Figure {
                samples: Vec::new(),
                unit: unit.into(),
                better,
            });
            figure.samples.push(sample);
        }
    }

    pub fn has(&self, metric: &str) -> bool {
        self.figures.contains_key(metric)
    }

    /// The first cause stands. Its figures then mean nothing, and are left out.
    pub fn fail(&mut self, cause: &str) {
        self.failure.get_or_insert(cause.trim().into());
    }

    pub fn has_failed(&self) -> bool {
        self.failure.is_some()
    }

    pub fn has_figures(&self) -> bool {
        !self.figures.is_empty()
    }

    pub fn into_records(mut self, tool: &str) -> Vec<Record> {
        self.settings.sort_keys();

        if let Some(cause) = &self.failure {
            let cause = match self.model.as_str() {
                "" => format!("{tool}: {cause}"),
                model => format!("{tool}, {model}: {cause}"),
            };
            return vec![self.own(Record::failure(tool, FailureKind::Device, &cause))];
        }

        let record = |(metric, figure): (&String, &Figure)| {
            let record = Record::new(tool, "", "", metric, &figure.samples);
            self.own(record.measured_in(&figure.unit, figure.better))
        };
        self.figures.iter().map(record).collect()
    }

    fn own(&self, mut record: Record) -> Record {
        let test = &self.test;
        record.model.name.clone_from(&self.model);
        if self.model.is_empty() {
            record.model.name.clone_from(test);
            record = record.with_metric_info(MetricInfo::Subject, test);
        } else if !test.is_empty() && !record.is_failure() {
            record.metric.name = format!("{test} {}", record.metric.name);
        }

        record.model.config.clone_from(&self.config);
        record.stamp.clone_from(&self.stamp);

        if !self.settings.is_empty() {
            let args = Value::from(self.settings.clone()).to_string();
            record = record.with_setting(ARGS, &args);
        }
        record
            .on(&self.device, &self.os)
            .with_info(Info::Date, &self.date)
            .with_info(Info::BuildCommit, &self.build)
    }
}

/// For a tool that doesn't say which model it ran. Two runs of one file that look alike may then
/// be of two models, whose mean would be no one's figure. So each gets its number as a setting.
pub fn number_occurrences(mut records: Vec<Record>) -> Vec<Record> {
    let mut seen: HashMap<_, usize> = HashMap::new();

    for record in records.iter_mut().filter(|record| !record.is_failure()) {
        let args = record.setting(ARGS).to_owned();
        let count = seen.entry((SeriesKey::of(record), args)).or_default();
        *count += 1;

        *record = mem::take(record).with_setting(OCCURRENCE, &count.to_string());
    }
    records
}
