//! The page's side of a dispatch: all that it is made from, and what it orders of `github`.

use std::sync::Arc;

use serde_json::{Value, json};

use super::progress::{SendProgress, SendStep};
use crate::catalog::Catalog;
use crate::cost::{self, Estimate};
use crate::dashboard::catalog_source::{CatalogSource, repository_source};
use crate::dashboard::connection::GitHubAccess;
use crate::dashboard::key;
use crate::dashboard::link::Link;
use crate::error::{Error, Result};
use crate::github::{self, CatalogPolicy, Dispatch, DispatchOrder, DispatchOutcome};
use crate::github::{Repo, Requester, RunFrom, Sending, Started, Transport};
use crate::plan::{Plan, Request};
use crate::store::Dataset;

#[derive(Clone, PartialEq)]
pub struct Submission {
    pub request: Request,
    pub catalog: Arc<Catalog>,
    pub catalog_policy: CatalogPolicy,
    pub access: GitHubAccess,
    pub branch: String,
    pub workflow: String,
    /// It is chosen before the start, so that the preview can show it.
    pub nonce: u32,
}

/// The page's part in one try at a dispatch.
pub struct Attempt<'a> {
    /// The results that the budget is checked by.
    pub history: Option<&'a Dataset>,
    /// Is told of the runs that starting would cancel, and says whether to start.
    pub agrees: &'a dyn Fn(&[String]) -> bool,
    /// Gets the `detail` of `bench-dispatch` as each workflow starts.
    pub announce: &'a dyn Fn(Value),
}

impl Submission {
    pub fn new(
        link: &Link,
        request: Request,
        catalog: Arc<Catalog>,
        access: GitHubAccess,
        nonce: u32,
    ) -> Self {
        let catalog_policy = match CatalogSource::parse(link.get(key::CATALOG)) {
            CatalogSource::Default | CatalogSource::Repository(_) => {
                CatalogPolicy::PreferBranchIfSameCells
            }
            _ => CatalogPolicy::CheckChosen,
        };

        Self {
            request,
            catalog,
            catalog_policy,
            access,
            branch: link.get(key::BRANCH).trim().into(),
            workflow: link.get(key::WORKFLOW).trim().into(),
            nonce,
        }
    }

    /// The plan with what the budget has to say, and its device time if there is a history.
    pub fn plan(&self, history: Option<&Dataset>) -> (Plan, Option<Estimate>) {
        let mut plan = Plan::draft(&self.catalog, &self.request);
        let estimate = cost::charge(&mut plan, &self.catalog, history);
        (plan, estimate)
    }

    /// None until a branch or a head is named.
    pub fn run_from(&self) -> Option<RunFrom> {
        match self.branch.as_str() {
            "" if self.request.head.is_empty() => None,
            "" => Some(RunFrom::DefaultBranch),
            typed => Some(RunFrom::parse(typed)),
        }
    }

    pub fn has_token(&self) -> bool {
        !self.access.credentials.token.is_empty()
    }

    pub(super) fn order(&self) -> DispatchOrder<'_> {
        DispatchOrder {
            request: &self.request,
            catalog: &self.catalog,
            catalog_policy: self.catalog_policy,
            from: self.run_from().unwrap_or(RunFrom::Branch(String::new())),
            workflow: Some(&self.workflow),
            nonce: self.nonce,
        }
    }

    pub async fn send(&self, transport: impl Transport, attempt: Attempt<'_>) -> SendProgress {
        let mut warnings = Vec::new();
        let outcome = self.dispatch(transport, &attempt, &mut warnings).await;

        SendProgress {
            step: outcome.unwrap_or_else(SendStep::Refused),
            warnings,
            is_overtaken: false,
        }
    }

    /// Goes through a dispatch up to the point of sending, and gives what it would send.
    pub async fn rehearse(&self, transport: impl Transport) -> Result<Vec<Sending>> {
        let declining = Attempt {
            history: None,
            agrees: &|_| false,
            announce: &|_| {},
        };

        match self
            .dispatch(transport, &declining, &mut Vec::new())
            .await?
        {
            SendStep::Asking { sendings, .. } => Ok(sendings),
            _ => Err(Error::new(
                "The branch's own catalog gives other jobs",
                "A start would send nothing, and show those.",
            )),
        }
    }

    async fn dispatch(
        &self,
        transport: impl Transport,
        attempt: &Attempt<'_>,
        warnings: &mut Vec<String>,
    ) -> Result<SendStep> {
        ensure_runnable(&self.plan(attempt.history).0)?;
        if self.run_from().is_none() || !self.has_token() {
            let next = "Fill both in. Without a token, use “Copy as command”.";
            return Err(Error::new("A branch and a token are needed", next));
        }

        let client = self.access.client(transport, None)?;
        let mut requester = PageRequester {
            repo: &client.repo,
            attempt,
            warnings,
        };

        let outcome = github::dispatch(&client, &self.order(), &mut requester).await?;
        Ok(match outcome {
            DispatchOutcome::Unconfirmed { dangers, sendings } => {
                SendStep::Asking { dangers, sendings }
            }
            DispatchOutcome::OtherCells { branch } => {
                SendStep::OtherCatalog(repository_source(&format!("{}@{branch}", client.repo)))
            }
            DispatchOutcome::Sent {
                started, failure, ..
            } => SendStep::Sent { started, failure },
        })
    }
}

