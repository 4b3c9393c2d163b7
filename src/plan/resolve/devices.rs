//! Which device variants a request asks for.

use itertools::Itertools;

use crate::catalog::{Catalog, Suite, Variant};
use crate::error::{Error, Result};
use crate::plan::note::Notes;
use crate::plan::request::Request;
use crate::text;

/// The devices that are named, or else the suites'. A platform that is named and still has no
/// device gets its default ones, and so does every platform if nothing at all is named.
pub fn resolve<'a>(
    catalog: &'a Catalog,
    request: &Request,
    suites: &[&Suite],
    notes: &mut Notes,
) -> Vec<&'a Variant> {
    let mut platforms = platforms(catalog, request, notes);
    let typed_names = text::items(&request.devices).unique().collect_vec();

    let mut chosen = Vec::new();
    for typed in &typed_names {
        match variants_named(catalog, typed, &platforms) {
            Ok(variants) => chosen.extend(variants),
            Err(error) => notes.refuse_with(error),
        }
    }

    if typed_names.is_empty() {
        chosen = variants_of_suites(catalog, suites, &platforms);
        if chosen.is_empty() && platforms.is_empty() {
            platforms = catalog.platforms.keys().map(String::as_str).collect();
        }
    }

    // After a misspelled name, a default device would only add notes about cells nobody wanted.
    if !notes.has_refusal() {
        for platform in platforms {
            if !chosen.iter().any(|variant| variant.platform == platform) {
                chosen.extend(default_variants(catalog, platform));
            }
        }
    }

    chosen
        .into_iter()
        .unique_by(|variant| variant.label())
        .collect()
}

fn platforms<'a>(catalog: &'a Catalog, request: &Request, notes: &mut Notes) -> Vec<&'a str> {
    let mut platforms = Vec::new();

    for typed in text::items(&request.os).unique() {
        match catalog.platform(typed) {
            Ok(platform) => platforms.push(platform),
            Err(error) => notes.refuse_with(error),
        }
    }
    platforms.into_iter().unique().collect()
}

/// Whether the variant is on one of the platforms. No platforms at all means any.
fn is_on(platforms: &[&str], variant: &Variant) -> bool {
    platforms.is_empty() || platforms.contains(&variant.platform.as_str())
}

/// The one variant of this name, or all on the platforms that fit this glob.
fn variants_named<'a>(
    catalog: &'a Catalog,
    typed: &str,
    platforms: &[&str],
) -> Result<Vec<&'a Variant>> {
    let unknown = match catalog.variant(typed) {
        Ok(variant) if is_on(platforms, variant) => return Ok(vec![variant]),
        Ok(variant) => return Err(on_other_platform(variant, platforms)),
        Err(unknown) => unknown,
    };

    let fits = |variant: &&Variant| variant.is_covered_by(typed) && is_on(platforms, variant);
    let fitting = catalog.variants.iter().filter(fits).collect_vec();
    if text::is_glob(typed) && !fitting.is_empty() {
        Ok(fitting)
    } else {
        Err(unknown)
    }
}

fn on_other_platform(variant: &Variant, platforms: &[&str]) -> Error {
    let device = variant.label();
    let asked = platforms.join(" or ");

    Error::new(
        format!(
            "Device '{device}' is on {}, not on {asked}",
            variant.platform
        ),
        "Drop the device, or leave the platform out: it follows from the devices.",
    )
}

fn variants_of_suites<'a>(
    catalog: &'a Catalog,
    suites: &[&Suite],
    platforms: &[&str],
) -> Vec<&'a Variant> {
    let names = suites.iter().flat_map(|suite| &suite.devices);
    let variants = names.filter_map(|name| catalog.variant(name).ok());

    variants
        .filter(|variant| is_on(platforms, variant))
        .collect()
}

/// The platform's `default_devices`, or else all of its variants.
fn default_variants<'a>(catalog: &'a Catalog, platform: &str) -> Vec<&'a Variant> {
    match catalog.platforms.get(platform) {
        Some(stated) if !stated.default_devices.is_empty() => {
            let names = stated.default_devices.iter();
            names
                .filter_map(|name| catalog.variant(name).ok())
                .collect()
        }
        _ => {
            let all = catalog.variants.iter();
            all.filter(|variant| variant.platform == platform).collect()
        }
    }
}
