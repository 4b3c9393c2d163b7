//! The tables that say how results are judged: `[metrics.NAME]` and `[[baselines]]`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::values::Share;

/// How the metrics of one name or glob are judged.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default)]
pub struct MetricRule {
    /// Which way is better.
    pub better: Option<Better>,
    /// The smallest change that matters, as "5%" or 0.05.
    #[serde(with = "Share")]
    pub tolerance: Option<f64>,
}

/// Which way a metric improves.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Better {
    Lower,
    Higher,
}

impl Better {
    pub fn name(self) -> &'static str {
        match self {
            Self::Lower => "lower",
            Self::Higher => "higher",
        }
    }

    pub fn parse(name: &str) -> Option<Self> {
        [Self::Lower, Self::Higher]
            .into_iter()
            .find(|better| better.name() == name)
    }
}

/// A commit from which results no longer compare with those before it.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Baseline {
    /// The first commit measured the new way; at least seven digits of its hash.
    pub commit: String,
    /// A model or glob. Without it, every model.
    pub model: String,
    /// A config or glob. Without it, every config.
    pub config: String,
    /// A device or glob. Without it, every device.
    pub device: String,
    /// A metric or glob. Without it, every metric.
    pub metric: String,
    /// Why earlier results no longer compare.
    pub reason: String,
}
