//! The list of checks, and the few that are about the top level of the file.

use super::commands::check_commands;
use super::configs::check_configs;
use super::devices::{check_devices, check_platforms};
use super::metrics::{AreCrossed, check_metrics};
use super::models::{check_disabled, check_families, check_suites};
use super::names::is_name;
use super::placeholders::check_templates;
use super::workflows::check_workflows;
use crate::catalog::assembled::Catalog;
use crate::catalog::finding::Findings;

/// The length at which git and GitHub show a commit's hash.
const SHORTEST_COMMIT: usize = 7;

pub fn check_catalog(catalog: &Catalog, are_crossed: AreCrossed, findings: &mut Findings) {
    check_required_tables(catalog, findings);
    if !catalog.repo.is_empty() {
        check_repo(&catalog.repo, &["repo"], findings);
    }
    if let Some(under_test) = &catalog.under_test {
        check_repo(&under_test.repo, &["under_test", "repo"], findings);
    }
    check_platforms(catalog, findings);
    check_devices(catalog, findings);
    check_configs(catalog, findings);
    check_families(catalog, findings);
    check_commands(catalog, findings);
    check_disabled(catalog, findings);
    check_metrics(catalog, are_crossed, findings);
    check_baselines(catalog, findings);
    check_suites(catalog, findings);
    check_templates(catalog, findings);
    check_workflows(catalog, findings);
}

fn check_required_tables(catalog: &Catalog, findings: &mut Findings) {
    if catalog.is_rules_only {
        return;
    }

    let mut missing = |key: &str, next: &str| {
        findings.error(&[key], format!("The catalog has no {key}"), next);
    };

    if catalog.variants.is_empty() {
        missing("devices", "Add a [devices.NAME] table.");
    }
    if catalog.configs.is_empty() {
        missing("configs", "Add a [configs.NAME] table.");
    }
    if catalog.families.is_empty() {
        let next = "Add a [[families]] table with `models = [...]`.";
        missing("families", next);
    }
}

fn check_repo(repo: &str, path: &[&str], findings: &mut Findings) {
    let names = repo.split('/').filter(|part| is_name(part)).count();

    if names != 2 {
        let cause = format!("'{repo}' is not a repository");
        findings.error(path, cause, "Write OWNER/NAME.");
    }
}

fn check_baselines(catalog: &Catalog, findings: &mut Findings) {
    for (position, baseline) in catalog.baselines.iter().enumerate() {
        let is_hex = baseline.commit.chars().all(|c| c.is_ascii_hexdigit());

        if baseline.is_acceptance() == baseline.series.is_empty() {
            findings.error(
                &["baselines", &position.to_string()],
                "`alert` and `series` go together",
                "Have `benchmatrix accept` write this table, or leave both out.",
            );
        }

        // An alert's commit is whatever its results call it.
        let is_hash = is_hex && baseline.commit.len() >= SHORTEST_COMMIT;
        if !is_hash && !baseline.is_acceptance() {
            findings.error(
                &["baselines", &position.to_string(), "commit"],
                "This names no commit",
                "Set `commit` to at least seven digits of its hash.",
            );
        }
    }
}
