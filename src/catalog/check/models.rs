//! Checks of `[[families]]`, `[[disabled]]` and `[suites]`.

use super::names::{TakenNames, check_name, is_name};
use super::references::{
    expect_config, expect_device, expect_model, expect_need_met, expect_platform,
};
use crate::catalog::assembled::Catalog;
use crate::catalog::finding::{Findings, below};
use crate::catalog::format::{Disabled, Family, Suite, Variant};
use crate::catalog::model_names::MAX_NAME;
use crate::text;

pub fn check_families(catalog: &Catalog, findings: &mut Findings) {
    for (position, family) in catalog.families.iter().enumerate() {
        let path = ["families", &position.to_string()];

        if family.models.is_empty() && family.patterns.is_empty() {
            let next = "Add `models` or `match`.";
            findings.error(&path, "This family has no models", next);
        }
        check_listed_models(catalog, family, &below(&path, "models"), findings);

        for config in &family.configs {
            expect_config(catalog, config, &below(&path, "configs"), findings);
        }
        for need in &family.needs {
            expect_need_met(catalog, need, &below(&path, "needs"), findings);
        }
    }
}

fn check_listed_models(catalog: &Catalog, family: &Family, path: &[&str], findings: &mut Findings) {
    for model in &family.models {
        if !is_model_name(model) {
            findings.error(
                &below(path, model),
                format!("'{model}' can't be a model's name"),
                "Use letters, digits and . _ - / : only. A glob goes under `match`.",
            );
        } else if let Some(first) = catalog.family(model)
            && !std::ptr::eq(first, family)
        {
            let first = first.label();
            findings.warning(
                &below(path, model),
                format!("'{model}' already belongs to the family '{first}'"),
                "The first match decides: move this family up, or drop the name.",
            );
        }
    }
}

fn is_model_name(model: &str) -> bool {
    model.len() <= MAX_NAME && model.split(['/', ':']).all(is_name)
}

pub fn check_disabled(catalog: &Catalog, findings: &mut Findings) {
    for (position, rule) in catalog.disabled.iter().enumerate() {
        let path = ["disabled", &position.to_string()];
        check_disabled_rule(catalog, rule, &path, findings);
    }
}

fn check_disabled_rule(catalog: &Catalog, rule: &Disabled, path: &[&str], findings: &mut Findings) {
    if rule.reason.is_empty() && rule.issue.is_empty() {
        let next = "Add `reason` or `issue`.";
        findings.error(path, "This rule doesn't say why", next);
    }

    // A glob may be meant for models that the catalog accepts and doesn't list.
    for model in rule
        .model
        .iter()
        .filter(|it| !it.is_empty() && !text::is_glob(it))
    {
        expect_model(catalog, model, &below(path, "model"), findings);
    }
    for config in rule.config.iter().filter(|it| !it.is_empty()) {
        expect_config(catalog, config, &below(path, "config"), findings);
    }

    for device in &rule.device {
        let is_covered = |variant: &Variant| variant.is_covered_by(device);
        if !catalog.variants.iter().any(is_covered) {
            expect_device(catalog, device, &below(path, "device"), findings);
        }
    }
}

pub fn check_suites(catalog: &Catalog, findings: &mut Findings) {
    let mut taken = TakenNames::default();

    for (name, suite) in &catalog.suites {
        let path = ["suites", name];
        check_name(name, &path, findings);
        taken.claim(name, &path, findings);

        if suite.models.is_empty() && suite.models_on.is_empty() {
            let cause = format!("Suite '{name}' has no models");
            findings.error(&path, cause, "Add `models`.");
        }
        check_suite_members(catalog, suite, &path, findings);
    }
}

fn check_suite_members(catalog: &Catalog, suite: &Suite, path: &[&str], findings: &mut Findings) {
    for model in &suite.models {
        expect_model(catalog, model, &below(path, "models"), findings);
    }

    let models_on = below(path, "models_on");
    for (platform, models) in &suite.models_on {
        expect_platform(catalog, platform, &models_on, findings);
        for model in models {
            expect_model(catalog, model, &below(&models_on, platform), findings);
        }
    }

    for device in &suite.devices {
        expect_device(catalog, device, &below(path, "devices"), findings);
    }
    for config in &suite.configs {
        expect_config(catalog, config, &below(path, "configs"), findings);
    }
}
