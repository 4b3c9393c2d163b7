//! A run's results, from its artifacts.

use std::cmp::Reverse;
use std::io::{BufRead, Cursor};

use itertools::Itertools;

use super::api::{Artifact, Run};
use super::catalogs::{catalog_of_run, workflow_of};
use super::client::{Client, Transport};
use super::names::Repo;
use crate::catalog::{Catalog, template};
use crate::error::{Error, Result};
use crate::readers::archive::MAX_BYTES;
use crate::readers::{FileErrors, Visit};
use crate::record::{Stamp, Time};
use crate::store::{DatasetBuilder, Provenance};
use crate::text;

/// Adds a run's results to a dataset, stamped with what GitHub says of the run.
///
/// Gives the run's own catalog, where that was used in place of the one at hand.
pub async fn read_run<T: Transport>(
    client: &Client<T>,
    at_hand: &Catalog,
    id: u64,
    builder: &mut DatasetBuilder,
    errors: &mut FileErrors,
) -> Result<Option<Catalog>> {
    let run = client.run(id).await?;
    let runs_catalog = catalog_of_run(client, &run, at_hand).await;
    let catalog = runs_catalog.as_ref().unwrap_or(at_hand);

    let mut read = |path: &str, file: &mut dyn BufRead| {
        let provenance = Provenance {
            stamp: Some(stamp_of(&client.repo, &run)),
            ..Provenance::of_path(catalog, path)
        };
        builder.read(file, &provenance)
    };
    visit_results(client, catalog, &run, errors, &mut read).await?;

    Ok(runs_catalog)
}

fn stamp_of(repo: &Repo, run: &Run) -> Stamp {
    Stamp {
        repo: Some(repo.to_string()),
        branch: run.head_branch.clone(),
        commit: run.head_sha.clone(),
        run: Some(run.id.into()),
        attempt: Some(run.attempt().into()),
        time: run.created().map(Time::Seconds),
    }
}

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
    let mut artifacts = client.artifacts(run.id).await?;
    artifacts.retain(|artifact| globs.iter().any(|glob| text::glob(glob, &artifact.name)));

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

/// A job that is rerun uploads its artifact again, under the same name and a higher id.
fn newest_of_each_name(artifacts: Vec<Artifact>) -> Vec<Artifact> {
    let mut newest: Vec<_> = artifacts
        .into_iter()
        .sorted_unstable_by_key(|artifact| Reverse(artifact.id))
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
