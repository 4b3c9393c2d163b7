//! Checks that what one table names, another defines.
//!
//! Each function takes the path of the key that holds the name. Where that key is a list, the
//! finding points at the name within it.

use itertools::Itertools;

use crate::catalog::assembled::Catalog;
use crate::catalog::finding::{Findings, below};
use crate::catalog::needs::{ArgNeed, meets};
use crate::text;

pub fn expect_model(catalog: &Catalog, model: &str, path: &[&str], findings: &mut Findings) {
    let path = below(path, model);

    if catalog.known_model(model).is_none() && !catalog.accepts_name(model) {
        let next = text::suggest(model, catalog.known_models());
        findings.error(&path, format!("Unknown model '{model}'"), next);
    } else if catalog.family(model).is_none() {
        let next = "Add it to a family's `models`.";
        findings.error(&path, format!("No family matches '{model}'"), next);
    }
}

pub fn expect_config(catalog: &Catalog, config: &str, path: &[&str], findings: &mut Findings) {
    if catalog.configs_named(config).is_empty() {
        let error = catalog.unknown_config(config);
        findings.error(&below(path, config), error.cause, error.next);
    }
}

pub fn expect_device(catalog: &Catalog, device: &str, path: &[&str], findings: &mut Findings) {
    if let Err(error) = catalog.variant(device) {
        findings.error(&below(path, device), error.cause, error.next);
    }
}

pub fn expect_platform(catalog: &Catalog, platform: &str, path: &[&str], findings: &mut Findings) {
    if let Err(error) = catalog.platform(platform) {
        findings.error(&below(path, platform), error.cause, error.next);
    }
}

/// A need that no device could meet is an error. One that is only too high is a warning.
pub fn expect_need_met(catalog: &Catalog, need: &str, path: &[&str], findings: &mut Findings) {
    let variants = &catalog.variants;
    if variants.iter().any(|variant| meets(variant, need)) {
        return;
    }
    let path = below(path, need);

    let Some(comparison) = ArgNeed::parse(need) else {
        let traits = variants.iter().flat_map(|variant| &variant.traits);
        let next = text::suggest(need, traits.unique());
        findings.error(&path, format!("No device has the trait '{need}'"), next);
        return;
    };

    let key = comparison.key;
    let Some(arg) = variants.iter().find_map(|variant| variant.args.get(key)) else {
        let keys = variants.iter().flat_map(|variant| variant.args.keys());
        let next = text::suggest(key, keys.unique());
        findings.error(&path, format!("No device has '{key}' in its args"), next);
        return;
    };

    if comparison.compare(arg).is_none() {
        let cause = format!("'{}' is not a number", comparison.bound);
        findings.error(&path, cause, "Write it without a unit.");
    } else {
        let cause = format!("No device meets '{need}'");
        findings.warning(&path, cause, "Add one, or lower it.");
    }
}
