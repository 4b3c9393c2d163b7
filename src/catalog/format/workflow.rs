//! `[workflows.NAME]`.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::values::OneOrMany;

// A plan's JSON holds this struct, so a field's name and place are part of that format too.
/// A GitHub workflow that runs cells.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Workflow {
    /// Its file name under .github/workflows.
    pub file: String,
    /// The platforms it runs. The default is all.
    #[serde(with = "OneOrMany")]
    pub platforms: Vec<String>,
    /// Who turns its inputs into a matrix: `benchmatrix plan` (the default), or its own script.
    pub planner: Planner,
    /// Whether a dispatch cancels a run of the same branch and commit.
    pub cancels_running: bool,
    /// Each input, with the part of the request it carries or a fixed value.
    pub inputs: IndexMap<String, String>,
    /// The name of the jobs that export models. The default is "export".
    pub export_job: String,
    /// The name of the jobs that measure. The default is "benchmark".
    pub benchmark_job: String,
    /// A glob for its result artifacts. Placeholders tie an artifact to its cell. The default is
    /// "results-{cell_id}*".
    pub results: String,
    /// Whether one job measures both sides of an A/B cell, until sure. Otherwise each side and
    /// repeat is a job of its own.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub paired: bool,
}

/// Who turns a workflow's inputs into its matrix.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Planner {
    /// The workflow calls `benchmatrix plan`.
    #[default]
    Benchmatrix,
    /// The workflow has a script of its own.
    Script,
}

impl Workflow {
    pub fn covers(&self, platform: &str) -> bool {
        let is_named = |name: &String| name.eq_ignore_ascii_case(platform);
        self.platforms.is_empty() || self.platforms.iter().any(is_named)
    }

    /// Whether some platform is covered by both.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.platforms.is_empty() || self.platforms.iter().any(|name| other.covers(name))
    }

    /// The name of the input that carries a part of the request, such as `{models}`.
    pub fn input_for(&self, placeholder: &str) -> Option<&str> {
        self.inputs
            .iter()
            .find(|(_, value)| *value == placeholder)
            .map(|(name, _)| name.as_str())
    }
}
