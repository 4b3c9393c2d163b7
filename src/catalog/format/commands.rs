//! `[commands]`, and the same table under a family or a config.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;

use super::length::Length;

/// The stopping rule's error rates are known up to this many rounds.
pub const MOST_ROUNDS: u32 = 1000;

/// How `benchmatrix run` builds and measures a cell. Each command is a shell line.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Commands {
    /// Builds a model and config into $BENCH_EXPORT, once for each side. "" is none.
    pub export: Option<String>,
    /// Makes one run. Its results go to $BENCH_RESULTS or stdout; else it is timed whole.
    pub measure: Option<String>,
    /// How long one command may take, such as "10m". The default is "1h".
    pub timeout: Option<Length>,
    /// Runs of each side that are thrown away first. The default is 0.
    pub warmup: Option<u32>,
    /// The most rounds that a cell gets while it is in doubt. The default is 40.
    pub max_repeat: Option<u32>,
}

impl Commands {
    /// How long one command may take.
    pub fn longest(&self) -> Duration {
        self.timeout
            .map_or(Duration::from_hours(1), |length| length.0)
    }

    /// The most rounds that a cell gets while it is in doubt.
    pub fn most_rounds(&self) -> usize {
        self.max_repeat.unwrap_or(40) as usize
    }

    /// Takes from `other` what these don't state.
    pub fn or(self, other: &Self) -> Self {
        Self {
            export: self.export.or_else(|| other.export.clone()),
            measure: self.measure.or_else(|| other.measure.clone()),
            timeout: self.timeout.or(other.timeout),
            warmup: self.warmup.or(other.warmup),
            max_repeat: self.max_repeat.or(other.max_repeat),
        }
    }
}
