//! From TOML text to a catalog: parse, unfold variants and sweeps, fill in defaults, check.

use serde_json::{Value, json};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::finding::{Finding, Findings};
use super::format::{CATALOG, VERSION};
use super::{Args, Catalog, Config, Variant, check, parts};
use crate::order::Order;
use crate::text;
use crate::text::members;

/// GitHub's contents API serves no larger file in one reply.
const MAX_BYTES: usize = 1 << 20;
const MAX_CONFIGS: usize = 1000;
const MAX_FINDINGS: usize = 200;

pub fn read(toml: &str) -> (Option<Catalog>, Vec<Finding>) {
    read_with(toml, check::all)
}

/// The tests check the bundled catalogs, so a start of the program need not.
pub fn read_bundled(toml: &str) -> Option<Catalog> {
    read_with(toml, |_, _| {}).0
}

fn read_with(toml: &str, check: fn(&Catalog, &mut Findings)) -> (Option<Catalog>, Vec<Finding>) {
    if toml.len() > MAX_BYTES {
        return (
            None,
            vec![Finding::error(
                0..0,
                "The catalog is over the limit of 1 MiB",
                "Split it in two.",
            )],
        );
    }
    let (table, errors) = DeTable::parse_recoverable(toml);
    let root = Spanned::new(0..0, DeValue::Table(table.into_inner()));
    let mut findings = Findings {
        root: &root,
        all: Vec::new(),
    };
    for error in &errors {
        let cause = format!("This is not valid TOML: {}", error.message());
        findings.all.push(Finding::error(
            error.span().unwrap_or(0..0),
            cause,
            "Correct the syntax here.",
        ));
    }
    let catalog = errors.is_empty().then(|| assemble(&mut findings)).flatten();
    catalog
        .iter()
        .for_each(|catalog| check(catalog, &mut findings));
    let mut all = findings.all;
    let sound = !all.iter().any(|finding| finding.is_error);
    all.order_by_key(|finding| (!finding.is_error, finding.span.start));
    if let Some(cut) = all.get(MAX_FINDINGS) {
        let cause = format!("{} more problems follow", all.len() - MAX_FINDINGS);
        all[MAX_FINDINGS] = Finding {
            cause,
            next: "Correct those above first.".into(),
            ..cut.clone()
        };
        all.truncate(MAX_FINDINGS + 1);
    }
    (catalog.filter(|_| sound), all)
}

fn assemble(findings: &mut Findings) -> Option<Catalog> {
    let file = CATALOG.keep("catalog", findings.root, &mut findings.all)?;
    match file["version"].as_i64() {
        Some(VERSION) => {}
        Some(newer) if newer > VERSION => {
            // Its keys mean nothing to this release, so findings about them would mislead.
            findings.all.clear();
            findings.error(
                &["version"],
                format!("This catalog has format version {newer}"),
                "Upgrade benchmatrix.",
            );
            return None;
        }
        _ => findings.error(
            &["version"],
            "The catalog states no known version",
            "Start it with `version = 1`.",
        ),
    }
    let mut catalog = parts::catalog(&file);
    for (name, entry) in members(&file["devices"]) {
        catalog.variants.extend(variants(name, entry));
    }
    for (name, entry) in members(&file["configs"]) {
        let unfolded = configs(name, entry, MAX_CONFIGS - catalog.configs.len(), findings);
        catalog.configs.extend(unfolded);
    }
    fill_in(&mut catalog);
    Some(catalog)
}

/// A variant adds to its device's traits and args, and takes the device's other values where it has none.
fn variants(name: &str, entry: &Value) -> Vec<Variant> {
    let device = parts::variant(name, "", entry);
    let mut all = Vec::new();
    for (name, entry) in members(&entry["variants"]) {
        let own = parts::variant("", name, entry);
        let mut variant = Variant {
            name: own.name,
            aliases: own.aliases,
            ..device.clone()
        };
        variant.traits.extend(own.traits);
        variant.args.extend(own.args);
        if !own.about.is_empty() {
            variant.about = own.about;
        }
        if !own.pools.is_empty() {
            variant.pools = own.pools;
        }
        if !own.reports_as.is_empty() {
            variant.reports_as = own.reports_as;
        }
        all.push(variant);
    }
    let default = all
        .iter()
        .position(|variant| variant.name == super::names::DEFAULT_VARIANT)
        .unwrap_or(0);
    match all.get_mut(default) {
        Some(variant) => variant.aliases.extend(device.aliases),
        None => all.push(device),
    }
    all
}

