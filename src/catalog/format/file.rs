//! The top level of a catalog file.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::budget::Budget;
use super::commands::Commands;
use super::config::Config;
use super::device::Device;
use super::metric::{Baseline, MetricTables};
use super::models::{Disabled, Family, Suite};
use super::under_test::UnderTest;
use super::values::{Args, OneOrMany};
use super::workflow::Workflow;

/// The file that holds a project's own catalog.
pub const FILE_NAME: &str = "benchmatrix.toml";

/// The version of the format that this release reads.
pub const VERSION: i64 = 1;

/// What there is to benchmark, and which combinations work.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(title = "benchmatrix catalog")]
#[schemars(extend("required" = ["version"]))]
#[schemars(extend("dependencies" = {
    "devices": ["configs", "families"],
    "configs": ["devices", "families"],
    "families": ["devices", "configs"],
}))]
pub struct CatalogFile {
    /// The version of this format: 1.
    pub(crate) version: i64,
    /// The catalog's name, shown in plans. The default is "benchmarks".
    pub(crate) name: String,
    /// One line on what is benchmarked.
    pub(crate) about: String,
    /// Shown to a person who is about to start a run.
    pub(crate) notice: String,
    /// OWNER/NAME of the repository whose workflows run the benchmarks.
    pub(crate) repo: String,
    /// The repository whose commits are measured, where that is another.
    pub(crate) under_test: Option<UnderTest>,
    /// The benchmark's name in result records. The default is the catalog's name.
    pub(crate) benchmark: String,
    /// Forms of model names to accept though unlisted, made of {org}, {name} and {tag}.
    #[serde(with = "OneOrMany")]
    pub(crate) model_names: Vec<String>,
    /// Where a cell's exported model is stored. The default is "artifacts/{config_id}/model.zip".
    pub(crate) model_path: String,
    /// Values that `--set KEY=VALUE` can change, with their defaults.
    pub(crate) params: Args,
    /// A matrix row's keys in order, with placeholders for values.
    pub(crate) matrix: Args,
    /// Groups of devices, such as an operating system.
    pub(crate) platforms: IndexMap<String, Platform>,
    /// The GitHub workflows that run the cells.
    pub(crate) workflows: IndexMap<String, Workflow>,
    /// How `benchmatrix run` builds and measures a cell.
    pub(crate) commands: Commands,
    /// How much device time may be spent.
    pub(crate) budget: Budget,

    // Assembling empties the next two, into the `variants` and `configs` of the `Catalog`.
    /// The machines that benchmarks run on.
    #[serde(rename = "devices")]
    pub(in crate::catalog) device_tables: IndexMap<String, Device>,
    /// Named recipes for exporting and running a model.
    #[serde(rename = "configs")]
    pub(in crate::catalog) config_tables: IndexMap<String, Config>,

    /// Which configs a model gets. The first family that matches decides.
    pub(crate) families: Vec<Family>,
    /// Combinations that are switched off, and why.
    pub(crate) disabled: Vec<Disabled>,
    /// Named requests.
    pub(crate) suites: IndexMap<String, Suite>,
    /// Rules for metrics, by name or glob. Narrowed rules come first, then the first that matches.
    pub(crate) metrics: IndexMap<String, MetricTables>,
    /// Commits at which a series starts afresh.
    pub(crate) baselines: Vec<Baseline>,
}

impl CatalogFile {
    /// Whether it has any table that only planning uses.
    pub(in crate::catalog) fn describes_runs(&self) -> bool {
        let lengths = [
            self.device_tables.len(),
            self.config_tables.len(),
            self.families.len(),
            self.platforms.len(),
            self.workflows.len(),
            self.disabled.len(),
            self.suites.len(),
            self.matrix.len(),
            self.params.len(),
        ];
        lengths.iter().any(|&length| length > 0)
    }
}

/// A group of devices, such as an operating system.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Platform {
    /// The devices of a request that names none. The default is all.
    #[serde(with = "OneOrMany")]
    pub default_devices: Vec<String>,
}
