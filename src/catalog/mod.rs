//! The catalog: what there is to ask for, and which combinations work.

mod build;
mod check;
mod finding;
mod format;
mod names;
mod needs;
mod parts;
mod reported;
mod shape;
pub mod template;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::error::{Error, Result};
use crate::text;
pub use finding::Finding;
pub use format::json_schema;
pub use needs::meets;
pub use reported::{DeviceNames, PoolKind, ReportedName, device_label};

/// Key-value settings, in the order they were written.
pub type Args = serde_json::Map<String, Value>;

/// The file that holds a project's own catalog.
pub const FILE_NAME: &str = "benchmatrix.toml";

/// The catalogs that are compiled in. The first is the default.
pub const BUNDLED: [(&str, &str); 2] = [
    ("executorch", include_str!("../../catalogs/executorch.toml")),
    (
        "executorch-cuda",
        include_str!("../../catalogs/executorch-cuda.toml"),
    ),
];

/// A validated catalog of models, configs, devices and the rules between them.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Catalog {
    pub(crate) name: String,
    pub(crate) about: String,
    pub(crate) notice: String,
    pub(crate) repo: String,
    pub(crate) benchmark: String,
    pub(crate) model_names: Vec<String>,
    pub(crate) model_path: String,
    pub(crate) params: Args,
    pub(crate) matrix: Args,
    pub(crate) platforms: IndexMap<String, Platform>,
    pub(crate) workflows: IndexMap<String, Workflow>,
    pub(crate) families: Vec<Family>,
    pub(crate) disabled: Vec<Disabled>,
    pub(crate) suites: IndexMap<String, Suite>,
    pub(crate) metrics: IndexMap<String, MetricRule>,
    pub(crate) baselines: Vec<Baseline>,
    /// Every device variant, in the file's order.
    pub(crate) variants: Vec<Variant>,
    /// Every config, with sweeps unfolded.
    pub(crate) configs: Vec<Config>,
    /// Known models by their lower-case name: the catalog's spelling, and the first family that lists it.
    models: IndexMap<String, (String, Option<usize>)>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Platform {
    pub default_devices: Vec<String>,
}

