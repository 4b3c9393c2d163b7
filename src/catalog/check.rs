//! The rules between a catalog's parts: every name that is used exists, and none is used twice.

use indexmap::IndexMap;
use serde_json::Value;

use super::finding::Findings;
use super::names::{MAX_NAME, NAME_PARTS};
use super::{Catalog, Variant, needs, template};
use crate::error::Error;
use crate::order::unique;
use crate::text;

pub fn all(catalog: &Catalog, findings: &mut Findings) {
    let mut check = Check { catalog, findings };
    check.top();
    check.devices();
    check.configs();
    check.families();
    check.rules();
    check.suites();
    check.templates();
    check.workflows();
}

/// Names, each with what had it last.
type Seen = IndexMap<String, String>;

struct Check<'a, 'b> {
    catalog: &'a Catalog,
    findings: &'a mut Findings<'b>,
}

impl Check<'_, '_> {
    fn top(&mut self) {
        let catalog = self.catalog;
        for (key, is_empty, example) in [
            (
                "devices",
                catalog.variants.is_empty(),
                "a [devices.NAME] table",
            ),
            (
                "configs",
                catalog.configs.is_empty(),
                "a [configs.NAME] table",
            ),
            (
                "families",
                catalog.families.is_empty(),
                "a [[families]] table with `models = [...]`",
            ),
        ] {
            if is_empty {
                self.findings.error(
                    &[key],
                    format!("The catalog has no {key}"),
                    format!("Add {example}."),
                );
            }
        }
        if !catalog.repo.is_empty()
            && catalog.repo.split('/').filter(|part| is_name(part)).count() != 2
        {
            self.findings.error(
                &["repo"],
                format!("'{}' is not a repository", catalog.repo),
                "Write OWNER/NAME.",
            );
        }
        for (name, platform) in &catalog.platforms {
            for typed in &platform.default_devices {
                let path = ["platforms", name, "default_devices", typed];
                match catalog.variant(typed) {
                    Ok(variant) if variant.platform == *name => {}
                    Ok(_) => self.findings.error(
                        &path,
                        format!("'{typed}' is not on {name}"),
                        "Name one that is.",
                    ),
                    Err(error) => self.fail(&path, error),
                }
            }
            if !catalog.variants.is_empty()
                && !catalog
                    .variants
                    .iter()
                    .any(|variant| variant.platform == *name)
            {
                self.findings.error(
                    &["platforms", name],
                    format!("'{name}' has no device"),
                    "Add one, or remove it.",
                );
            }
        }
    }

    fn devices(&mut self) {
        let (mut names, mut pools) = (Seen::new(), Seen::new());
        for variant in &self.catalog.variants {
            let (label, at) = (variant.label(), path_of(variant));
            self.name(&at, &variant.device);
            if !variant.name.is_empty() {
                self.name(&at, &variant.name);
            }
            for name in std::iter::once(&label).chain(&variant.aliases) {
                self.once(&at, name, &mut names);
            }
            if !self.catalog.platforms.contains_key(&variant.platform) {
                self.platforms(
                    &["devices", &variant.device, "platform"],
                    std::slice::from_ref(&variant.platform),
                );
            }
            for pool in variant.pools.iter().map(text::plain) {
                if let Some(first) = pools.insert(pool.clone(), label.clone()) {
                    let cause =
                        format!("A pool of '{label}' is listed twice: '{first}' has it too");
                    let next = "Both would measure the same machines. Check that this is meant.";
                    self.findings
                        .warning(&[&at[..], &["pools", &pool]].concat(), cause, next);
                }
            }
            if variant.pools.is_empty()
                && self
                    .catalog
                    .matrix
                    .values()
                    .any(|v| template::names(v).contains(&"pool"))
            {
                let next = "Add `pools = [\"...\"]`: the matrix row takes {pool} from it.";
                self.findings
                    .error(&at, format!("'{label}' has no pools"), next);
            }
        }
    }

    fn configs(&mut self) {
        let (mut names, mut entry) = (Seen::new(), None);
        for config in &self.catalog.configs {
            let at = ["configs", config.entry.as_str()];
            self.name(&at, &config.name);
            self.once(&at, &config.name, &mut names);
            if entry.replace(&config.entry) != Some(&config.entry) {
                self.platforms(&["configs", &config.entry, "platforms"], &config.platforms);
                self.needs(&["configs", &config.entry, "needs"], &config.needs);
            }
        }
    }

