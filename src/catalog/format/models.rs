//! The tables that say which models run, and with what: `[[families]]`, `[[disabled]]` and
//! `[suites.NAME]`.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};

use super::commands::Commands;
use super::values::{Args, OneOrMany};
use crate::text;

/// How many of its globs and models stand in for the name of a family that has none.
const NAMES_IN_LABEL: usize = 2;

/// Models that get the same configs.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Family {
    /// What to call it in explanations.
    pub name: String,
    /// Its models. These are known names.
    #[serde(with = "OneOrMany")]
    pub models: Vec<String>,
    /// Globs for further models.
    #[serde(rename = "match", with = "OneOrMany")]
    pub patterns: Vec<String>,
    /// Its configs, in order. The default is all.
    #[serde(with = "OneOrMany")]
    pub configs: Vec<String>,
    /// Traits, or comparisons such as `memory_gb >= 8`, that a device must meet.
    #[serde(with = "OneOrMany")]
    pub needs: Vec<String>,
    /// Values for {model.KEY}.
    pub args: Args,
    /// A warning for each of its models that is planned.
    pub warn: String,
    /// Its own commands. Each key outranks the catalog's.
    pub commands: Commands,
}

impl Family {
    pub fn label(&self) -> String {
        if self.name.is_empty() {
            text::some_of(self.patterns.iter().chain(&self.models), NAMES_IN_LABEL)
        } else {
            self.name.clone()
        }
    }

    /// Whether one of its globs fits the model. Its listed models don't count.
    pub fn matches(&self, model: &str) -> bool {
        self.patterns
            .iter()
            .any(|pattern| text::glob(pattern, model))
    }
}

/// Combinations that are switched off. It needs a `reason` or an `issue`.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Disabled {
    /// Models or globs. Without it, every model.
    #[serde(with = "OneOrMany")]
    pub model: Vec<String>,
    /// Configs or globs. Without it, every config.
    #[serde(with = "OneOrMany")]
    pub config: Vec<String>,
    /// Devices or globs. Without it, every device.
    #[serde(with = "OneOrMany")]
    pub device: Vec<String>,
    /// Why they are switched off.
    pub reason: String,
    /// A link to the issue.
    pub issue: String,
}

/// A named request.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Suite {
    /// One line for lists and pickers.
    pub about: String,
    /// Its models on every platform.
    #[serde(with = "OneOrMany")]
    pub models: Vec<String>,
    /// Further models, by platform.
    #[serde(deserialize_with = "lists_by_name")]
    #[schemars(with = "IndexMap<String, OneOrMany>")]
    pub models_on: IndexMap<String, Vec<String>>,
    /// Its devices, unless the request names some.
    #[serde(with = "OneOrMany")]
    pub devices: Vec<String>,
    /// Its configs, unless the request names some.
    #[serde(with = "OneOrMany")]
    pub configs: Vec<String>,
}

/// Reads a table in which each list may be written as one string.
fn lists_by_name<'de, D: Deserializer<'de>>(
    from: D,
) -> Result<IndexMap<String, Vec<String>>, D::Error> {
    let written: IndexMap<String, OneOrMany> = Deserialize::deserialize(from)?;
    let lists = written
        .into_iter()
        .map(|(name, list)| (name, list.into_vec()));

    Ok(lists.collect())
}
