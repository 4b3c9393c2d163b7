//! The catalog as the rest of the program uses it: the file, with its defaults filled in and its
//! variants and sweeps unfolded.

use std::mem;
use std::ops::{Deref, DerefMut};

use indexmap::IndexMap;

use super::finding::Findings;
use super::format::{Args, CatalogFile, Commands, Config, Family, MetricRule, Platform, Variant};
use super::model_names::{self, NameParts};
use super::pattern::Pattern;
use super::sweep::unfold_sweeps;
use crate::error::{Error, Result};

/// The keys of a matrix row in a catalog with no `[matrix]`. Each holds the placeholder of its
/// name, and `pool` follows them where a device has pools.
const DEFAULT_ROW: [&str; 6] = [
    "cell_id",
    "export_id",
    "model",
    "config",
    "device",
    "variant",
];

/// A validated catalog of models, configs, devices and the rules between them.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Catalog {
    file: CatalogFile,
    /// Every device variant, in the file's order.
    pub(crate) variants: Vec<Variant>,
    /// Every config, with sweeps unfolded.
    pub(crate) configs: Vec<Config>,
    /// The models that a family or a suite lists, by their names in lower case.
    models: IndexMap<String, KnownModel>,
    /// It says how results are judged, and nothing about what to run.
    pub(crate) is_rules_only: bool,
}

#[derive(Debug, Clone, PartialEq)]
struct KnownModel {
    /// As the catalog first spells it.
    name: String,
    /// The position of the first family that lists it. There is none if only a suite does.
    family: Option<usize>,
}

/// The file's keys read as fields of the catalog, such as `catalog.suites`, so that a new key is
/// declared only once.
#[doc(hidden)]
impl Deref for Catalog {
    type Target = CatalogFile;

    fn deref(&self) -> &CatalogFile {
        &self.file
    }
}

#[doc(hidden)]
impl DerefMut for Catalog {
    fn deref_mut(&mut self) -> &mut CatalogFile {
        &mut self.file
    }
}

impl Catalog {
    pub(super) fn assemble(mut file: CatalogFile, findings: &mut Findings) -> Self {
        let is_rules_only = !file.describes_runs();
        let configs = unfold_sweeps(mem::take(&mut file.config_tables), findings);
        let mut variants: Vec<Variant> = mem::take(&mut file.device_tables)
            .into_iter()
            .flat_map(|(name, device)| device.into_variants(&name))
            .collect();

        fill_in_names(&mut file);
        if file.matrix.is_empty() {
            file.matrix = default_row(&variants);
        }
        settle_platforms(&mut file.platforms, &mut variants);

        Self {
            models: index_models(&file),
            file,
            variants,
            configs,
            is_rules_only,
        }
    }

    /// Refuses a catalog from which no request can be planned.
    pub(crate) fn expect_cells(&self) -> Result<()> {
        if !self.is_rules_only {
            return Ok(());
        }

        Err(Error::new(
            "The catalog has no devices, configs or families, so it has nothing to run",
            "Add a [devices.NAME], a [configs.NAME] and a [[families]] table.",
        ))
    }

    /// Each metric's name or glob, with a rule for it. Narrowed rules come first, and otherwise
    /// the order is the file's. For each key, the first rule that matches and states it decides.
    pub(crate) fn metric_rules(&self) -> impl Iterator<Item = (&str, &MetricRule)> {
        let all = self.metrics.iter().flat_map(|(pattern, tables)| {
            tables.rules().iter().map(|rule| (pattern.as_str(), rule))
        });

        let narrowed = all.clone().filter(|(_, rule)| rule.is_narrowed());
        narrowed.chain(all.filter(|(_, rule)| !rule.is_narrowed()))
    }

    /// The metrics' patterns, which the checks have shown to be valid.
    pub(crate) fn patterns(&self) -> Vec<Pattern> {
        let pattern =
            |(metric, rule): (&str, &MetricRule)| Pattern::new(metric, rule.pattern.as_ref()?).ok();
        self.metric_rules().filter_map(pattern).collect()
    }

