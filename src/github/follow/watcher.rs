//! A run as a series of boards, one for each change.

use std::sync::Arc;

use super::board::Board;
use super::follower::Follower;
use super::snapshot::Snapshot;
use crate::catalog::Catalog;
use crate::error::Result;
use crate::github::api::Run;
use crate::github::catalogs::{Kinship, catalog_of_run};
use crate::github::client::{Client, Transport};
use crate::plan::Plan;

/// Where a board's tiles come from.
pub enum BoardSource {
    /// The plan of exactly this run.
    Plan(Plan),
    /// The plan of a request that may have started other workflows too. Their cells are left out.
    PartOfPlan(Plan),
    /// The jobs' names, read with the catalog at hand.
    JobNames,
    /// The jobs' names, read with the run's own catalog where that isn't the one at hand.
    JobNamesAndRunsCatalog(Kinship),
}

/// A run at one moment, ready to be shown.
pub struct RunView {
    pub snapshot: Snapshot,
    pub board: Board,
    /// The catalog that the board was made with.
    pub catalog: Arc<Catalog>,
    /// To the run's page on GitHub.
    pub link: String,
}

/// Follows one run until it ends.
pub struct Watcher {
    follower: Follower,
    catalog: Arc<Catalog>,
    source: BoardSource,
}

impl Watcher {
    /// `least_attempt` is an attempt that GitHub has told of, though it may need a moment to show
    /// one that was started just now. It is 0 for a run that is known only by its id.
    pub fn new(run: u64, least_attempt: u64, catalog: Arc<Catalog>, source: BoardSource) -> Self {
        Self {
            follower: Follower::new(run, least_attempt),
            catalog,
            source,
        }
    }

    /// For a view that stays open: an outage of any length is sat out.
    pub fn tireless(mut self) -> Self {
        self.follower.is_tireless = true;
        self
    }

    /// Waits until the run differs from the last view. None once a view has shown it finished.
    pub async fn next<T: Transport>(&mut self, client: &Client<T>) -> Result<Option<RunView>> {
        let Some(snapshot) = self.follower.next(client).await? else {
            return Ok(None);
        };
        self.adapt_to(client, &snapshot.run).await;

        let board = match &self.source {
            BoardSource::Plan(plan) | BoardSource::PartOfPlan(plan) => {
                Board::of_plan(plan, &snapshot.jobs)
            }
            BoardSource::JobNames | BoardSource::JobNamesAndRunsCatalog(_) => {
                Board::of_names(&self.catalog, &snapshot.jobs)
            }
        };

        Ok(Some(RunView {
            board,
            catalog: self.catalog.clone(),
            link: client.run_link(&snapshot.run),
            snapshot,
        }))
    }

    /// Settles what depends on the run's workflow, which only the run itself can tell.
    async fn adapt_to<T: Transport>(&mut self, client: &Client<T>, run: &Run) {
        match &mut self.source {
            BoardSource::PartOfPlan(plan) => plan.keep_workflow(run.workflow_file()),
            BoardSource::JobNamesAndRunsCatalog(kinship) => {
                let found = catalog_of_run(client, run, &self.catalog, *kinship).await;
                if let Some(catalog) = found.other {
                    self.catalog = Arc::new(catalog);
                }
                self.source = BoardSource::JobNames;
            }
            BoardSource::Plan(_) | BoardSource::JobNames => {}
        }
    }
}
