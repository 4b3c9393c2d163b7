//! Catalogs that are read from a repository or a URL.

use super::api::Run;
use super::client::{Client, Transport, download};
use crate::catalog::{Catalog, FILE_NAME, Workflow, bundled_names};
use crate::error::{Error, Result};

/// What stands before `OWNER/NAME@BRANCH` where a catalog is named.
pub const REPOSITORY_PREFIX: &str = "repo:";
/// Twice the 1 MiB that a catalog may have, so that the parser gets to refuse one that is just
/// over, in its own words.
pub const MAX_CATALOG_BYTES: u64 = 2 << 20;

/// The text of the repository's catalog at a branch, or else on the default branch.
pub async fn fetch_catalog<T: Transport>(
    client: &Client<T>,
    branch: Option<&str>,
) -> Result<String> {
    client.file(FILE_NAME, branch).await?.ok_or_else(|| {
        Error::new(
            format!("there is no {FILE_NAME}"),
            "Check the name. A private repository needs a token.",
        )
    })
}

/// The text of the catalog at a URL.
pub async fn download_catalog(transport: &impl Transport, url: &str) -> Result<String> {
    let bytes = download(transport, url, MAX_CATALOG_BYTES).await?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Whether the catalog at hand belongs to the repository of a run.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kinship {
    Own,
    /// It is a default, or doesn't say whose it is.
    Unknown,
    /// It is another repository's, whose rules could reverse this one's verdicts.
    Foreign,
}

/// The catalog to read a run with.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct RunsCatalog {
    /// None where the one at hand serves.
    pub other: Option<Catalog>,
    /// Whose it is, where that could surprise.
    pub note: Option<String>,
}

/// The one at hand if it is the repository's own and knows the run's workflow. Otherwise the
/// repository's at the run's commit, or else one that knows the workflow.
pub async fn catalog_of_run<T: Transport>(
    client: &Client<T>,
    run: &Run,
    at_hand: &Catalog,
    kinship: Kinship,
) -> RunsCatalog {
    if kinship == Kinship::Own && workflow_of(at_hand, run).is_some() {
        return RunsCatalog::default();
    }

    let repo = &client.repo;
    let stand_in = stand_in_for(run, at_hand, kinship);
    let (catalog, note) = match catalog_at_commit(client, run).await {
        Ok(Some(mut own)) => {
            if own.is_rules_only {
                own.workflows.clone_from(&stand_in.workflows);
            }
            let note = format!("Run {} is read with the {FILE_NAME} of {repo}", run.id);
            let is_news = own != *at_hand;
            (own, is_news.then_some(note))
        }
        Ok(None) => {
            let note = format!("{repo} has no {FILE_NAME}, so the default rules judge its run");
            (stand_in, (kinship == Kinship::Foreign).then_some(note))
        }
        Err(Error { cause, .. }) => {
            let note = format!("The {FILE_NAME} of {repo} can't be used, nor its rules: {cause}");
            (stand_in, Some(note))
        }
    };

    RunsCatalog {
        other: (catalog != *at_hand).then_some(catalog),
        note,
    }
}

async fn catalog_at_commit<T: Transport>(client: &Client<T>, run: &Run) -> Result<Option<Catalog>> {
    let toml = client.file(FILE_NAME, run.head_sha.as_deref()).await?;
    toml.as_deref().map(Catalog::parse).transpose()
}

/// What names the run's jobs and artifacts, where its repository doesn't.
fn stand_in_for(run: &Run, at_hand: &Catalog, kinship: Kinship) -> Catalog {
    let knows_it = |catalog: &Catalog| workflow_of(catalog, run).is_some();
    let mut bundled = bundled_names().filter_map(|name| Catalog::bundled(name).ok());

    if (kinship == Kinship::Foreign || !knows_it(at_hand))
        && let Some(catalog) = bundled.find(knows_it)
    {
        return catalog;
    }

    let mut catalog = at_hand.clone();
    if kinship == Kinship::Foreign {
        catalog.metrics.clear();
        catalog.baselines.clear();
        catalog.under_test = None;
    }
    catalog
}

/// The catalog's entry for the workflow of a run.
pub fn workflow_of<'c>(catalog: &'c Catalog, run: &Run) -> Option<&'c Workflow> {
    let file = run.workflow_file()?;
    let mut workflows = catalog.workflows.values();
    workflows.find(|workflow| workflow.file == file)
}
