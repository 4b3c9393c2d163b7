//! Checks of `[metrics]`.

use super::references::{expect_config, expect_device};
use crate::catalog::assembled::Catalog;
use crate::catalog::finding::{Findings, below};
use crate::catalog::format::{Limit, MetricRule, MetricTables, Variant, covers};
use crate::catalog::pattern::Pattern;
use crate::catalog::reported::ReportedName;
use crate::text;

/// Says whether the `min` of a metric is above its `max`.
///
/// Units are known in `record/`, which builds on the catalog. So a caller brings that knowledge.
pub type AreCrossed = fn(metric: &str, min: &Limit, max: &Limit) -> bool;

pub fn are_crossed_in_one_unit(_metric: &str, min: &Limit, max: &Limit) -> bool {
    min.unit == max.unit && min.value > max.value
}

pub fn check_metrics(catalog: &Catalog, are_crossed: AreCrossed, findings: &mut Findings) {
    for (pattern, tables) in &catalog.metrics {
        for (position, rule) in tables.rules().iter().enumerate() {
            let position = position.to_string();
            let path = match tables {
                MetricTables::One(_) => vec!["metrics", pattern],
                MetricTables::Several(_) => vec!["metrics", pattern, &position],
            };

            if let (Some(min), Some(max)) = (&rule.min, &rule.max)
                && are_crossed(pattern, min, max)
            {
                let cause = format!("No value is at least {min} and at most {max}");
                findings.error(&below(&path, "min"), cause, "Swap `min` and `max`.");
            }
            check_tolerance(catalog, pattern, rule, &path, findings);
            check_pattern(pattern, rule, &below(&path, "pattern"), findings);
            check_model(catalog, &rule.model, &below(&path, "model"), findings);
            check_config(catalog, &rule.config, &below(&path, "config"), findings);
            check_device(catalog, &rule.device, &below(&path, "device"), findings);
        }
    }
}

/// A file is read before it is known which cell it is of.
fn check_pattern(metric: &str, rule: &MetricRule, path: &[&str], findings: &mut Findings) {
    let Some(written) = &rule.pattern else {
        return;
    };

    if text::is_glob(metric) {
        let cause = format!("A pattern needs a metric's name, and '{metric}' is a glob");
        findings.error(path, cause, "Give the pattern a table of its own.");
    } else if rule.is_narrowed() {
        let cause = "A pattern can't be narrowed to a model, config or device";
        findings.error(path, cause, "Move it to a rule without those keys.");
    } else if let Err(error) = Pattern::new(metric, written) {
        findings.error(path, error.cause, error.next);
    }
}

/// With no tolerance, every run of a noisy metric would be a change.
fn check_tolerance(
    catalog: &Catalog,
    pattern: &str,
    rule: &MetricRule,
    path: &[&str],
    findings: &mut Findings,
) {
    if rule.tolerance != Some(0.0) {
        return;
    }

    let is_as_wide = |(other_pattern, other): &(&str, &MetricRule)| {
        text::glob(other_pattern, pattern)
            && covers(&other.model, &rule.model)
            && covers(&other.config, &rule.config)
            && covers(&other.device, &rule.device)
    };
    let inherited = || {
        let mut wider = catalog.metric_rules().filter(is_as_wide);
        wider.find_map(|(_, other)| other.exact)
    };

    if rule.exact.or_else(inherited) != Some(true) {
        findings.error(
            &below(path, "tolerance"),
            "Only an exact metric can have a tolerance of 0",
            r#"Add `exact = true`, or write a share like "1%"."#,
        );
    }
}

/// A glob may be meant for models that the catalog accepts and doesn't list.
fn check_model(catalog: &Catalog, model: &str, path: &[&str], findings: &mut Findings) {
    let lists_models = catalog.known_models().next().is_some();
    if !lists_models || model.is_empty() || text::is_glob(model) {
        return;
    }

    if catalog.known_model(model).is_none() && !catalog.accepts_name(model) {
        let next = text::suggest(model, catalog.known_models());
        findings.error(path, format!("Unknown model '{model}'"), next);
    }
}

fn check_config(catalog: &Catalog, config: &str, path: &[&str], findings: &mut Findings) {
    if !catalog.configs.is_empty() && !config.is_empty() {
        expect_config(catalog, config, path, findings);
    }
}

/// A rule can name a device as results do. Which names a glob will meet there is not known yet.
fn check_device(catalog: &Catalog, device: &str, path: &[&str], findings: &mut Findings) {
    let is_covered = |variant: &Variant| variant.is_covered_by(device);
    if catalog.variants.is_empty() || catalog.variants.iter().any(is_covered) {
        return;
    }

    let reported = ReportedName::from(device);
    if !text::is_glob(device) && catalog.variants_reporting(&reported).next().is_none() {
        expect_device(catalog, device, path, findings);
    }
}
