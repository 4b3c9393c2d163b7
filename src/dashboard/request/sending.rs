//! The page's side of a dispatch: what it orders from `github::dispatch`, and what it shows after.

use serde_json::{Value, json};

use crate::catalog::{Catalog, FILE_NAME};
use crate::dashboard::catalog_source::{CatalogSource, repository_source};
use crate::dashboard::connection::GitHubAccess;
use crate::dashboard::key;
use crate::dashboard::link::Link;
use crate::error::{Error, Result};
use crate::github::{self, CatalogPolicy, Dispatch, DispatchOrder, DispatchOutcome};
use crate::github::{Repo, Requester, RunFrom, Started, Transport};
use crate::plan::{Plan, Request};

#[derive(Debug, Clone, Default, PartialEq)]
pub enum SendStep {
    #[default]
    Idle,
    Busy,
    /// Starting would cancel other runs. There is a sentence about each.
    Asking(Vec<String>),
    /// Nothing was started.
    Refused(Error),
    /// Nothing was started, because the catalog at this source gives other jobs.
    OtherCatalog(String),
    /// The workflows were sent one by one, up to the first that failed.
    Sent {
        started: Vec<Started>,
        failure: Option<Error>,
    },
}

/// One request to one repository, branch and workflow. What was answered about it says nothing
/// about another.
#[derive(Debug, Clone, PartialEq)]
pub struct SendSubject {
    request: Option<Request>,
    repo: String,
    branch: String,
    workflow: String,
}

/// The page's state at the moment that its button was pressed.
pub struct Submission<'a> {
    pub link: &'a Link,
    pub catalog: &'a Catalog,
    pub access: &'a GitHubAccess,
    /// How many runs the user has agreed to cancel.
    pub accepted_dangers: usize,
    pub nonce: u32,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct SendProgress {
    pub step: SendStep,
    pub warnings: Vec<String>,
}

impl SendStep {
    /// A second click must not send the same request again.
    pub fn can_start(&self) -> bool {
        match self {
            Self::Busy => false,
            Self::Sent { started, .. } => started.is_empty(),
            _ => true,
        }
    }

    pub fn started(&self) -> &[Started] {
        match self {
            Self::Sent { started, .. } => started,
            _ => &[],
        }
    }

    pub fn error(&self) -> Option<Error> {
        match self {
            Self::Refused(error) => Some(error.clone()),
            Self::Sent { failure, .. } => failure.clone(),
            Self::OtherCatalog(_) => Some(Error::new(
                format!(
                    "Nothing was started: the branch has a {FILE_NAME} of its own, \
                     which gives other jobs"
                ),
                "The matrix now shows those. Check it, and start again.",
            )),
            _ => None,
        }
    }

    /// Points the link at what came of sending `submitted`. If the request has been edited since,
    /// the runs are not its runs.
    pub fn update_link(&self, link: &mut Link, submitted: &Link) {
        match self {
            Self::OtherCatalog(source) => link.set(key::CATALOG, source),
            Self::Sent { started, .. } if link.request() == submitted.request() => {
                link.set_started_runs(started.iter().filter_map(|started| started.run));
            }
            _ => {}
        }
    }
}

impl SendSubject {
    pub fn of(link: &Link) -> Self {
        Self {
            request: link.request().ok(),
            repo: link.get(key::REPO).into(),
            branch: link.get(key::BRANCH).into(),
            workflow: link.get(key::WORKFLOW).into(),
        }
    }
}

