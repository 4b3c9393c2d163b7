//! What makes two records one series.

use serde::{Deserialize, Serialize};

use super::failure::FAILURE_METRIC;
use super::v3::Record;
use crate::catalog::ReportedName;

/// The name of a series: one metric of one model and config, on one device and OS.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SeriesKey {
    pub model: String,
    pub config: String,
    pub device: ReportedName,
    pub os: String,
    pub metric: String,
}

impl SeriesKey {
    pub fn of(record: &Record) -> Self {
        Self {
            model: record.model.name.clone(),
            config: record.model.config.clone(),
            device: record.device().into(),
            os: record.os().into(),
            metric: record.metric.name.clone(),
        }
    }

    /// Outside a pool, `run` names the device `DEVICE (on HOST)`, though the cell's id is the same.
    pub fn is_of_pool(&self) -> bool {
        self.device.host.is_empty()
    }

    pub fn is_of_failure(&self) -> bool {
        self.metric == FAILURE_METRIC
    }

    /// For people. A failure's key has no metric to speak of.
    pub fn shown_metric(&self) -> &str {
        if self.is_of_failure() {
            ""
        } else {
            &self.metric
        }
    }

    /// The device with its OS: `Pixel 8, Android 14`.
    pub fn place(&self) -> String {
        let place = format!("{}, {}", self.device, self.os);
        place.trim_matches([',', ' ']).into()
    }
}
