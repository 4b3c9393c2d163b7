//! One series: a value for each run.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::catalog::Better;
use crate::record::{Info, MetricInfo, Record, Rounds, SeriesKey, Settings};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Series {
    pub key: SeriesKey,
    /// Oldest first.
    pub points: Vec<Point>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Point {
    /// An index into the dataset's runs.
    pub run: usize,
    /// Two jobs of one workflow run each give a point.
    pub job: u64,
    /// The mean of the run's samples. They share a machine and a minute, so they count once.
    pub value: f64,
    pub detail: Arc<Detail>,
}

/// What seldom changes from run to run, and so is shared between points.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Detail {
    pub unit: String,
    pub better: Option<Better>,
    /// The config's args, as JSON.
    pub args: String,
    /// The physical machine.
    pub instance: String,
    /// The cell's id.
    pub cell: String,
    /// The record's [`Settings`], as JSON, which takes far less memory than a map.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub settings: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rounds: Option<Rounds>,
}

impl Series {
    pub fn values(&self) -> Vec<f64> {
        self.points.iter().map(|point| point.value).collect()
    }

    /// As of the latest run.
    pub fn detail(&self) -> Arc<Detail> {
        let latest = self.points.last();
        latest.map(|point| point.detail.clone()).unwrap_or_default()
    }
}

impl Detail {
    pub(super) fn of(record: &Record) -> Self {
        let settings = record.settings();

        Self {
            unit: record.metric_info(MetricInfo::Unit).into(),
            better: record.stated_direction(),
            args: record.info(Info::ConfigArgs).into(),
            instance: record.instance().into(),
            cell: record.info(Info::CellId).into(),
            rounds: record.rounds(),
            settings: if settings.is_empty() {
                String::new()
            } else {
                serde_json::json!(settings).to_string()
            },
        }
    }

    pub fn settings(&self) -> Settings {
        serde_json::from_str(&self.settings).unwrap_or_default()
    }
}