fn ensure_runnable(plan: &Plan) -> Result<()> {
    plan.refusal().map_or(Ok(()), Err)
}

struct PageRequester<'a> {
    repo: &'a Repo,
    attempt: &'a Attempt<'a>,
    warnings: &'a mut Vec<String>,
}

impl Requester for PageRequester<'_> {
    fn warn(&mut self, warning: String) {
        self.warnings.push(warning);
    }

    /// The branch's catalog can have another budget.
    fn review(&mut self, catalog: &Catalog, plan: &Plan) -> Result<()> {
        let mut plan = plan.clone();
        cost::charge(&mut plan, catalog, self.attempt.history);
        ensure_runnable(&plan)
    }

    /// The page can't wait here for an answer. It stops, asks, and then submits again.
    fn confirm(&mut self, _: &[&Dispatch], dangers: &[String]) -> bool {
        (self.attempt.agrees)(dangers)
    }

    fn started(&mut self, started: &Started) -> Result<()> {
        (self.attempt.announce)(json!({
            "repo": self.repo.to_string(),
            "workflow": started.workflow,
            "ref": started.branch,
            "inputs": started.dispatch.inputs,
            "run": started.run,
            "url": started.link,
        }));
        Ok(())
    }
}

#[cfg(test)]
impl Submission {
    /// `catalog` is a bundled one's name, or a catalog's text.
    pub fn of_query(query: &str, catalog: &str) -> Self {
        use crate::dashboard::{catalog_source::catalog_of_argument, testing::access};

        let link = Link::parse(query);
        let catalog = catalog_of_argument(catalog).unwrap();
        Self::new(&link, link.request().unwrap(), catalog.into(), access(), 1)
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use pollster::block_on;

    use super::*;
    use crate::dashboard::remedy::page_words;
    use crate::github::fake::{FakeGitHub, ok};
    use crate::testing::SMALL;

    const READY: &str = "models=tiny&devices=box&branch=main";

    /// The token may start the workflow, and may read nothing that would be checked first.
    fn starting_run_7() -> FakeGitHub {
        let github = FakeGitHub::default();
        github.forbid_the_rest();
        github.always(
            "POST /actions/workflows/w.yml/dispatches",
            ok(json!({ "workflow_run_id": 7 })),
        );
        github
    }

    fn submit(query: &str, announce: &dyn Fn(Value)) -> SendProgress {
        let attempt = Attempt {
            history: None,
            agrees: &<[String]>::is_empty,
            announce,
        };
        block_on(Submission::of_query(query, SMALL).send(starting_run_7(), attempt))
    }

    #[test]
    fn a_started_run_is_announced_and_joins_the_link() {
        let events = RefCell::new(Vec::new());
        let progress = submit(READY, &|event| events.borrow_mut().push(event));
        assert_eq!(progress.error(), None);
        assert_eq!(events.borrow()[0]["run"], 7);

        let mut link = Link::parse(READY);
        progress.update_link(&mut link);
        assert_eq!(link.own_runs(), "7");
    }

    #[test]
    fn a_start_that_an_edit_overtook_is_told_of_and_leaves_the_link_alone() {
        let progress = submit(READY, &|_| {}).overtaken();
        assert!(
            progress.started_notes()[0]
                .text
                .contains("as it was before")
        );

        let mut link = Link::parse("models=edited");
        progress.update_link(&mut link);
        assert!(!link.is_started());
    }

    #[test]
    fn a_rehearsal_gives_the_body_of_the_start() {
        let rehearsed = block_on(Submission::of_query(READY, SMALL).rehearse(starting_run_7()));
        assert_eq!(rehearsed.unwrap(), submit(READY, &|_| {}).sent());
    }

    #[test]
    fn a_refusal_names_fields() {
        let refusal = |query| {
            let error = submit(query, &|_| panic!("nothing may start"))
                .error()
                .unwrap();
            format!("{}\n{}", error.cause, page_words(&error.next))
        };

        assert!(refusal("models=tiny&devices=box").starts_with("A branch and a token"));
        assert!(refusal("devices=box&branch=main").contains("under Models"));
    }
}