impl Submission<'_> {
    /// `announce` gets the `detail` of `bench-dispatch` as each workflow starts.
    pub async fn send(&self, transport: impl Transport, announce: impl Fn(Value)) -> SendProgress {
        let mut warnings = Vec::new();
        let outcome = self.dispatch(transport, &announce, &mut warnings).await;

        SendProgress {
            step: outcome.unwrap_or_else(SendStep::Refused),
            warnings,
        }
    }

    async fn dispatch(
        &self,
        transport: impl Transport,
        announce: &dyn Fn(Value),
        warnings: &mut Vec<String>,
    ) -> Result<SendStep> {
        let request = self.link.request()?;
        let client = self.access.client(transport, None)?;
        let order = self.order(&request)?;
        let mut requester = PageRequester {
            repo: &client.repo,
            accepted_dangers: self.accepted_dangers,
            announce,
            warnings,
        };

        let outcome = github::dispatch(&client, &order, &mut requester).await?;
        Ok(match outcome {
            DispatchOutcome::Unconfirmed { dangers } => SendStep::Asking(dangers),
            DispatchOutcome::OtherCells { branch } => {
                SendStep::OtherCatalog(repository_source(&format!("{}@{branch}", client.repo)))
            }
            DispatchOutcome::Sent {
                started, failure, ..
            } => SendStep::Sent { started, failure },
        })
    }

    /// Refuses what can be refused without asking GitHub.
    fn order<'a>(&'a self, request: &'a Request) -> Result<DispatchOrder<'a>> {
        ensure_runnable(&Plan::draft(self.catalog, request))?;

        let branch = self.link.get(key::BRANCH);
        if branch.trim().is_empty() || self.access.token.trim().is_empty() {
            let next = "Fill both in. Without a token, use “Copy as command”.";
            return Err(Error::new("A branch and a token are needed", next));
        }

        let catalog_policy = match CatalogSource::parse(self.link.get(key::CATALOG)) {
            CatalogSource::Default | CatalogSource::Repository(_) => {
                CatalogPolicy::PreferBranchIfSameCells
            }
            _ => CatalogPolicy::KeepChosen,
        };
        Ok(DispatchOrder {
            request,
            catalog: self.catalog,
            catalog_policy,
            from: RunFrom::parse(branch),
            workflow: Some(self.link.get(key::WORKFLOW)),
            nonce: self.nonce,
        })
    }
}

fn ensure_runnable(plan: &Plan) -> Result<()> {
    plan.refusal().map_or(Ok(()), Err)
}

struct PageRequester<'a> {
    repo: &'a Repo,
    accepted_dangers: usize,
    announce: &'a dyn Fn(Value),
    warnings: &'a mut Vec<String>,
}

impl Requester for PageRequester<'_> {
    fn warn(&mut self, warning: String) {
        self.warnings.push(warning);
    }

    fn review(&mut self, _: &Catalog, plan: &Plan) -> Result<()> {
        ensure_runnable(plan)
    }

    /// The page can't wait here for an answer. It stops, asks, and then submits again.
    fn confirm(&mut self, _: &[&Dispatch], dangers: &[String]) -> bool {
        dangers.len() <= self.accepted_dangers
    }

    fn started(&mut self, started: &Started) -> Result<()> {
        (self.announce)(json!({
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
mod tests {
    use std::cell::RefCell;

    use super::*;
    use crate::dashboard::remedy::page_words;
    use crate::dashboard::testing::access;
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

    fn submit(query: &str, announce: impl Fn(Value)) -> SendStep {
        let submission = Submission {
            link: &Link::parse(query),
            catalog: &Catalog::parse(SMALL).unwrap(),
            access: &access(),
            accepted_dangers: 0,
            nonce: 1,
        };
        pollster::block_on(submission.send(starting_run_7(), announce)).step
    }

    #[test]
    fn a_started_run_is_announced_and_joins_the_link_of_its_request() {
        let events = RefCell::new(Vec::new());
        let step = submit(READY, |event| events.borrow_mut().push(event));

        assert_eq!(step.error(), None);
        assert!(!step.can_start());
        assert_eq!(events.borrow()[0]["run"], 7);

        for (query, run) in [(READY, "7"), ("models=edited", "")] {
            let mut link = Link::parse(query);
            step.update_link(&mut link, &Link::parse(READY));
            assert_eq!(link.get("run"), run);
        }
    }

    #[test]
    fn a_refusal_names_fields_and_can_be_tried_again() {
        let refusal = |query| {
            let step = submit(query, |_| panic!("nothing may start"));
            assert!(step.can_start());
            let error = step.error().unwrap();
            format!("{}\n{}", error.cause, page_words(&error.next))
        };

        assert!(refusal("models=tiny&devices=box").starts_with("A branch and a token"));
        assert!(refusal("devices=box&branch=main").contains("under Models"));
    }

    #[test]
    fn a_branch_with_other_jobs_becomes_the_catalog() {
        let mut link = Link::parse(READY);
        let step = SendStep::OtherCatalog(repository_source("o/r@main"));
        step.update_link(&mut link, &Link::parse(READY));

        assert_eq!(link.get("catalog"), "repo:o/r@main");
        assert_eq!(SendSubject::of(&link), SendSubject::of(&Link::parse(READY)));
    }
}