/// `cpu` with `sweep = { threads = [4, 8] }` gives `cpu_threads4` and `cpu_threads8`.
fn configs(name: &str, entry: &Value, room: usize, findings: &mut Findings) -> Vec<Config> {
    let mut all = vec![parts::config(name, entry)];
    let axes =
        || members(&entry["sweep"]).filter_map(|(key, values)| Some((key, values.as_array()?)));
    if axes().fold(1usize, |size, (_, values)| {
        size.saturating_mul(values.len().max(1))
    }) > room
    {
        let cause = format!("With '{name}' the catalog is over the limit of {MAX_CONFIGS} configs");
        findings.error(&["configs", name], cause, "Sweep fewer values.");
        return Vec::new();
    }
    for (key, values) in axes() {
        if values.is_empty() {
            findings.error(
                &["configs", name, "sweep", key],
                format!("'{key}' has no values"),
                "List at least one.",
            );
            continue;
        }
        let with = |config: &Config, value: &Value| {
            let mut config = config.clone();
            let word = text::plain(value);
            let gap = if word.starts_with(|c: char| c.is_ascii_digit()) {
                ""
            } else {
                "_"
            };
            config.name = format!(
                "{}_{}",
                config.name,
                text::file_safe(&format!("{key}{gap}{word}"))
            );
            config.args.insert(key.clone(), value.clone());
            config
        };
        all = all
            .iter()
            .flat_map(|config| values.iter().map(move |value| with(config, value)))
            .collect();
    }
    all
}

fn fill_in(catalog: &mut Catalog) {
    let or = |text: &mut String, default: &str| {
        if text.is_empty() {
            *text = default.into();
        }
    };
    or(&mut catalog.name, "benchmarks");
    or(&mut catalog.benchmark, &catalog.name);
    or(&mut catalog.model_path, "artifacts/{config_id}/model.zip");
    for workflow in catalog.workflows.values_mut() {
        or(&mut workflow.export_job, "export");
        or(&mut workflow.benchmark_job, "benchmark");
        or(&mut workflow.results, "results-{cell_id}*");
    }
    if catalog.matrix.is_empty() {
        let keys = [
            "cell_id",
            "export_id",
            "model",
            "config",
            "device",
            "variant",
            "pool",
        ];
        let has_pools = catalog
            .variants
            .iter()
            .any(|variant| !variant.pools.is_empty());
        catalog.matrix = keys
            .iter()
            .filter(|&&key| key != "pool" || has_pools)
            .map(|key| (key.to_string(), json!(format!("{{{key}}}"))))
            .collect::<Args>();
    }
    // Without a [platforms] table, the devices say which platforms there are.
    let implied = catalog.platforms.is_empty();
    for variant in &mut catalog.variants {
        match catalog
            .platforms
            .keys()
            .find(|name| name.eq_ignore_ascii_case(&variant.platform))
        {
            Some(name) => variant.platform.clone_from(name),
            None if implied => drop(
                catalog
                    .platforms
                    .insert(variant.platform.clone(), Default::default()),
            ),
            None => {}
        }
    }
    let listed = catalog
        .families
        .iter()
        .enumerate()
        .flat_map(|(i, f)| f.models.iter().map(move |m| (m, Some(i))));
    for (model, family) in listed {
        catalog
            .models
            .entry(model.to_ascii_lowercase())
            .or_insert_with(|| (model.clone(), family));
    }
    let in_suites = catalog
        .suites
        .values()
        .flat_map(|s| s.models.iter().chain(s.models_on.values().flatten()));
    for model in in_suites {
        if catalog.accepts_name(model) {
            catalog
                .models
                .entry(model.to_ascii_lowercase())
                .or_insert_with(|| (model.clone(), None));
        }
    }
}