/// One kind of machine that a job can run on. A device without variants has one, whose name is empty.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Variant {
    pub device: String,
    pub name: String,
    pub about: String,
    pub platform: String,
    pub traits: Vec<String>,
    pub args: Args,
    pub pools: Vec<Value>,
    pub aliases: Vec<String>,
    pub reports_as: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Config {
    pub name: String,
    /// The entry in the file. It differs from the name only in a sweep.
    pub entry: String,
    pub about: String,
    pub platforms: Vec<String>,
    pub needs: Vec<String>,
    pub ready: Option<bool>,
    pub args: Args,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Family {
    pub name: String,
    pub models: Vec<String>,
    pub patterns: Vec<String>,
    /// Empty means every config.
    pub configs: Vec<String>,
    pub needs: Vec<String>,
    pub args: Args,
    pub warn: String,
}

/// Each field that is left empty matches everything.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Disabled {
    pub model: String,
    pub config: String,
    pub device: String,
    pub reason: String,
    pub issue: String,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Suite {
    pub about: String,
    pub models: Vec<String>,
    pub models_on: IndexMap<String, Vec<String>>,
    pub devices: Vec<String>,
    pub configs: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Workflow {
    pub file: String,
    /// Empty means every platform.
    pub platforms: Vec<String>,
    pub planner: Planner,
    pub cancels_running: bool,
    pub inputs: IndexMap<String, String>,
    pub export_job: String,
    pub benchmark_job: String,
    pub results: String,
}

/// Who turns a workflow's inputs into its matrix.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Planner {
    #[default]
    Benchmatrix,
    Script,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Better {
    Lower,
    Higher,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct MetricRule {
    pub better: Option<Better>,
    pub tolerance: Option<f64>,
}

/// A commit from which results no longer compare with those before it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Baseline {
    pub commit: String,
    pub model: String,
    pub config: String,
    pub device: String,
    pub metric: String,
    pub reason: String,
}

impl Catalog {
    /// Reads a catalog from the text of its TOML file.
    ///
    /// # Errors
    /// Lists every problem in the text, each with its line.
    pub fn parse(toml: &str) -> Result<Self> {
        let (catalog, findings) = Self::check(toml);
        catalog.ok_or_else(|| {
            let lines: Vec<_> = findings
                .iter()
                .filter(|f| f.is_error)
                .map(|f| f.one_line(toml))
                .collect();
            Error::new(
                lines.join("\n"),
                "Correct the catalog; `benchmatrix check` shows each problem in its place.",
            )
        })
    }

    /// One of the catalogs that are compiled in: `executorch` or `executorch-cuda`.
    ///
    /// # Errors
    /// There is none of that name.
    pub fn bundled(name: &str) -> Result<Self> {
        bundled_text(name)
            .and_then(build::read_bundled)
            .ok_or_else(|| {
                Error::new(
                    format!("There is no bundled catalog '{name}'"),
                    text::suggest(name, BUNDLED.map(|b| b.0)),
                )
            })
    }

    /// Every error and warning in the text, and the catalog if none is an error.
    pub(crate) fn check(toml: &str) -> (Option<Self>, Vec<Finding>) {
        build::read(toml)
    }

    /// The variants that results under this name can be of.
    pub(crate) fn variants_reporting(&self, name: &ReportedName) -> impl Iterator<Item = &Variant> {
        self.variants
            .iter()
            .filter(move |variant| variant.names().include(name))
    }

    /// The workflow that runs a platform's cells.
    pub(crate) fn workflow_for(&self, platform: &str) -> Option<&Workflow> {
        self.workflows
            .values()
            .find(|workflow| workflow.covers(platform))
    }
}

pub fn bundled_text(name: &str) -> Option<&'static str> {
    BUNDLED
        .iter()
        .find(|(known, _)| known.eq_ignore_ascii_case(name))
        .map(|found| found.1)
}

/// Whether a rule's glob, which may be left out, covers a name.
pub fn covers(pattern: &str, name: &str) -> bool {
    pattern.is_empty() || text::glob(pattern, name)
}

impl Better {
    pub fn name(self) -> &'static str {
        if self == Self::Higher {
            "higher"
        } else {
            "lower"
        }
    }

    pub fn parse(name: &str) -> Option<Self> {
        [Self::Lower, Self::Higher]
            .into_iter()
            .find(|better| better.name() == name)
    }
}

impl Variant {
    pub fn label(&self) -> String {
        device_label(&self.device, &self.name)
    }

    pub fn names(&self) -> DeviceNames<'_> {
        DeviceNames {
            device: &self.device,
            variant: &self.name,
            aliases: &self.aliases,
            reports_as: &self.reports_as,
        }
    }

    /// A bare device name covers all its variants here.
    pub fn is_covered_by(&self, pattern: &str) -> bool {
        covers(pattern, &self.device)
            || covers(pattern, &self.label())
            || self
                .aliases
                .iter()
                .any(|alias| alias.eq_ignore_ascii_case(pattern))
    }
}

impl Config {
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

impl Family {
    pub fn label(&self) -> String {
        match self.name.as_str() {
            "" => text::some_of(self.patterns.iter().chain(&self.models), 2),
            name => name.into(),
        }
    }
}

impl Workflow {
    pub fn covers(&self, platform: &str) -> bool {
        self.platforms.is_empty()
            || self
                .platforms
                .iter()
                .any(|own| own.eq_ignore_ascii_case(platform))
    }

    /// The name of the input that carries a part of the request, such as `{models}`.
    pub fn input_for(&self, placeholder: &str) -> Option<&str> {
        self.inputs
            .iter()
            .find(|(_, value)| *value == placeholder)
            .map(|(name, _)| name.as_str())
    }
}
