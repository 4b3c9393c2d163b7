//! The artifacts that hold a run's results.

use std::cmp::Reverse;
use std::io::Cursor;

use itertools::Itertools;

use super::api::{Artifact, Run};
use super::catalogs::workflow_of;
use super::client::{Client, Transport};
use crate::catalog::{Catalog, template};
use crate::error::{Error, Result};
use crate::readers::archive::MAX_BYTES;
use crate::readers::{FileErrors, Visit};
use crate::text;

/// What the starter workflow's confirmations and bisections upload.
const FINDINGS: &str = "found-*";

/// Visits each result file of a run, under the path `ARTIFACT/FILE`.
///
/// An artifact that can't be downloaded is noted in `errors`, and doesn't stop the others.
pub async fn visit_results<T: Transport>(
    client: &Client<T>,
    catalog: &Catalog,
    run: &Run,
    errors: &mut FileErrors,
    visit: Visit<'_>,
) -> Result<()> {
    for artifact in result_artifacts(client, catalog, run).await? {
        match download_artifact(client, &artifact).await {
            Ok(bytes) => errors.visit(&artifact.name, Cursor::new(bytes.as_slice()), visit),
            Err(error) => errors.broken.push(error),
        }
    }
    Ok(())
}

/// The artifacts that hold results, oldest first. The others can be gigabytes of exported models.
pub async fn result_artifacts<T: Transport>(
    client: &Client<T>,
    catalog: &Catalog,
    run: &Run,
) -> Result<Vec<Artifact>> {
    let globs = result_globs(catalog, run);
    let is_result = |it: &Artifact| globs.iter().any(|glob| text::glob(glob, &it.name));

    // A run that only bisects has nothing but its findings.
    let mut artifacts = client.artifacts(run.id).await?;
    match artifacts.iter().any(is_result) {
        true => artifacts.retain(is_result),
        false => artifacts.retain(|artifact| text::glob(FINDINGS, &artifact.name)),
    }

    if artifacts.is_empty() {
        return Err(no_results(run, &globs));
    }
    Ok(newest_of_each_name(artifacts))
}

/// The names that the run's workflow gives its results. For an unknown workflow, those of all.
fn result_globs(catalog: &Catalog, run: &Run) -> Vec<String> {
    let workflows = match workflow_of(catalog, run) {
        Some(workflow) => vec![workflow],
        None => catalog.workflows.values().collect(),
    };

    workflows
        .iter()
        .map(|workflow| template::as_glob(&workflow.results))
        .unique()
        .collect()
}

/// A job that is rerun uploads its artifact again, under the same name. Ids don't always rise, so
/// they only break ties.
fn newest_of_each_name(artifacts: Vec<Artifact>) -> Vec<Artifact> {
    let mut newest: Vec<_> = artifacts
        .into_iter()
        .sorted_unstable_by_key(|artifact| Reverse((artifact.created(), artifact.id)))
        .unique_by(|artifact| artifact.name.clone())
        .collect();

    newest.reverse();
    newest
}

fn no_results(run: &Run, globs: &[String]) -> Error {
    let names = globs.join(" or ");
    let cause = format!("Run {} has no GitHub artifacts named {names}", run.id);

    let next = if run.state().is_done() {
        "Its workflow must upload them. ExecuTorch's mobile workflows send results to S3 only: add \
         the actions/upload-artifact step from docs/executorch.md. Or correct `results` in the \
         catalog."
    } else {
        "The run is still going. Try again once a benchmark job has ended."
    };
    Error::new(cause, next)
}

pub async fn download_artifact<T: Transport>(
    client: &Client<T>,
    artifact: &Artifact,
) -> Result<Vec<u8>> {
    let name = &artifact.name;
    if artifact.expired {
        return Err(Error::new(
            format!("{name} has expired"),
            "Run the workflow again, or keep its artifacts longer with `retention-days`.",
        ));
    }
    if artifact.size_in_bytes > MAX_BYTES {
        return Err(Error::new(
            format!("{name} is over the limit of {} MiB", MAX_BYTES >> 20),
            "Keep models and traces out of the artifact that holds results.",
        ));
    }

    client.transport().tell(&format!("Downloading {name}"));
    Ok(client.download(artifact, MAX_BYTES).await?)
}
