//! A run's catalog and its result artifacts.

use std::io::{BufRead, Cursor};

use super::catalogs::catalog_of_run;
use crate::catalog::{Catalog, template};
use crate::error::{Error, Result};
use crate::github::{Artifact, Client, Run, Transport};
use crate::order::{Order, unique, unique_by};
use crate::readers::archive::MAX_BYTES;
use crate::readers::{FileErrors, Visit};
use crate::record::Stamp;
use crate::store::{DatasetBuilder, Provenance};
use crate::text;

/// The artifacts that hold results, and no others: an exported model can be gigabytes.
pub async fn result_artifacts<T: Transport>(
    client: &Client<T>,
    catalog: &Catalog,
    run: &Run,
) -> Result<Vec<Artifact>> {
    let own = catalog
        .workflows
        .values()
        .find(|workflow| Some(&*workflow.file) == run.workflow_file());
    let workflows = own.map_or_else(|| catalog.workflows.values().collect(), |own| vec![own]);
    let globs = unique(
        workflows
            .iter()
            .map(|workflow| template::as_glob(&workflow.results)),
    );
    let newest = newest(client.artifacts(run.id).await?, &globs);
    if newest.is_empty() {
        let next = if run.state().is_done() {
            "Its workflow must upload them. ExecuTorch's mobile workflows send results to S3 only: add the \
             actions/upload-artifact step from docs/executorch.md. Or correct `results` in the catalog."
        } else {
            "The run is still going. Try again once a benchmark job has ended."
        };
        return Err(Error::new(
            format!(
                "Run {} has no GitHub artifacts named {}",
                run.id,
                globs.join(" or ")
            ),
            next,
        ));
    }
    Ok(newest)
}

/// Visits each result file of a run, under the path `ARTIFACT/FILE`. An artifact that can't be had is one fault.
pub async fn visit_results<T: Transport>(
    client: &Client<T>,
    catalog: &Catalog,
    run: &Run,
    faults: &mut FileErrors,
    visit: Visit<'_>,
) -> Result<()> {
    for artifact in result_artifacts(client, catalog, run).await? {
        match download_artifact(client, &artifact).await {
            Ok(bytes) => faults.visit(&artifact.name, Cursor::new(&bytes[..]), visit),
            Err(error) => faults.broken.push(error),
        }
    }
    Ok(())
}

pub async fn download_artifact<T: Transport>(
    client: &Client<T>,
    artifact: &Artifact,
) -> Result<Vec<u8>> {
    if artifact.expired {
        return Err(Error::new(
            format!("{} has expired", artifact.name),
            "Run the workflow again, or keep its artifacts longer with `retention-days`.",
        ));
    }
    if artifact.size_in_bytes > MAX_BYTES {
        let cause = format!(
            "{} is over the limit of {} MiB",
            artifact.name,
            MAX_BYTES >> 20
        );
        return Err(Error::new(
            cause,
            "Keep models and traces out of the artifact that holds results.",
        ));
    }
    client
        .transport
        .tell(&format!("Downloading {}", artifact.name));
    Ok(client.download(artifact, MAX_BYTES).await?)
}

/// Adds a run's results to a dataset, stamped with what GitHub says of the run. Gives its [`catalog_of_run`].
pub async fn read_run<T: Transport>(
    client: &Client<T>,
    at_hand: &Catalog,
    id: u64,
    reader: &mut DatasetBuilder,
    faults: &mut FileErrors,
) -> Result<Option<Catalog>> {
    let run = client.run(id).await?;
    let other = catalog_of_run(client, &run, at_hand).await;
    let catalog = other.as_ref().unwrap_or(at_hand);
    let stamp = Stamp {
        repo: Some(client.repo.to_string()),
        branch: run.head_branch.clone(),
        commit: run.head_sha.clone(),
        run: Some(run.id),
        attempt: Some(run.attempt()),
        time: run.created(),
    };
    let mut visit = |path: &str, file: &mut dyn BufRead| {
        reader.read(
            file,
            &Provenance {
                stamp: Some(stamp.clone()),
                ..Provenance::of_path(catalog, path)
            },
        )
    };
    visit_results(client, catalog, &run, faults, &mut visit).await?;
    Ok(other)
}

/// A name can repeat across attempts, and then the highest id wins.
fn newest(mut artifacts: Vec<Artifact>, globs: &[String]) -> Vec<Artifact> {
    artifacts.retain(|artifact| globs.iter().any(|glob| text::glob(glob, &artifact.name)));
    artifacts.order_by_key(|artifact| artifact.id);
    artifacts.reverse();
    let mut newest = unique_by(artifacts, |a, b| a.name.cmp(&b.name));
    newest.reverse();
    newest
}