    fn families(&mut self) {
        for (position, family) in self.catalog.families.iter().enumerate() {
            let n = &position.to_string();
            if family.models.is_empty() && family.patterns.is_empty() {
                self.findings.error(
                    &["families", n],
                    "This family has no models",
                    "Add `models` or `match`.",
                );
            }
            for model in &family.models {
                let at = ["families", n, "models", model];
                if !model.split(['/', ':']).all(is_name) || model.len() > MAX_NAME {
                    let next = "Use letters, digits and . _ - / : only. A glob goes under `match`.";
                    self.findings
                        .error(&at, format!("'{model}' can't be a model's name"), next);
                } else if let Some(first) = self
                    .catalog
                    .family(model)
                    .filter(|first| !std::ptr::eq(*first, family))
                {
                    let cause = format!(
                        "'{model}' already belongs to the family '{}'",
                        first.label()
                    );
                    self.findings.warning(
                        &at,
                        cause,
                        "The first match decides: move this family up, or drop the name.",
                    );
                }
            }
            self.config_names(&["families", n, "configs"], &family.configs);
            self.needs(&["families", n, "needs"], &family.needs);
        }
    }

    fn rules(&mut self) {
        for (position, rule) in self.catalog.disabled.iter().enumerate() {
            let n = &position.to_string();
            if rule.reason.is_empty() && rule.issue.is_empty() {
                self.findings.error(
                    &["disabled", n],
                    "This rule doesn't say why",
                    "Add `reason` or `issue`.",
                );
            }
            if !rule.model.is_empty() && !text::is_glob(&rule.model) {
                self.model(&["disabled", n, "model"], &rule.model);
            }
            if !rule.config.is_empty() {
                self.config_names(
                    &["disabled", n, "config"],
                    std::slice::from_ref(&rule.config),
                );
            }
            if !self
                .catalog
                .variants
                .iter()
                .any(|variant| variant.is_covered_by(&rule.device))
            {
                self.device(&["disabled", n, "device"], &rule.device);
            }
        }
        for (position, baseline) in self.catalog.baselines.iter().enumerate() {
            if baseline.commit.len() < 7 || !baseline.commit.chars().all(|c| c.is_ascii_hexdigit())
            {
                let next = "Set `commit` to at least seven digits of its hash.";
                self.findings.error(
                    &["baselines", &position.to_string(), "commit"],
                    "This names no commit",
                    next,
                );
            }
        }
    }

    fn suites(&mut self) {
        let mut names = Seen::new();
        for (name, suite) in &self.catalog.suites {
            self.name(&["suites", name], name);
            self.once(&["suites", name], name, &mut names);
            if suite.models.is_empty() && suite.models_on.is_empty() {
                self.findings.error(
                    &["suites", name],
                    format!("Suite '{name}' has no models"),
                    "Add `models`.",
                );
            }
            for model in &suite.models {
                self.model(&["suites", name, "models", model], model);
            }
            for (platform, models) in &suite.models_on {
                self.platforms(
                    &["suites", name, "models_on"],
                    std::slice::from_ref(platform),
                );
                for model in models {
                    self.model(&["suites", name, "models_on", platform, model], model);
                }
            }
            for device in &suite.devices {
                self.device(&["suites", name, "devices", device], device);
            }
            self.config_names(&["suites", name, "configs"], &suite.configs);
        }
    }

    fn templates(&mut self) {
        let catalog = self.catalog;
        let mut known: Vec<String> = template::OF_EXPORT
            .into_iter()
            .chain(template::OF_CELL)
            .map(Into::into)
            .collect();
        known.extend(NAME_PARTS.map(|part| format!("model.{part}")));
        let mut add = |prefix: &str, keys: Vec<&String>| {
            known.extend(
                unique(keys)
                    .into_iter()
                    .map(|key| format!("{prefix}.{key}")),
            );
        };
        add("params", catalog.params.keys().collect());
        add(
            "model",
            catalog
                .families
                .iter()
                .flat_map(|family| family.args.keys())
                .collect(),
        );
        add(
            "config",
            catalog
                .configs
                .iter()
                .flat_map(|config| config.args.keys())
                .collect(),
        );
        add(
            "device",
            catalog
                .variants
                .iter()
                .flat_map(|variant| variant.args.keys())
                .collect(),
        );
        for (key, value) in &catalog.matrix {
            self.placeholders(&["matrix", key], value, &known);
            if matches!(key.as_str(), "side" | "repeat" | "commit") {
                self.findings.error(
                    &["matrix", key],
                    format!("An A/B run adds the key '{key}'"),
                    "Rename it.",
                );
            }
        }
        self.placeholders(&["model_path"], &catalog.model_path.as_str().into(), &known);
        for (name, workflow) in &catalog.workflows {
            self.placeholders(
                &["workflows", name, "results"],
                &workflow.results.as_str().into(),
                &known,
            );
        }
        for form in &catalog.model_names {
            self.placeholders(
                &["model_names", form],
                &form.as_str().into(),
                &NAME_PARTS.map(String::from),
            );
        }
    }

