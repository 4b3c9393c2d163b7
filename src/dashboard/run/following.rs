//! Following one of a link's runs, and what can be done to it.

use std::sync::Arc;

use serde_json::{Value, json};

use crate::catalog::Catalog;
use crate::dashboard::connection::GitHubAccess;
use crate::dashboard::key;
use crate::dashboard::link::Link;
use crate::error::Result;
use crate::github::{self, BoardSource, Client, RunRef, RunView, Transport, Watcher};
use crate::plan::{Plan, Request};
use crate::text::items;

/// A request starts a run for each platform. Each run is polled, so a link can't ask for many.
const MOST_FOLLOWED: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum RunAction {
    Cancel,
    RetryFailed,
}

/// A run, with all that its board depends on.
#[derive(Clone, PartialEq)]
pub struct FollowedRun {
    /// Its id, or a link that also names the repository.
    pub(super) run: String,
    pub(super) access: GitHubAccess,
    pub(super) catalog: Arc<Catalog>,
    /// The one that started it, if the link tells.
    request: Option<Request>,
}

/// The runs to follow, out of the value of `run` in a link.
pub fn runs_to_follow(list: &str) -> Vec<String> {
    let lists = [list.to_owned()];
    items(&lists).take(MOST_FOLLOWED).map(Into::into).collect()
}

impl RunAction {
    /// A run that has passed needs nothing.
    pub fn offered_for(view: &RunView) -> Option<Self> {
        if !view.snapshot.run.state().is_done() {
            return Some(Self::Cancel);
        }
        (!view.snapshot.passed()).then_some(Self::RetryFailed)
    }
}

impl FollowedRun {
    pub fn new(run: &str, link: &Link, catalog: Arc<Catalog>, access: GitHubAccess) -> Self {
        Self {
            run: run.into(),
            access,
            catalog,
            request: link.request().ok().filter(|_| !link.has(key::UNPLANNED)),
        }
    }

    pub fn id(&self) -> Option<u64> {
        Some(RunRef::parse(&self.run).ok()?.id)
    }

    /// Shows each change until the run has ended, with the `detail` of its `bench-run` event.
    ///
    /// `attempt` is one that was started just now, and that GitHub may not show yet. Else it is 0.
    pub async fn follow(
        &self,
        transport: impl Transport,
        attempt: u64,
        mut show: impl FnMut(RunView, Value),
    ) -> Result<()> {
        let (client, id) = self.open(transport)?;
        let source = match self.plan() {
            Some(plan) => BoardSource::PartOfPlan(plan),
            None => BoardSource::JobNamesAndRunsCatalog(self.access.kinship(&client.repo)),
        };

        let mut watcher = Watcher::new(id, attempt, self.catalog.clone(), source).tireless();
        while let Some(view) = watcher.next(&client).await? {
            let event = json!({
                "repo": client.repo.to_string(),
                "run": id,
                "attempt": view.snapshot.run.attempt(),
                "state": view.snapshot.run.state(),
                "url": view.link,
            });
            show(view, event);
        }
        Ok(())
    }

    /// Gives the attempt to follow next, which is 0 where no new one has started.
    pub async fn act(&self, transport: impl Transport, action: RunAction) -> Result<u64> {
        let (client, id) = self.open(transport)?;

        match action {
            RunAction::RetryFailed => github::retry(&client, id).await,
            RunAction::Cancel => github::cancel(&client, id).await.map(|()| 0),
        }
    }

    /// Whether it is worth reading its results for a verdict.
    pub fn may_be_ab(&self, view: &RunView) -> bool {
        let mut jobs = view.board.tiles.iter().flat_map(|tile| &tile.jobs);
        if jobs.any(|staged| staged.side.is_some()) {
            return true;
        }
        if let Some(plan) = self.plan() {
            return plan.is_ab() && !plan.request.bisect;
        }

        // A paired cell's job shows no sides. Only the results tell, and those take a token.
        let workflow = github::workflow_of(&view.catalog, &view.snapshot.run);
        workflow.is_some_and(|it| it.paired) && !self.access.credentials.token.is_empty()
    }

    fn plan(&self) -> Option<Plan> {
        let plan = Plan::draft(&self.catalog, self.request.as_ref()?);
        plan.refusal().is_none().then_some(plan)
    }

    fn open<T: Transport>(&self, transport: T) -> Result<(Client<T>, u64)> {
        let RunRef { repo, id } = RunRef::parse(&self.run)?;
        Ok((self.access.client(transport, repo)?, id))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dashboard::run::tiles::board_grid;
    use crate::dashboard::testing::access;
    use crate::github::fake::{FakeGitHub, ok};
    use crate::testing::SMALL;

    fn with_failed_run() -> FakeGitHub {
        let run = json!({
            "id": 7,
            "status": "completed",
            "conclusion": "failure",
            "run_attempt": 1,
            "path": ".github/workflows/w.yml",
        });
        let no_jobs = json!({ "total_count": 0, "jobs": [] });

        let github = FakeGitHub::default();
        github.always("GET /actions/runs/7", ok(run));
        github.always("GET /actions/runs/7/jobs", ok(no_jobs));
        github
    }

    /// The last view of the link's run, and its event.
    fn follow(query: &str) -> (RunView, Value) {
        let link = Link::parse(query);
        let catalog = Arc::new(Catalog::parse(SMALL).unwrap());
        let run = FollowedRun::new(link.get("run"), &link, catalog, access());

        let mut last = None;
        let show = |view, event| last = Some((view, event));
        pollster::block_on(run.follow(with_failed_run(), 0, show)).unwrap();
        last.unwrap()
    }

    #[test]
    fn a_run_has_the_cells_of_the_request_that_started_it() {
        let (planned, event) = follow("models=tiny&devices=box&run=7");
        assert_eq!(board_grid(&planned).row_count(), 1);
        assert_eq!(event["state"], "failed");

        let (unplanned, _) = follow("models=tiny&devices=box&run=7&unplanned");
        assert_eq!(board_grid(&unplanned).row_count(), 0);
        assert_eq!(
            RunAction::offered_for(&unplanned),
            Some(RunAction::RetryFailed)
        );
    }

    #[test]
    fn only_a_few_runs_are_followed_at_once() {
        assert_eq!(runs_to_follow("1, 2,3,4,5"), ["1", "2", "3", "4"]);
    }
}
