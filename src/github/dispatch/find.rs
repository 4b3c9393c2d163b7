//! Which listed runs a dispatch would cancel, and which one it made.

use crate::catalog::Workflow;
use crate::github::{Concurrency, Run, WorkflowFile};

/// How far the local clock may be ahead of GitHub's, in seconds.
const CLOCK_SKEW: f64 = 30.0;

/// Input names by which a workflow that the catalog says nothing about asks for a nonce.
const NONCE_NAMES: [&str; 5] = [
    "nonce",
    "distinct_id",
    "dispatch_id",
    "request_id",
    "correlation_id",
];

pub fn nonce_input<'a>(workflow: &'a Workflow, file: Option<&'a WorkflowFile>) -> Option<&'a str> {
    let Some(file) = file else {
        return workflow.input_for("{nonce}");
    };
    let mut names = file.inputs.iter().map(|input| input.name.as_str());
    names.find(|name| match workflow.inputs.get(*name) {
        Some(role) => role == "{nonce}",
        None => NONCE_NAMES
            .iter()
            .any(|usual| name.to_ascii_lowercase().replace('-', "_").ends_with(usual)),
    })
}

/// The unfinished runs that a new dispatch at this commit would cancel. The file's word outranks the catalog's.
pub fn endangered(
    workflow: &Workflow,
    file: Option<&WorkflowFile>,
    commit: Option<&str>,
    runs: &[Run],
) -> Vec<Run> {
    let stated = workflow.cancels_running.then(|| Concurrency {
        group: "sha".into(),
        cancels_running: true,
    });
    let Some(rule) = file.and_then(|file| file.concurrency.clone()).or(stated) else {
        return Vec::new();
    };
    let nonce = nonce_input(workflow, file);
    if rule.group.contains("github.run_") || nonce.is_some_and(|name| rule.group.contains(name)) {
        return Vec::new();
    }
    let same_group = |run: &Run| {
        !rule.group.contains("sha") || commit.is_none() || run.head_sha.as_deref() == commit
    };
    // Without `cancel-in-progress`, a newer run still replaces one that is waiting for its turn.
    let at_risk = |run: &Run| {
        if rule.cancels_running {
            !run.state().is_done()
        } else {
            run.status.as_deref() == Some("pending")
        }
    };
    runs.iter()
        .filter(|run| same_group(run) && at_risk(run))
        .cloned()
        .collect()
}

/// What was known just before a dispatch.
pub struct Before<'a> {
    /// The runs that were listed, if they could be.
    pub runs: Option<Vec<u64>>,
    pub time: f64,
    /// Only where the run's name shows it.
    pub nonce: Option<&'a str>,
}

#[derive(Debug, PartialEq)]
pub enum Match {
    Sure(Box<Run>),
    /// New runs, any of which could be someone else's.
    Among(Vec<Run>),
}

pub fn matching(before: &Before, runs: Vec<Run>) -> Match {
    if let Some(nonce) = before.nonce {
        let own = runs.into_iter().find(|run| {
            run.display_title
                .as_deref()
                .is_some_and(|title| title.contains(nonce))
        });
        return own.map_or(Match::Among(Vec::new()), |run| Match::Sure(Box::new(run)));
    }
    let is_new = |run: &Run| match &before.runs {
        Some(known) => !known.contains(&run.id),
        None => run
            .created()
            .is_some_and(|created| created as f64 >= before.time - CLOCK_SKEW),
    };
    Match::Among(runs.into_iter().filter(is_new).collect())
}
