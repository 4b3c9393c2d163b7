//! The runs that were started last.

use std::cmp::Reverse;

use super::api::{Run, RunState};
use super::client::{Client, Transport};
use crate::catalog::Catalog;
use crate::error::Result;

/// As many as can be looked over at a glance.
const MOST_RUNS: usize = 15;

/// The newest runs of one workflow's file, or else of all the catalog's workflows.
/// An empty file name counts as none.
pub async fn recent_runs<T: Transport>(
    client: &Client<T>,
    catalog: &Catalog,
    workflow: Option<&str>,
) -> Result<Vec<Run>> {
    let files: Vec<&str> = match workflow {
        None | Some("") => catalog
            .workflows
            .values()
            .map(|known| &*known.file)
            .collect(),
        Some(file) => vec![file],
    };

    let mut runs = Vec::new();
    let mut last_failure = None;
    for file in files {
        match client.all_runs(file).await {
            Ok(listed) => runs.extend(listed),
            Err(failure) => last_failure = Some(failure),
        }
    }

    // A repository may have only some of the catalog's workflows.
    if let Some(failure) = last_failure
        && (runs.is_empty() || !failure.is_not_found())
    {
        return Err(failure.into());
    }

    // Each label and comment on a pull request starts a run, and most of those are skipped.
    runs.retain(|run| run.state() != RunState::Skipped);
    runs.sort_unstable_by_key(|run| Reverse(run.id));
    runs.truncate(MOST_RUNS);
    Ok(runs)
}
