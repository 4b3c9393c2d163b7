//! Checks that each `{placeholder}` is one that will have a value.

use itertools::{Itertools, chain};

use crate::catalog::assembled::Catalog;
use crate::catalog::finding::Findings;
use crate::catalog::model_names::NAME_PARTS;
use crate::catalog::template::{self, OF_CELL, OF_EXPORT, OF_JOB, OF_REQUEST};
use crate::text;

/// The keys that an A/B run adds to each matrix row.
const KEYS_OF_AB_RUNS: [&str; 3] = ["side", "repeat", "commit"];

/// The placeholders that one kind of template may use, in the order that messages offer them.
pub struct Placeholders {
    known: Vec<String>,
}

impl Placeholders {
    /// For `model_path` and a workflow's `results`.
    fn of_cells(catalog: &Catalog) -> Self {
        let families = catalog.families.iter();
        let configs = catalog.configs.iter();
        let variants = catalog.variants.iter();

        let known = chain!(
            OF_EXPORT.map(String::from),
            OF_CELL.map(String::from),
            NAME_PARTS.map(|part| format!("model.{part}")),
            prefixed("params", catalog.params.keys()),
            prefixed("model", families.flat_map(|family| family.args.keys())),
            prefixed("config", configs.flat_map(|config| config.args.keys())),
            prefixed("device", variants.flat_map(|variant| variant.args.keys())),
        );
        Self {
            known: known.collect(),
        }
    }

    fn of_rows(catalog: &Catalog) -> Self {
        let mut placeholders = Self::of_cells(catalog);
        placeholders.known.extend(OF_JOB.map(String::from));
        placeholders
    }

    /// For a workflow's inputs.
    pub fn of_requests(catalog: &Catalog) -> Self {
        let mut known = Vec::from(OF_REQUEST.map(String::from));
        known.extend(prefixed("params", catalog.params.keys()));
        Self { known }
    }

    fn of_model_names() -> Self {
        let known = NAME_PARTS.map(String::from).into();
        Self { known }
    }

    pub fn check_text(&self, text: &str, path: &[&str], findings: &mut Findings) {
        self.check(template::names_in_text(text), path, findings);
    }

    fn check(&self, used: Vec<&str>, path: &[&str], findings: &mut Findings) {
        for name in used {
            if !self.known.iter().any(|known| known == name) {
                let next = text::suggest(name, &self.known);
                findings.error(path, format!("Unknown placeholder {{{name}}}"), next);
            }
        }
    }
}

fn prefixed<'a>(prefix: &str, keys: impl Iterator<Item = &'a String>) -> Vec<String> {
    keys.unique().map(|key| format!("{prefix}.{key}")).collect()
}

pub fn check_templates(catalog: &Catalog, findings: &mut Findings) {
    let of_rows = Placeholders::of_rows(catalog);
    for (key, value) in &catalog.matrix {
        let path = ["matrix", key];
        of_rows.check(template::names(value), &path, findings);

        if KEYS_OF_AB_RUNS.contains(&key.as_str()) {
            let cause = format!("An A/B run adds the key '{key}'");
            findings.error(&path, cause, "Rename it.");
        }
    }

    let of_cells = Placeholders::of_cells(catalog);
    of_cells.check_text(&catalog.model_path, &["model_path"], findings);
    for (name, workflow) in &catalog.workflows {
        of_cells.check_text(&workflow.results, &["workflows", name, "results"], findings);
    }

    let of_model_names = Placeholders::of_model_names();
    for form in &catalog.model_names {
        of_model_names.check_text(form, &["model_names", form], findings);
    }
}
