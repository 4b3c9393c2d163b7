//! Following one of a link's runs, and what can be done to it.

use std::sync::Arc;

use serde_json::{Value, json};

use crate::catalog::Catalog;
use crate::dashboard::connection::GitHubAccess;
use crate::dashboard::key;
use crate::dashboard::link::Link;
use crate::error::Result;
use crate::github::{self, BoardSource, Client, RunRef, RunView, Transport, Watcher};
use crate::plan::Plan;
use crate::text::items;

/// A request starts a run for each platform. Each run is polled, so a link can't ask for many.
const MOST_FOLLOWED: usize = 4;

/// Whether the link's request is the one that started a run.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum RunOrigin {
    ThisRequest,
    Elsewhere,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum RunAction {
    Cancel,
    RetryFailed,
}

/// A run, with the client of its repository.
pub struct FollowedRun<T> {
    client: Client<T>,
    id: u64,
}

/// The runs to follow, out of the value of `run` in a link.
pub fn runs_to_follow(list: &str) -> Vec<String> {
    let lists = [list.to_owned()];
    items(&lists).take(MOST_FOLLOWED).map(Into::into).collect()
}

impl RunOrigin {
    pub fn of(link: &Link) -> Self {
        if link.has(key::UNPLANNED) {
            Self::Elsewhere
        } else {
            Self::ThisRequest
        }
    }

    /// The plan that the run was started from, if the link tells it.
    pub fn plan(self, link: &Link, catalog: &Catalog) -> Option<Plan> {
        if self == Self::Elsewhere {
            return None;
        }

        let plan = Plan::draft(catalog, &link.request().ok()?);
        plan.refusal().is_none().then_some(plan)
    }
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

impl<T: Transport> FollowedRun<T> {
    /// `run` is an id, or a link that also names the repository.
    pub fn open(transport: T, access: &GitHubAccess, run: &str) -> Result<Self> {
        let RunRef { repo, id } = RunRef::parse(run)?;
        let client = access.client(transport, repo)?;

        Ok(Self { client, id })
    }

    /// Shows each change until the run has ended, with the `detail` of its `bench-run` event.
    ///
    /// `attempt` is one that was started just now, or else 0.
    pub async fn follow(
        &self,
        catalog: Arc<Catalog>,
        plan: Option<Plan>,
        attempt: u64,
        mut show: impl FnMut(RunView, Value),
    ) -> Result<()> {
        let mut watcher = match plan {
            // A planned run may be so new that GitHub doesn't show its first attempt yet.
            Some(plan) => {
                let source = BoardSource::PartOfPlan(plan);
                Watcher::new(self.id, attempt.max(1), catalog, source)
            }
            None => Watcher::new(
                self.id,
                attempt,
                catalog,
                BoardSource::JobNamesAndRunsCatalog,
            ),
        };

        while let Some(view) = watcher.next(&self.client).await? {
            let event = json!({
                "repo": self.client.repo.to_string(),
                "run": self.id,
                "attempt": view.snapshot.run.attempt(),
                "state": view.snapshot.run.state(),
                "url": view.link,
            });
            show(view, event);
        }
        Ok(())
    }

    /// Gives the attempt to follow next, which is 0 where no new one has started.
    pub async fn act(&self, action: RunAction) -> Result<u64> {
        match action {
            RunAction::RetryFailed => github::retry(&self.client, self.id).await,
            RunAction::Cancel => github::cancel(&self.client, self.id).await.map(|()| 0),
        }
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
        let plan = RunOrigin::of(&link).plan(&link, &catalog);
        let run = FollowedRun::open(with_failed_run(), &access(), link.get("run")).unwrap();

        let mut last = None;
        let show = |view, event| last = Some((view, event));
        pollster::block_on(run.follow(catalog, plan, 0, show)).unwrap();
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
