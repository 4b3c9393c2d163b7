//! How an A/B run on one machine decided when to stop. Its verdicts depend on that.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::info::Info;
use super::v3::Record;

/// Each record of such a run carries it, so that the records alone give the run's verdicts again.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Rounds {
    /// When the run began, in milliseconds since the epoch. It tells two runs of one cell apart.
    pub started: u64,
    /// The most rounds that the cell could get.
    pub most: u32,
    /// Whether it looked after each round, and stopped once it was sure.
    pub until_sure: bool,
    /// How many cells the request had. They share one chance of a false alarm.
    pub cells: u32,
}

impl Record {
    pub fn rounds(&self) -> Option<Rounds> {
        serde_json::from_str(self.info(Info::Rounds)).ok()
    }

    pub fn with_rounds(self, rounds: Rounds) -> Self {
        self.with_info(Info::Rounds, &json!(rounds).to_string())
    }
}
