//! Catalogs that are read from a repository.

use super::api::Run;
use super::client::{Client, Transport};
use crate::catalog::{Catalog, FILE_NAME, Workflow, bundled_names};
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

/// A better catalog for a run whose workflow the one at hand doesn't know: the repository's at
/// the run's commit, or else a bundled one that knows the workflow.
pub async fn catalog_of_run<T: Transport>(
    client: &Client<T>,
    run: &Run,
    at_hand: &Catalog,
) -> Option<Catalog> {
    if workflow_of(at_hand, run).is_some() {
        return None;
    }

    if let Some(commit) = &run.head_sha
        && let Ok(catalog) = fetch_catalog(client, Some(commit)).await
    {
        return Some(catalog);
    }

    bundled_names()
        .filter_map(|name| Catalog::bundled(name).ok())
        .find(|catalog| workflow_of(catalog, run).is_some())
}

/// The catalog's entry for the workflow of a run.
pub fn workflow_of<'c>(catalog: &'c Catalog, run: &Run) -> Option<&'c Workflow> {
    let file = run.workflow_file()?;
    let mut workflows = catalog.workflows.values();
    workflows.find(|workflow| workflow.file == file)
}
