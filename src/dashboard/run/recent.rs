//! The list of recent runs.

use std::convert::Infallible;
use std::sync::Arc;

use super::following::runs_to_follow;
use crate::catalog::Catalog;
use crate::dashboard::connection::GitHubAccess;
use crate::dashboard::key;
use crate::dashboard::link::Link;
use crate::error::Result;
use crate::github::{self, Client, Kinship, Repo, Run, RunRef, Transport};
use crate::time;

/// Seconds between two looks at the list.
const USUAL_PAUSE: f64 = 15.0;
/// The list spreads its looks so that each has this many of the requests that are left. The rest
/// are for the run that is followed.
const REQUESTS_PER_LOOK: f64 = 10.0;

/// All that the list depends on.
#[derive(Clone, PartialEq)]
pub struct RunListing {
    access: GitHubAccess,
    catalog: Arc<Catalog>,
    /// That of the open run's link, which outranks the field's.
    repo: Option<Repo>,
    /// A file's name, or empty for all of the catalog's workflows.
    workflow: String,
}

#[derive(Debug, Clone, PartialEq)]
pub struct RunList {
    pub repo: String,
    pub runs: Vec<RecentRun>,
}

/// One row of the list.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct RecentRun {
    pub id: u64,
    /// The value of `run` in a link that opens it.
    pub reference: String,
    pub title: String,
    pub state: String,
    pub branch: String,
    pub started_by: String,
    pub time: String,
}

impl RunListing {
    pub fn new(link: &Link, catalog: Arc<Catalog>, access: GitHubAccess) -> Self {
        let open = runs_to_follow(link.get(key::RUN));
        let of_run = open.iter().find_map(|run| RunRef::parse(run).ok()?.repo);
        let is_usual = |repo: &Repo| Repo::parse(&access.repo).is_ok_and(|usual| usual.is(repo));

        Self {
            repo: of_run.filter(|repo| !is_usual(repo) || !access.is_repo_chosen),
            workflow: link.get(key::WORKFLOW).trim().into(),
            access,
            catalog,
        }
    }

    /// Otherwise the repository is only a bundled catalog's, which nobody has asked about.
    pub fn names_a_repository(&self) -> bool {
        self.repo.is_some() || self.access.is_repo_chosen
    }

    /// Shows the list, and again and again as time goes by, until something fails.
    pub async fn watch(
        &self,
        transport: impl Transport,
        show: impl Fn(RunList),
    ) -> Result<Infallible> {
        let client = self.access.client(transport, self.repo.clone())?;
        let own = self.catalog_of_repository(&client).await;
        let catalog = own.as_ref().unwrap_or(&self.catalog);

        loop {
            let runs = github::recent_runs(&client, catalog, Some(&self.workflow)).await?;
            show(RunList {
                repo: client.repo.to_string(),
                runs: runs.iter().map(|run| self.row(run)).collect(),
            });
            client.transport().sleep(pause(&client)).await;
        }
    }

    /// Only a repository's own catalog knows its workflows.
    async fn catalog_of_repository(&self, client: &Client<impl Transport>) -> Option<Catalog> {
        if self.access.kinship(&client.repo) == Kinship::Own || !self.workflow.is_empty() {
            return None;
        }

        let toml = github::fetch_catalog(client, None).await.ok()?;
        Catalog::parse(&toml)
            .ok()
            .filter(|catalog| !catalog.workflows.is_empty())
    }

    fn row(&self, run: &Run) -> RecentRun {
        RecentRun {
            id: run.id,
            reference: match &self.repo {
                Some(repo) => format!("{repo}/actions/runs/{}", run.id),
                None => run.id.to_string(),
            },
            title: run.display_title.clone().unwrap_or(run.id.to_string()),
            state: run.describe(),
            branch: run.head_branch.clone().unwrap_or_default(),
            started_by: run.owner().into(),
            time: run.created().map(time::minute).unwrap_or_default(),
        }
    }
}

fn pause(client: &Client<impl Transport>) -> f64 {
    let Some(allowance) = client.allowance() else {
        return USUAL_PAUSE;
    };

    let looks_left = (allowance.remaining / REQUESTS_PER_LOOK).max(1.0);
    USUAL_PAUSE.max((allowance.reset - client.transport().now()) / looks_left)
}

#[test]
fn the_list_is_of_the_open_runs_repository() {
    let listing = |query| {
        let access = crate::dashboard::testing::access();
        RunListing::new(&Link::parse(query), Arc::default(), access)
    };
    let run = Run {
        id: 7,
        created_at: Some("2026-01-02T03:04:05Z".into()),
        ..Run::default()
    };

    let row = listing("run=https://host/acme/models/actions/runs/1").row(&run);
    assert_eq!(
        [row.reference, row.title, row.time],
        ["7", "7", "2026-01-02 03:04 UTC"]
    );

    let row = listing("run=https://host/o/other/actions/runs/1").row(&run);
    assert_eq!(row.reference, "o/other/actions/runs/7");
}
