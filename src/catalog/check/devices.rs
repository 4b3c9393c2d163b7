//! Checks of `[platforms]` and `[devices]`.

use std::collections::HashMap;

use super::names::{TakenNames, check_name};
use super::references::expect_platform;
use crate::catalog::assembled::Catalog;
use crate::catalog::finding::Findings;
use crate::catalog::format::Variant;
use crate::catalog::template;
use crate::text;

pub fn check_platforms(catalog: &Catalog, findings: &mut Findings) {
    for (name, platform) in &catalog.platforms {
        for device in &platform.default_devices {
            check_default_device(catalog, name, device, findings);
        }

        // A catalog with no device at all has its own error.
        let is_on_it = |variant: &Variant| variant.platform == *name;
        if !catalog.variants.is_empty() && !catalog.variants.iter().any(is_on_it) {
            let cause = format!("'{name}' has no device");
            findings.error(&["platforms", name], cause, "Add one, or remove it.");
        }
    }
}

fn check_default_device(catalog: &Catalog, platform: &str, device: &str, findings: &mut Findings) {
    let path = ["platforms", platform, "default_devices", device];

    match catalog.variant(device) {
        Ok(variant) if variant.platform == platform => {}
        Ok(_) => {
            let cause = format!("'{device}' is not on {platform}");
            findings.error(&path, cause, "Name one that is.");
        }
        Err(error) => findings.error(&path, error.cause, error.next),
    }
}

pub fn check_devices(catalog: &Catalog, findings: &mut Findings) {
    let mut taken = TakenNames::default();
    let mut pool_owners = HashMap::new();
    let mut row_placeholders = catalog.matrix.values().flat_map(template::names);
    let row_takes_pool = row_placeholders.any(|name| name == "pool");

    for variant in &catalog.variants {
        check_names(variant, &mut taken, findings);

        if !catalog.platforms.contains_key(&variant.platform) {
            let path = ["devices", &variant.device, "platform"];
            expect_platform(catalog, &variant.platform, &path, findings);
        }

        check_size(variant, findings);
        warn_of_shared_pools(variant, &mut pool_owners, findings);
        if row_takes_pool && variant.pools.is_empty() {
            findings.error(
                &path_of(variant),
                format!("'{}' has no pools", variant.label()),
                r#"Add `pools = ["..."]`: the matrix row takes {pool} from it."#,
            );
        }
    }
}

fn check_names(variant: &Variant, taken: &mut TakenNames, findings: &mut Findings) {
    let path = path_of(variant);

    check_name(&variant.device, &path, findings);
    if !variant.name.is_empty() {
        check_name(&variant.name, &path, findings);
    }

    taken.claim(&variant.label(), &path, findings);
    for alias in &variant.aliases {
        taken.claim(alias, &path, findings);
    }
}

fn check_size(variant: &Variant, findings: &mut Findings) {
    let key = &variant.sized_by;

    if !key.is_empty() && variant.size().is_none() {
        findings.error(
            &path_of(variant),
            format!("'{}' has no number '{key}' in its args", variant.label()),
            "Add one: the device's `sized_by` names it.",
        );
    }
}

/// `owners` holds each pool seen so far, with the last variant that listed it.
fn warn_of_shared_pools<'a>(
    variant: &'a Variant,
    owners: &mut HashMap<String, &'a Variant>,
    findings: &mut Findings,
) {
    for pool in variant.pools.iter().map(text::plain) {
        let Some(earlier) = owners.insert(pool.clone(), variant) else {
            continue;
        };

        let mut path = path_of(variant);
        path.extend(["pools", &pool]);

        let label = variant.label();
        let earlier = earlier.label();
        findings.warning(
            &path,
            format!("A pool of '{label}' is listed twice: '{earlier}' has it too"),
            "Both would measure the same machines. Check that this is meant.",
        );
    }
}

fn path_of(variant: &Variant) -> Vec<&str> {
    match variant.name.as_str() {
        "" => vec!["devices", &variant.device],
        name => vec!["devices", &variant.device, "variants", name],
    }
}