    pub(crate) fn known_models(&self) -> impl Iterator<Item = &str> {
        self.models.values().map(|model| model.name.as_str())
    }

    /// The catalog's spelling of a model that it lists.
    pub(crate) fn known_model(&self, typed: &str) -> Option<&str> {
        let model = self.models.get(&typed.to_ascii_lowercase())?;
        Some(&model.name)
    }

    /// The first family that lists or matches a model.
    pub(crate) fn family(&self, model: &str) -> Option<&Family> {
        let known = self.models.get(&model.to_ascii_lowercase());
        let listed_at = known.and_then(|known| known.family);

        self.families
            .iter()
            .enumerate()
            .find(|&(position, family)| listed_at == Some(position) || family.matches(model))
            .map(|(_, family)| family)
    }

    /// Each key is the config's, else the family's, else the catalog's.
    pub(crate) fn commands_for(&self, model: &str, config: &str) -> Commands {
        let of_config = self.configs.iter().find(|known| known.name == config);
        let tables = [
            of_config.map(|config| &config.commands),
            self.family(model).map(|family| &family.commands),
            Some(&self.commands),
        ];

        let stated = tables.into_iter().flatten();
        stated.fold(Commands::default(), Commands::or)
    }

    /// Whether a name has one of the forms in `model_names`.
    pub(crate) fn accepts_name(&self, name: &str) -> bool {
        self.name_parts(name).is_some()
    }

    /// The `{org}`, `{name}` and `{tag}` of a model, by the first form that fits.
    pub(crate) fn name_parts<'a>(&'a self, name: &'a str) -> Option<NameParts<'a>> {
        model_names::split(&self.model_names, name)
    }
}

fn fill_in_names(file: &mut CatalogFile) {
    fill_if_empty(&mut file.name, "benchmarks");
    fill_if_empty(&mut file.benchmark, &file.name);
    fill_if_empty(&mut file.model_path, "artifacts/{config_id}/model.zip");

    for workflow in file.workflows.values_mut() {
        fill_if_empty(&mut workflow.export_job, "export");
        fill_if_empty(&mut workflow.benchmark_job, "benchmark");
        fill_if_empty(&mut workflow.results, "results-{cell_id}*");
    }
}

fn fill_if_empty(text: &mut String, default: &str) {
    if text.is_empty() {
        *text = default.into();
    }
}

fn default_row(variants: &[Variant]) -> Args {
    let mut keys = DEFAULT_ROW.to_vec();
    if variants.iter().any(|variant| !variant.pools.is_empty()) {
        keys.push("pool");
    }

    keys.into_iter()
        .map(|key| (key.into(), format!("{{{key}}}").into()))
        .collect()
}

/// Gives each variant its platform's spelling. Without a `[platforms]` table, the devices say
/// which platforms there are.
fn settle_platforms(platforms: &mut IndexMap<String, Platform>, variants: &mut [Variant]) {
    let are_implied = platforms.is_empty();

    for variant in variants {
        let spelling = platforms
            .keys()
            .find(|name| name.eq_ignore_ascii_case(&variant.platform));

        if let Some(spelling) = spelling {
            variant.platform.clone_from(spelling);
        } else if are_implied {
            platforms.insert(variant.platform.clone(), Platform::default());
        }
    }
}

fn index_models(file: &CatalogFile) -> IndexMap<String, KnownModel> {
    let mut models = IndexMap::new();
    let mut add = |name: &str, family: Option<usize>| {
        let model = KnownModel {
            name: name.into(),
            family,
        };
        models.entry(name.to_ascii_lowercase()).or_insert(model);
    };

    for (position, family) in file.families.iter().enumerate() {
        for name in &family.models {
            add(name, Some(position));
        }
    }

    // Any other name in a suite is a mistake, which the checks report.
    for suite in file.suites.values() {
        let on_platforms = suite.models_on.values().flatten();
        for name in suite.models.iter().chain(on_platforms) {
            if model_names::split(&file.model_names, name).is_some() {
                add(name, None);
            }
        }
    }

    models
}
