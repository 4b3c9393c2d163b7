//! What a dispatch tells and asks the person who wants it.

use super::form::Dispatch;
use crate::catalog::Catalog;
use crate::error::Result;
use crate::github::client::ApiResult;
use crate::plan::Plan;

/// Whoever asked for the dispatch: a terminal, or the page. The methods are called in this order.
pub trait Requester {
    /// Something is amiss, but the dispatch goes on. This can come at any time before `confirm`.
    fn warn(&mut self, warning: String);

    /// The plan is final, though it may yet be refused. An error ends the dispatch.
    fn review(&mut self, _catalog: &Catalog, _plan: &Plan) -> Result<()> {
        Ok(())
    }

    /// Every check has passed. Whether to send these, given one sentence for each run that they
    /// would cancel. It is asked even where there is no such run.
    fn confirm(&mut self, dispatches: &[&Dispatch], dangers: &[String]) -> bool;

    /// One workflow has started. An error keeps the rest from starting.
    fn started(&mut self, started: &Started) -> Result<()>;
}

/// A workflow that GitHub has started.
#[derive(Debug, Clone, PartialEq)]
pub struct Started {
    /// Its file's name.
    pub workflow: String,
    pub branch: String,
    /// What was sent.
    pub dispatch: Dispatch,
    /// None where the run wasn't found, or couldn't be told from someone else's.
    pub run: Option<u64>,
    /// To the run, or else to the workflow's list of runs.
    pub link: String,
    /// What is unsure about it.
    pub doubt: Option<String>,
}

/// The answer to a lookup, or None and a warning where it couldn't be made.
///
/// A token may be allowed to dispatch and little else, so such a lookup must not stop a dispatch.
pub fn if_allowed<R>(lookup: ApiResult<R>, requester: &mut impl Requester) -> Result<Option<R>> {
    match lookup {
        Ok(answer) => Ok(Some(answer)),
        Err(failure) if matches!(failure.status, Some(403 | 404 | 500..)) => {
            let cause = failure.error.cause;
            requester.warn(format!("{cause}. Going on without that check"));
            Ok(None)
        }
        Err(failure) => Err(failure.into()),
    }
}
