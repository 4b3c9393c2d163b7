//! Which runs a new one would cancel.

use super::form::InputForm;
use super::search::nonce_input;
use super::workflow_file::Concurrency;
use crate::github::api::Run;

/// Those of a branch's runs that a dispatch at this commit would cancel.
///
/// A group's expression isn't evaluated. It is only searched for what would set two runs apart.
pub fn endangered(form: &InputForm, commit: Option<&str>, mut runs: Vec<Run>) -> Vec<Run> {
    let Some(rule) = rule(form) else {
        return Vec::new();
    };

    let each_run_has_its_group = rule.group.contains("github.run_")
        || nonce_input(form).is_some_and(|name| rule.group.contains(name));
    if each_run_has_its_group {
        return Vec::new();
    }

    if rule.group.contains("sha") && commit.is_some() {
        runs.retain(|run| run.head_sha.as_deref() == commit);
    }

    if rule.cancels_running {
        runs.retain(|run| !run.state().is_done());
    } else {
        // Even then a newer run replaces one that is waiting.
        runs.retain(Run::is_waiting_its_turn);
    }
    runs
}

/// The workflow file's rule, or else the one that the catalog's `cancels_running` stands for.
fn rule(form: &InputForm) -> Option<Concurrency> {
    let declared = form.declared.and_then(|file| file.concurrency.clone());
    let from_catalog = form.workflow.cancels_running.then(|| Concurrency {
        group: "sha".into(),
        cancels_running: true,
    });

    declared.or(from_catalog)
}
