//! Finds a catalog's configs, platforms, devices and workflows by the names that people type.

use itertools::Itertools;

use super::assembled::Catalog;
use super::format::{Config, DEFAULT_VARIANT, Variant, Workflow};
use super::reported::ReportedName;
use crate::error::{Error, Result};
use crate::text;

impl Catalog {
    pub(crate) fn config(&self, name: &str) -> Option<&Config> {
        self.configs
            .iter()
            .find(|config| config.name.eq_ignore_ascii_case(name))
    }

    /// The configs that a name, a sweep's name or a glob stands for.
    pub(crate) fn configs_named(&self, typed: &str) -> Vec<&Config> {
        if typed.is_empty() {
            return Vec::new();
        }

        self.configs
            .iter()
            .filter(|config| config.is_covered_by(typed))
            .collect()
    }

    pub(crate) fn unknown_config(&self, typed: &str) -> Error {
        let names = self.configs.iter().map(|config| &config.name);
        unknown("config", typed, text::suggest(typed, names))
    }

    /// The catalog's spelling of a platform.
    pub(crate) fn platform(&self, typed: &str) -> Result<&str> {
        // Devices that name no platform share one with an empty name, which can't be asked for.
        let names = self.platforms.keys().filter(|name| !name.is_empty());

        match names.clone().find(|name| name.eq_ignore_ascii_case(typed)) {
            Some(name) => Ok(name),
            None => Err(unknown("platform", typed, text::suggest(typed, names))),
        }
    }

    /// The workflow that runs a platform's cells.
    pub(crate) fn workflow_for(&self, platform: &str) -> Option<&Workflow> {
        self.workflows
            .values()
            .find(|workflow| workflow.covers(platform))
    }

    /// Whether one job measures both sides of an A/B cell on this platform.
    pub(crate) fn pairs_on(&self, platform: &str) -> bool {
        let workflow = self.workflow_for(platform);
        workflow.is_some_and(|workflow| workflow.paired)
    }

    /// The variant that `device+variant`, a bare device name or an alias stands for.
    ///
    /// An unknown variant is an error: it never falls back to another of the device.
    pub(crate) fn variant(&self, typed: &str) -> Result<&Variant> {
        let aliased = self
            .variants
            .iter()
            .find(|variant| variant.has_alias(typed));
        if let Some(variant) = aliased {
            return Ok(variant);
        }

        let (device, name) = match typed.split_once('+') {
            Some((device, name)) => (device, Some(name)),
            None => (typed, None),
        };
        let of_device: Vec<&Variant> = self
            .variants
            .iter()
            .filter(|variant| variant.device.eq_ignore_ascii_case(device))
            .collect();

        if of_device.is_empty() {
            let devices = self.variants.iter().map(|variant| &variant.device).unique();
            return Err(unknown("device", typed, text::suggest(device, devices)));
        }
        choose_variant(&of_device, device, name)
    }

    /// The one variant of which this is an alias, or otherwise a name.
    pub(crate) fn variant_named(&self, name: &ReportedName) -> Option<&Variant> {
        let named = self
            .variants
            .iter()
            .filter(|variant| variant.names().are_exactly(name));
        let only_one_of_device = self
            .variants
            .iter()
            .filter(|variant| variant.device.eq_ignore_ascii_case(&name.to_string()));

        named
            .exactly_one()
            .or_else(|_| only_one_of_device.exactly_one())
            .ok()
    }

    /// The variants that results under this name can be of.
    pub(crate) fn variants_reporting(&self, name: &ReportedName) -> impl Iterator<Item = &Variant> {
        self.variants
            .iter()
            .filter(move |variant| variant.names().include(name))
    }
}

/// The named one of a device's variants. With no name, the default one or the only one.
fn choose_variant<'a>(
    variants: &[&'a Variant],
    device: &str,
    name: Option<&str>,
) -> Result<&'a Variant> {
    let wanted = name.unwrap_or(DEFAULT_VARIANT);
    let named = variants
        .iter()
        .find(|variant| variant.name.eq_ignore_ascii_case(wanted));
    if let Some(variant) = named {
        return Ok(variant);
    }

    let cause = match (name, variants) {
        (None, [only]) => return Ok(only),
        // Its cells go to the size that fits them, whichever is asked for.
        (None, [first, ..]) if first.size().is_some() => return Ok(first),
        (None, _) => format!("Device '{device}' has several variants"),
        (Some(name), _) => format!("Unknown variant '{name}' of device '{device}'"),
    };
    let labels = variants.iter().map(|variant| variant.label()).join(", ");
    Err(Error::new(cause, format!("Choose from: {labels}.")))
}

fn unknown(noun: &str, typed: &str, next: String) -> Error {
    Error::new(format!("Unknown {noun} '{typed}'"), next)
}