    fn workflows(&mut self) {
        let params = self
            .catalog
            .params
            .keys()
            .map(|key| format!("params.{key}"));
        let known: Vec<String> = template::OF_REQUEST
            .into_iter()
            .map(Into::into)
            .chain(params)
            .collect();
        for (name, workflow) in &self.catalog.workflows {
            if !is_name(&workflow.file) {
                let next =
                    "Set `file` to its name under .github/workflows, like \"benchmark.yml\".";
                self.findings.error(
                    &["workflows", name, "file"],
                    format!("Workflow '{name}' names no file"),
                    next,
                );
            }
            self.platforms(&["workflows", name, "platforms"], &workflow.platforms);
            for (input, value) in &workflow.inputs {
                let at = ["workflows", name, "inputs", input];
                if value.contains('{') && template::whole(value).is_none() {
                    self.findings.error(
                        &at,
                        "An input can't mix text and placeholders",
                        "Use one or the other.",
                    );
                }
                self.placeholders(&at, &value.as_str().into(), &known);
            }
        }
    }

    fn fail(&mut self, path: &[&str], error: Error) {
        self.findings.error(path, error.cause, error.next);
    }

    fn name(&mut self, path: &[&str], name: &str) {
        if !is_name(name) {
            self.findings.error(
                path,
                format!("'{name}' can't be a name"),
                "Use letters, digits and . _ - only.",
            );
        }
    }

    fn once(&mut self, path: &[&str], name: &str, seen: &mut Seen) {
        if seen
            .insert(name.to_ascii_lowercase(), String::new())
            .is_some()
        {
            self.findings.error(
                path,
                format!("The name '{name}' is used twice"),
                "Rename one; letter case is ignored.",
            );
        }
    }

    fn model(&mut self, path: &[&str], model: &str) {
        let catalog = self.catalog;
        if catalog.known_model(model).is_none() && !catalog.accepts_name(model) {
            self.findings.error(
                path,
                format!("Unknown model '{model}'"),
                text::suggest(model, catalog.known_models()),
            );
        } else if catalog.family(model).is_none() {
            self.findings.error(
                path,
                format!("No family matches '{model}'"),
                "Add it to a family's `models`.",
            );
        }
    }

    fn device(&mut self, path: &[&str], typed: &str) {
        if let Err(error) = self.catalog.variant(typed) {
            self.fail(path, error);
        }
    }

    fn platforms(&mut self, path: &[&str], names: &[String]) {
        for name in names {
            if let Err(error) = self.catalog.platform(name) {
                self.fail(&[path, &[name]].concat(), error);
            }
        }
    }

    fn config_names(&mut self, path: &[&str], names: &[String]) {
        for name in names
            .iter()
            .filter(|name| self.catalog.configs_named(name).is_empty())
        {
            self.fail(&[path, &[name]].concat(), self.catalog.unknown_config(name));
        }
    }

    fn needs(&mut self, path: &[&str], needs: &[String]) {
        let variants = &self.catalog.variants;
        for need in needs
            .iter()
            .filter(|need| !variants.iter().any(|variant| needs::meets(variant, need)))
        {
            let at = [path, &[need]].concat();
            let Some((key, _, bound)) = needs::comparison(need) else {
                let next = text::suggest(
                    need,
                    unique(variants.iter().flat_map(|variant| &variant.traits)),
                );
                self.findings
                    .error(&at, format!("No device has the trait '{need}'"), next);
                continue;
            };
            match variants.iter().find_map(|variant| variant.args.get(key)) {
                None => {
                    let next =
                        text::suggest(key, unique(variants.iter().flat_map(|v| v.args.keys())));
                    self.findings
                        .error(&at, format!("No device has '{key}' in its args"), next);
                }
                Some(value) if needs::order(value, bound).is_none() => {
                    self.findings.error(
                        &at,
                        format!("'{bound}' is not a number"),
                        "Write it without a unit.",
                    );
                }
                Some(_) => self.findings.warning(
                    &at,
                    format!("No device meets '{need}'"),
                    "Add one, or lower it.",
                ),
            }
        }
    }

    fn placeholders(&mut self, path: &[&str], value: &Value, known: &[String]) {
        for name in template::names(value)
            .into_iter()
            .filter(|name| !known.iter().any(|own| own == name))
        {
            self.findings.error(
                path,
                format!("Unknown placeholder {{{name}}}"),
                text::suggest(name, known),
            );
        }
    }
}

fn is_name(name: &str) -> bool {
    !name.is_empty()
        && !name.starts_with(['-', '.'])
        && name.len() <= MAX_NAME
        && name.chars().all(text::is_name_char)
}

fn path_of(variant: &Variant) -> Vec<&str> {
    match variant.name.as_str() {
        "" => vec!["devices", &variant.device],
        name => vec!["devices", &variant.device, "variants", name],
    }
}
