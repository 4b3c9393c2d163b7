//! The tables that say how results are judged: `[metrics.NAME]` and `[[baselines]]`.

use std::borrow::Cow;
use std::slice;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::limit::Limit;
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
    /// The metric has no noise, so one run a side decides. Its default tolerance is 0.
    pub exact: Option<bool>,
    /// A value below this is a regression, whatever the base. A number, or a string like "50 MB".
    pub min: Option<Limit>,
    /// A value above this is a regression, whatever the base. A number, or a string like "50 MB".
    pub max: Option<Limit>,
    /// Leaves the metric out of `compare` and `history`.
    pub ignore: Option<bool>,
    /// A regular expression that finds the metric in any log. Its group takes the number.
    pub pattern: Option<String>,
    /// A model or glob. Without it, every model.
    pub model: String,
    /// A config or glob. Without it, every config.
    pub config: String,
    /// A device or glob. Without it, every device.
    pub device: String,
}

impl MetricRule {
    /// Whether it is for some models, configs or devices only.
    pub fn is_narrowed(&self) -> bool {
        let patterns = [&self.model, &self.config, &self.device];
        patterns.iter().any(|pattern| !pattern.is_empty())
    }
}

/// The rules under one name: a `[metrics.NAME]` table, or several `[[metrics.NAME]]`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(untagged)]
pub enum MetricTables {
    // This comes first, since serde can also read a struct from a list.
    Several(Vec<MetricRule>),
    One(Box<MetricRule>),
}

impl MetricTables {
    pub fn rules(&self) -> &[MetricRule] {
        match self {
            Self::Several(rules) => rules,
            Self::One(rule) => slice::from_ref(rule),
        }
    }
}

impl JsonSchema for MetricTables {
    fn schema_name() -> Cow<'static, str> {
        "MetricTables".into()
    }

    /// One schema for both forms: `properties` applies only to a table, and `items` to a list.
    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let mut schema = MetricRule::json_schema(generator);

        schema.insert("items".into(), schema.clone().into());
        schema.insert("type".into(), json!(["object", "array"]));
        schema
    }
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

    /// Takes it as people spell it: `Higher`, `max`, `lower_is_better`, `customBiggerIsBetter`.
    pub fn parse(text: &str) -> Option<Self> {
        let letters = text.to_ascii_lowercase().replace([' ', '_', '-', '.'], "");

        let mut word = letters.as_str();
        for start in ["custom", "prefers", "the"] {
            word = word.strip_prefix(start).unwrap_or(word);
        }
        for end in ["better", "best", "is", "the"] {
            word = word.strip_suffix(end).unwrap_or(word);
        }

        match word {
            "higher" | "high" | "highest" | "bigger" | "big" | "larger" | "large" | "greater"
            | "more" | "up" | "max" | "maximum" | "maximize" | "maximise" | "increase"
            | "increasing" | "↑" => Some(Self::Higher),
            "lower" | "low" | "lowest" | "smaller" | "small" | "less" | "lesser" | "fewer"
            | "down" | "min" | "minimum" | "minimize" | "minimise" | "decrease" | "decreasing"
            | "↓" => Some(Self::Lower),
            _ => None,
        }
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
    /// The id of the alert that this accepts. `benchmatrix accept` writes it.
    pub alert: String,
    /// The series that the alert had. It is accepted for no others.
    pub series: Vec<AcceptedSeries>,
    /// For an alert whose results name no commit: when it began, in seconds since 1970.
    pub time: Option<i64>,
}

/// A series by its very names, which are no globs.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default)]
pub struct AcceptedSeries {
    /// Its model.
    pub model: String,
    /// Its config.
    pub config: String,
    /// Its device, as results name it.
    pub device: String,
    /// The device's operating system.
    pub os: String,
    /// Its metric.
    pub metric: String,
    /// The change that was accepted, as a share. A noisy step that outgrows it is open again.
    pub change: Option<f64>,
}

impl Baseline {
    pub fn is_acceptance(&self) -> bool {
        !self.alert.is_empty()
    }
}
