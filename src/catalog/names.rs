//! Looking things up by the names that people type.

use super::{Catalog, Config, Family, Variant, template};
use crate::error::{Error, Result};
use crate::order::unique;
use crate::text;

/// What a device's bare name means, where it has several variants.
pub const DEFAULT_VARIANT: &str = "public";
/// The parts that a form in `model_names` is made of.
pub const NAME_PARTS: [&str; 3] = ["org", "name", "tag"];
/// Hugging Face allows 96 characters on each side of the slash.
pub const MAX_NAME: usize = 200;

impl Catalog {
    pub(crate) fn known_models(&self) -> impl Iterator<Item = &str> {
        self.models.values().map(|(name, _)| name.as_str())
    }

    /// The catalog's spelling of a model that it lists.
    pub(crate) fn known_model(&self, typed: &str) -> Option<&str> {
        self.models
            .get(&typed.to_ascii_lowercase())
            .map(|(name, _)| name.as_str())
    }

    /// Whether a name has one of the forms in `model_names`.
    pub(crate) fn accepts_name(&self, name: &str) -> bool {
        self.name_parts(name).is_some()
    }

    /// The `{org}`, `{name}` and `{tag}` of a model, by the first form that fits.
    pub(crate) fn name_parts<'a>(&'a self, name: &'a str) -> Option<Vec<(&'a str, &'a str)>> {
        let sound = name.len() <= MAX_NAME && !name.contains("..");
        self.model_names
            .iter()
            .filter(|_| sound)
            .find_map(|form| fit(form, name))
    }

    /// The first family that lists or matches a model.
    pub(crate) fn family(&self, model: &str) -> Option<&Family> {
        let listed = self
            .models
            .get(&model.to_ascii_lowercase())
            .and_then(|known| known.1);
        let earlier = &self.families[..listed.unwrap_or(self.families.len())];
        let matched = earlier
            .iter()
            .find(|family| family.patterns.iter().any(|glob| text::glob(glob, model)));
        matched.or_else(|| self.families.get(listed?))
    }

    /// The configs that a name, a sweep's name or a glob stands for.
    pub(crate) fn configs_named(&self, typed: &str) -> Vec<&Config> {
        self.configs
            .iter()
            .filter(|config| !typed.is_empty() && config.is_covered_by(typed))
            .collect()
    }

    pub(crate) fn config(&self, name: &str) -> Option<&Config> {
        self.configs
            .iter()
            .find(|config| config.name.eq_ignore_ascii_case(name))
    }

    pub(crate) fn unknown_config(&self, typed: &str) -> Error {
        Error::new(
            format!("Unknown config '{typed}'"),
            text::suggest(typed, self.configs.iter().map(|c| &c.name)),
        )
    }

    /// The catalog's spelling of a platform.
    pub(crate) fn platform(&self, typed: &str) -> Result<&str> {
        let named = || self.platforms.keys().filter(|name| !name.is_empty());
        let found = named()
            .find(|name| name.eq_ignore_ascii_case(typed))
            .map(String::as_str);
        found.ok_or_else(|| {
            Error::new(
                format!("Unknown platform '{typed}'"),
                text::suggest(typed, named()),
            )
        })
    }

    /// The variant that `name+variant`, a bare name or an alias stands for. It never falls back to another.
    pub(crate) fn variant(&self, typed: &str) -> Result<&Variant> {
        let same = |a: &str, b: &str| a.eq_ignore_ascii_case(b);
        if let Some(found) = self
            .variants
            .iter()
            .find(|v| v.aliases.iter().any(|alias| same(alias, typed)))
        {
            return Ok(found);
        }
        let (device, name) = typed
            .split_once('+')
            .map_or((typed, None), |(device, name)| (device, Some(name)));
        let own: Vec<_> = self
            .variants
            .iter()
            .filter(|variant| same(&variant.device, device))
            .collect();
        if let Some(found) = own
            .iter()
            .find(|variant| same(&variant.name, name.unwrap_or(DEFAULT_VARIANT)))
        {
            return Ok(found);
        }
        let choices = || {
            format!(
                "Choose from: {}.",
                text::some_of(own.iter().map(|v| v.label()), usize::MAX)
            )
        };
        match (own.as_slice(), name) {
            ([only], None) => Ok(only),
            ([], _) => {
                let devices = unique(self.variants.iter().map(|variant| &variant.device));
                Err(Error::new(
                    format!("Unknown device '{typed}'"),
                    text::suggest(device, devices),
                ))
            }
            (_, None) => Err(Error::new(
                format!("Device '{device}' has several variants"),
                choices(),
            )),
            (_, Some(name)) => Err(Error::new(
                format!("Unknown variant '{name}' of device '{device}'"),
                choices(),
            )),
        }
    }
}

fn fit<'a>(form: &'a str, mut rest: &'a str) -> Option<Vec<(&'a str, &'a str)>> {
    let mut parts = Vec::new();
    for (literal, part) in template::pieces(form) {
        rest = rest.strip_prefix(literal)?;
        let Some(part) = part else { continue };
        let end = rest
            .find(|c| !text::is_name_char(c) || (c == '.' && part == "org"))
            .unwrap_or(rest.len());
        let (value, tail) = rest.split_at(end);
        // A name that starts with a dash would read as an option on a command line.
        if matches!(value, "" | ".") || (parts.is_empty() && value.starts_with('-')) {
            return None;
        }
        parts.push((part, value));
        rest = tail;
    }
    rest.is_empty().then_some(parts)
}
