//! Notes on a request whose names all exist, but which would not do what its author meant.

use itertools::Itertools;

use super::excluded::{Obstacle, Reason};
use super::note::Notes;
use super::resolve::{Asked, Exclusion};
use super::rules::ModelRules;
use crate::catalog::{Catalog, Config, Variant, covers};
use crate::error::{Error, Result};
use crate::remedy::Remedy;
use crate::text;

/// Refuses each config that is named outright, and that the model can run on none of the devices.
pub fn refuse_unsupported_configs(rules: &ModelRules, notes: &mut Notes) {
    if rules.asked.request.skip_unsupported {
        return;
    }

    for config in &rules.asked.configs.demanded {
        if let Err(error) = check_runs_somewhere(rules, config) {
            notes.refuse_with(error);
        }
    }
}

fn check_runs_somewhere(rules: &ModelRules, config: &Config) -> Result<()> {
    let is_wanted = |variant: &&Variant| {
        rules.model.is_asked_on(variant) && rules.check_exclusions(config, variant).is_ok()
    };
    let asked = rules.asked.variants.iter().copied();
    let wanted = asked.filter(is_wanted).collect_vec();

    let mut obstacles = Vec::new();
    for variant in &wanted {
        match rules.check_support(config, variant) {
            Ok(()) => return Ok(()),
            Err(obstacle) => obstacles.push(obstacle),
        }
    }
    if obstacles.is_empty() {
        return Ok(());
    }

    let platforms = wanted.iter().copied().map(platform_or_label);
    let causes = obstacles.iter().map(|obstacle| &obstacle.message);
    let cause = format!(
        "Unsupported config '{}' for model '{}' on '{}'. {}",
        config.name,
        rules.model.name,
        platforms.unique().join("', '"),
        causes.unique().join(". "),
    );
    Err(Error::new(cause, way_out(rules, &wanted, &obstacles)))
}

fn platform_or_label(variant: &Variant) -> String {
    if variant.platform.is_empty() {
        variant.label()
    } else {
        variant.platform.clone()
    }
}

/// Offers the configs that the model can run on at least one of the variants.
fn way_out(rules: &ModelRules, variants: &[&Variant], obstacles: &[Obstacle]) -> Remedy {
    let mut choices = Vec::new();
    for config in &rules.family_configs {
        let runs_on = |variant: &&Variant| rules.check_support(config, variant).is_ok();
        if variants.iter().any(runs_on) {
            choices.push(config.name.clone());
        }
    }

    let is_switched_off = obstacles
        .iter()
        .any(|obstacle| matches!(obstacle.reason, Reason::Disabled | Reason::NotReady));
    Remedy::SkipUnsupported {
        choices,
        is_switched_off,
    }
}

/// An exclusion with a slip in it would let through the very jobs that it was meant to stop.
pub fn warn_of_idle_exclusions(catalog: &Catalog, asked: &Asked, notes: &mut Notes) {
    for exclusion in &asked.exclusions {
        if let Some(next) = correction(exclusion, catalog, asked) {
            let message = format!("The exclusion '{exclusion}' matches nothing");
            notes.add(asked.request.severity_of_a_miss(), message, next);
        }
    }
}

/// What may have been meant by the first of an exclusion's globs that fits nothing.
fn correction(exclusion: &Exclusion, catalog: &Catalog, asked: &Asked) -> Option<Remedy> {
    let models = asked.models.iter().map(|model| &model.name);
    if !models.clone().any(|model| covers(exclusion.model, model)) {
        return Some(text::suggest(exclusion.model, models).into());
    }

    let mut configs = catalog.configs.iter();
    if !configs.any(|config| config.is_covered_by(exclusion.config)) {
        return Some(catalog.unknown_config(exclusion.config).next);
    }

    let variants = catalog.variants.iter();
    if !variants
        .clone()
        .any(|variant| variant.is_covered_by(exclusion.device))
    {
        return Some(text::suggest(exclusion.device, variants.map(Variant::label)).into());
    }
    None
}
