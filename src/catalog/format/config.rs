//! `[configs.NAME]`.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::commands::Commands;
use super::values::{Args, OneOrMany, covers};

/// A named recipe for exporting and running a model.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Config {
    #[serde(skip)]
    pub name: String,
    /// The name of its table in the file. It differs from `name` only in a sweep.
    #[serde(skip)]
    pub entry: String,

    /// One line for lists and pickers.
    pub about: String,
    /// The platforms it runs on. The default is all.
    #[serde(with = "OneOrMany")]
    pub platforms: Vec<String>,
    /// Traits, or comparisons such as `memory_gb >= 8`, that a device must meet.
    #[serde(with = "OneOrMany")]
    pub needs: Vec<String>,
    /// With false, it is planned only under --include-disabled.
    pub ready: Option<bool>,
    /// Its settings. `delegate` is what --delegates filters on.
    pub args: Args,
    /// Its own commands. Each key outranks the family's and the catalog's.
    pub commands: Commands,
    // Unfolding empties this, and puts each config's values into its `args`.
    /// Settings with several values. Each combination is a config.
    pub sweep: IndexMap<String, Vec<Value>>,
}

impl Config {
    /// Whether a rule's glob applies to it. A sweep's name covers every config of the sweep.
    pub fn is_covered_by(&self, pattern: &str) -> bool {
        covers(pattern, &self.name) || covers(pattern, &self.entry)
    }

    pub fn delegate(&self) -> &str {
        self.args
            .get("delegate")
            .and_then(Value::as_str)
            .unwrap_or_default()
    }
}
