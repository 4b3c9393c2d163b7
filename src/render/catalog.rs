//! What a catalog offers, for `benchmatrix list`.

use super::table::Table;
use crate::catalog::{Catalog, Family, Suite};
use crate::text::{count, settings};

#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(not(target_arch = "wasm32"), derive(clap::ValueEnum))]
pub enum Listed {
    Models,
    Configs,
    Devices,
    Suites,
}

pub fn listing(catalog: &Catalog, what: Listed) -> Table {
    match what {
        Listed::Models => models(catalog),
        Listed::Configs => configs(catalog),
        Listed::Devices => devices(catalog),
        Listed::Suites => suites(catalog),
    }
}

/// The models that are known by name, and then the globs that take in others.
fn models(catalog: &Catalog) -> Table {
    let mut rows = Vec::new();
    for name in catalog.known_models() {
        let configs = catalog.family(name).map(configs_of).unwrap_or_default();
        rows.push([name.into(), configs]);
    }

    // Without forms for other names, the catalog accepts no model that a glob could add.
    if !catalog.model_names.is_empty() {
        for family in &catalog.families {
            for glob in &family.patterns {
                rows.push([glob.clone(), configs_of(family)]);
            }
        }
    }

    Table::new("", ["model", "configs"], rows)
}

fn configs_of(family: &Family) -> String {
    if family.configs.is_empty() {
        "all".into()
    } else {
        family.configs.join(",")
    }
}

fn configs(catalog: &Catalog) -> Table {
    let head = ["config", "platforms", "needs", "state", "args", "about"];

    let rows = catalog.configs.iter().map(|config| {
        let state = match config.ready {
            Some(false) => "not ready",
            _ => "",
        };
        [
            config.name.clone(),
            config.platforms.join(","),
            config.needs.join(","),
            state.into(),
            settings(&config.args),
            config.about.clone(),
        ]
    });
    Table::new("", head, rows)
}

fn devices(catalog: &Catalog) -> Table {
    let head = [
        "device", "platform", "pools", "traits", "args", "aliases", "about",
    ];

    let rows = catalog.variants.iter().map(|variant| {
        let pools = match variant.pools.len() {
            0 => String::new(),
            pools => pools.to_string(),
        };
        [
            variant.label(),
            variant.platform.clone(),
            pools,
            variant.traits.join(","),
            settings(&variant.args),
            variant.aliases.join(","),
            variant.about.clone(),
        ]
    });
    Table::new("", head, rows)
}

fn suites(catalog: &Catalog) -> Table {
    let rows = catalog
        .suites
        .iter()
        .map(|(name, suite)| [name.clone(), model_counts(suite), suite.about.clone()]);

    Table::new("", ["suite", "models", "about"], rows)
}

/// `12 models, 2 models on ios`.
fn model_counts(suite: &Suite) -> String {
    let mut counts = Vec::new();
    if !suite.models.is_empty() {
        counts.push(count(suite.models.len(), "model"));
    }
    for (platform, models) in &suite.models_on {
        counts.push(format!("{} on {platform}", count(models.len(), "model")));
    }

    counts.join(", ")
}
