//! A search for the commit that changed a series, and the record that keeps it.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::info::Info;
use super::series_key::SeriesKey;
use super::v3::Record;

/// The metric of such a record. Its one value, 0, is no measurement.
const BISECTION_METRIC: &str = "BISECTION_REPORT";

/// The version of the JSON form of a bisection.
pub const BISECTION_VERSION: u32 = 1;

/// Its fields are those of `benchmatrix bisect --format json`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Bisection {
    pub version: u32,
    pub outcome: Outcome,
    /// The culprit, or the commits that it is among. Full hashes, oldest first.
    pub commits: Vec<String>,
    /// The first line of the culprit's message, once it is found.
    pub subject: String,
    pub good: String,
    pub bad: String,
    /// The series that it followed.
    pub series: SeriesKey,
    pub cell_id: String,
    pub unit: String,
    /// (After − before) ÷ |before|.
    pub change: Option<f64>,
    /// The good and bad commit of each stretch beside `commits` that adds over the tolerance.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rest: Vec<[String; 2]>,
    /// False where it ran out of runs or time, or was interrupted. It can then be continued.
    pub is_final: bool,
    /// About how many more runs would settle it.
    pub more_runs: Option<usize>,
    pub note: String,
    /// When it ended, in seconds since the epoch.
    pub time: i64,
    /// In the order that they were made.
    pub runs: Vec<Probe>,
    /// The commits of `runs`, oldest first.
    pub measured: Vec<Commit>,
    /// How many investigations in a row ended in an error. The note has the last one's cause.
    #[serde(skip_serializing_if = "is_zero")]
    pub breakdowns: u32,
}

fn is_zero(number: &u32) -> bool {
    *number == 0
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Found,
    Narrowed,
    #[default]
    NotReproduced,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Commit {
    pub hash: String,
    /// The first line of its message.
    pub subject: String,
}

/// One run of one commit.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Probe {
    pub commit: String,
    /// None where the commit could not be built or measured.
    pub value: Option<f64>,
    /// Why it has no value.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub failure: String,
    /// Counts from 0 each time that the search was continued, perhaps on another machine.
    pub sitting: u32,
}

impl Bisection {
    pub(crate) fn culprit(&self) -> Option<&str> {
        let is_found = self.outcome == Outcome::Found;
        Some(self.commits.first().filter(|_| is_found)?)
    }

    /// It has the series' names, but is no part of any series.
    pub fn record(&self, benchmark: &str) -> Record {
        let SeriesKey {
            model,
            config,
            device,
            os,
            ..
        } = &self.series;

        Record::new(benchmark, model, config, BISECTION_METRIC, &[0.0])
            .on(&device.to_string(), os)
            .with_info(Info::CellId, &self.cell_id)
            .with_info(Info::Bisection, &json!(self).to_string())
    }
}

impl Record {
    pub fn is_bisection(&self) -> bool {
        self.metric.name == BISECTION_METRIC
    }

    /// None where it is damaged, or of a later release.
    pub fn bisection(&self) -> Option<Bisection> {
        let bisection: Bisection = serde_json::from_str(self.info(Info::Bisection)).ok()?;
        (bisection.version == BISECTION_VERSION).then_some(bisection)
    }
}
