//! Catalogs that are read from a repository.

use super::api::Run;
use super::checks::checked;
use super::client::Client;
use super::transport::Transport;
use crate::catalog::{BUNDLED, Catalog, FILE_NAME};
use crate::error::{Error, Result};

/// The repository's catalog at a branch, or else on the default branch. It must have one.
pub async fn fetch_catalog<T: Transport>(
    client: &Client<T>,
    branch: Option<&str>,
) -> Result<Catalog> {
    match client.file(FILE_NAME, branch).await? {
        Some(toml) => Catalog::parse(&toml),
        None => Err(Error::new(
            format!("there is no {FILE_NAME}"),
            "Check the name. A private repository needs a token.",
        )),
    }
}

/// The catalog that a workflow at this branch or commit reads, if there is one that may be read.
pub async fn repository_catalog<T: Transport>(
    client: &Client<T>,
    at: &str,
    warnings: &mut Vec<String>,
) -> Result<Option<Catalog>> {
    let lookup = client.file(FILE_NAME, Some(at)).await;
    let Some(toml) = checked(lookup, warnings)?.flatten() else {
        return Ok(None);
    };

    let catalog = Catalog::parse(&toml)
        .map_err(|error| error.about(format!("{FILE_NAME} of {} at {at}", client.repo)))?;
    Ok(Some(catalog))
}

/// A better catalog for a run whose workflow the one at hand doesn't know: the repository's at
/// the run's commit, or else a bundled one that knows the workflow.
pub async fn catalog_of_run<T: Transport>(
    client: &Client<T>,
    run: &Run,
    at_hand: &Catalog,
) -> Option<Catalog> {
    if knows_workflow(at_hand, run) {
        return None;
    }

    if let Some(commit) = &run.head_sha
        && let Ok(catalog) = fetch_catalog(client, Some(commit)).await
    {
        return Some(catalog);
    }

    BUNDLED
        .iter()
        .filter_map(|(_, toml)| Catalog::parse(toml).ok())
        .find(|catalog| knows_workflow(catalog, run))
}

fn knows_workflow(catalog: &Catalog, run: &Run) -> bool {
    let mut workflows = catalog.workflows.values();
    workflows.any(|workflow| run.workflow_file() == Some(&workflow.file))
}
