//! A request that didn't succeed, as a cause and a next step.

use super::complaint::Complaint;
use crate::error::Error;
use crate::github::names::Repo;

const PERMISSIONS: &str = "A fine-grained token needs Actions (write to start, retry or cancel a \
    run; read to follow one) and Contents (read), Pull requests (write) to comment, and Issues \
    (write) to keep those of alerts. A classic one needs `repo`. In a workflow, grant the same \
    under `permissions:`, such as `actions: write`.";

pub type ApiResult<T> = Result<T, ApiFailure>;

#[derive(Debug)]
pub struct ApiFailure {
    /// None where there was no usable reply, or a rate limit stood in its place.
    pub status: Option<u16>,
    pub complaint: Complaint,
    /// It was a write, and may have been carried out all the same.
    pub outcome_unknown: bool,
    pub error: Error,
}

impl ApiFailure {
    /// A server that doesn't behave as GitHub does. `doing` completes "Could not …".
    pub(super) fn odd_server(doing: &str, why: &str) -> Self {
        Error::new(format!("Could not {doing}: {why}"), "Check the API URL.").into()
    }

    /// A write got a success that is not GitHub's, so whether it reached GitHub is unknown.
    pub(super) fn foreign_reply(doing: &str, status: u16) -> Self {
        let error = Error::new(
            format!("Could not {doing}: the reply ({status}) is not what GitHub sends"),
            "Check the API URL, and whether a proxy or a sign-in page answers in its place.",
        );

        Self {
            outcome_unknown: true,
            ..error.into()
        }
    }

    /// GitHub says this of what isn't there, and also of what the token may not see.
    pub fn is_not_found(&self) -> bool {
        self.status == Some(404)
    }
}

impl From<ApiFailure> for Error {
    fn from(failure: ApiFailure) -> Self {
        failure.error
    }
}

impl From<Error> for ApiFailure {
    fn from(error: Error) -> Self {
        Self {
            status: None,
            complaint: Complaint::Other,
            outcome_unknown: false,
            error,
        }
    }
}

/// Turns "not found" from a failure into None.
pub fn unless_missing<T>(outcome: ApiResult<T>) -> ApiResult<Option<T>> {
    match outcome {
        Ok(found) => Ok(Some(found)),
        Err(failure) if failure.is_not_found() => Ok(None),
        Err(failure) => Err(failure),
    }
}

/// A reply in which GitHub says no.
pub struct ApiRefusal<'a> {
    pub repo: &'a Repo,
    pub status: u16,
    pub complaint: Complaint,
    pub has_token: bool,
}

impl ApiRefusal<'_> {
    pub fn next_step(&self) -> String {
        let repo = self.repo;
        if !self.has_token && matches!(self.status, 401 | 403 | 404) {
            return format!("Check the name {repo}, and give a token. {PERMISSIONS}");
        }

        match self.complaint {
            Complaint::UndeclaredInput => "The workflow at this branch doesn't declare that \
                input. Add it there, or correct `inputs` in the catalog."
                .into(),
            Complaint::MissingInput => "Give that input a value under the workflow's `inputs` in \
                the catalog, or a default in the workflow."
                .into(),
            Complaint::NoSuchRef => format!(
                "Name a branch or tag of {repo}. A commit won't do, and a fork's branch must be \
                 pushed there first."
            ),
            Complaint::NoDispatchTrigger => "Add `workflow_dispatch:` under `on:` in the \
                workflow, on this branch and on the default one."
                .into(),
            Complaint::DisabledWorkflow => {
                "Enable the workflow on its page in the repository's Actions tab.".into()
            }
            Complaint::DisabledIssues => {
                "Turn on Issues in the repository's settings, or leave out --issue.".into()
            }
            Complaint::NoPermission => format!("The token lacks a permission. {PERMISSIONS}"),
            Complaint::NoWriteAccess => format!(
                "You need write access to {repo}. Ask for it, or use a repository of your own."
            ),
            Complaint::RateLimit | Complaint::UnknownParameter | Complaint::Other => {
                self.next_step_by_status()
            }
        }
    }

    fn next_step_by_status(&self) -> String {
        match self.status {
            401 => "The token is wrong or has expired. Make a new one.".into(),
            404 => format!(
                "Check the name, and that the token can see {}: a private repository answers so \
                 too. A workflow must also exist on the default branch.",
                self.repo
            ),
            410 => "It has expired. Run the workflow again, or keep its artifacts longer with \
                `retention-days`."
                .into(),
            500.. => "GitHub is having trouble. Try again in a few minutes.".into(),
            _ => "Check the request against that message.".into(),
        }
    }
}
