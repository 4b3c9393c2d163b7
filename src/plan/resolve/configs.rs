//! Which configs a request asks for, by name or by delegate.

use itertools::Itertools;

use crate::catalog::{Catalog, Config, Suite};
use crate::plan::note::Notes;
use crate::plan::request::Request;
use crate::text;

pub struct AskedConfigs<'a> {
    /// In the order asked for. An empty list lets every config through.
    pub filter: Vec<&'a Config>,
    /// Those that are named outright, and not by a glob, a sweep or a suite. A model that can't
    /// run one of them is a refusal.
    pub demanded: Vec<&'a Config>,
}

/// The suites' configs count only where the request names none itself.
pub fn resolve<'a>(
    catalog: &'a Catalog,
    request: &Request,
    suites: &[&Suite],
    notes: &mut Notes,
) -> AskedConfigs<'a> {
    let typed_names = text::items(&request.configs).unique().collect_vec();
    if typed_names.is_empty() {
        let names = suites.iter().flat_map(|suite| &suite.configs);
        return AskedConfigs {
            filter: once_each(names.flat_map(|name| catalog.configs_named(name))),
            demanded: Vec::new(),
        };
    }

    let mut filter = Vec::new();
    let mut demanded = Vec::new();
    for typed in typed_names {
        let found = catalog.configs_named(typed);
        if found.is_empty() {
            notes.refuse_with(catalog.unknown_config(typed));
        }

        for config in found {
            filter.push(config);
            if config.name.eq_ignore_ascii_case(typed) {
                demanded.push(config);
            }
        }
    }

    AskedConfigs {
        filter: once_each(filter),
        demanded: once_each(demanded),
    }
}

pub fn resolve_delegates<'a>(
    catalog: &'a Catalog,
    request: &Request,
    notes: &mut Notes,
) -> Vec<&'a str> {
    let of_configs = catalog.configs.iter().map(Config::delegate);
    let known = of_configs
        .filter(|name| !name.is_empty())
        .unique()
        .collect_vec();

    let mut chosen = Vec::new();
    for typed in text::items(&request.delegates).unique() {
        let fits = |name: &&str| text::glob(typed, name);
        let fitting = known.iter().copied().filter(fits).collect_vec();

        if fitting.is_empty() {
            notes.refuse(
                format!("Unknown delegate '{typed}'"),
                text::suggest(typed, &known),
            );
        }
        chosen.extend(fitting);
    }
    chosen.into_iter().unique().collect()
}

/// The configs in the order of their first appearance.
pub fn once_each<'a>(configs: impl IntoIterator<Item = &'a Config>) -> Vec<&'a Config> {
    configs
        .into_iter()
        .unique_by(|&config| &config.name)
        .collect()
}
