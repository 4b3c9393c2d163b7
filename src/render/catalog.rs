//! What there is to ask for.

use super::Table;
use crate::catalog::{Catalog, Config, Suite, Variant};
use crate::text::{self, count, settings};

#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(not(target_arch = "wasm32"), derive(clap::ValueEnum))]
pub enum Listed {
    Models,
    Configs,
    Devices,
    Suites,
}

pub fn listing(catalog: &Catalog, what: Listed) -> Table {
    let joined = |names: &[String]| names.join(",");
    match what {
        Listed::Models => {
            let configs = |own: &[String]| {
                if own.is_empty() {
                    "all".into()
                } else {
                    joined(own)
                }
            };
            let known = catalog.known_models().map(|name| {
                [
                    name.into(),
                    catalog
                        .family(name)
                        .map(|f| configs(&f.configs))
                        .unwrap_or_default(),
                ]
            });
            let families = catalog
                .families
                .iter()
                .filter(|_| !catalog.model_names.is_empty());
            let matched = families.flat_map(|family| {
                family
                    .patterns
                    .iter()
                    .map(move |glob| [glob.clone(), configs(&family.configs)])
            });
            Table::new("", ["model", "configs"], known.chain(matched))
        }
        Listed::Configs => {
            let row = |config: &Config| {
                let state = if config.ready == Some(false) {
                    "not ready"
                } else {
                    ""
                };
                [
                    config.name.clone(),
                    joined(&config.platforms),
                    joined(&config.needs),
                    state.into(),
                    settings(&config.args),
                    config.about.clone(),
                ]
            };
            Table::new(
                "",
                ["config", "platforms", "needs", "state", "args", "about"],
                catalog.configs.iter().map(row),
            )
        }
        Listed::Devices => {
            let row = |v: &Variant| {
                let pools = if v.pools.is_empty() {
                    String::new()
                } else {
                    v.pools.len().to_string()
                };
                [
                    v.label(),
                    v.platform.clone(),
                    pools,
                    joined(&v.traits),
                    settings(&v.args),
                    joined(&v.aliases),
                    v.about.clone(),
                ]
            };
            Table::new(
                "",
                [
                    "device", "platform", "pools", "traits", "args", "aliases", "about",
                ],
                catalog.variants.iter().map(row),
            )
        }
        Listed::Suites => {
            let row = |(name, suite): (&String, &Suite)| {
                let shared = (!suite.models.is_empty()).then(|| count(suite.models.len(), "model"));
                let own = suite.models_on.iter().map(|(platform, models)| {
                    format!("{} on {platform}", count(models.len(), "model"))
                });
                [
                    name.clone(),
                    text::some_of(shared.into_iter().chain(own), usize::MAX),
                    suite.about.clone(),
                ]
            };
            Table::new(
                "",
                ["suite", "models", "about"],
                catalog.suites.iter().map(row),
            )
        }
    }
}
