//! Retrying and cancelling a run.

use super::snapshot::Snapshot;
use crate::error::{Error, Result};
use crate::github::client::{ApiFailure, Client, Transport};

/// GitHub's status for cancelling a run that has ended.
const ALREADY_FINISHED: u16 = 409;

/// Reruns a run's failed jobs, and gives the number of the new attempt.
pub async fn retry<T: Transport>(client: &Client<T>, id: u64) -> Result<u64> {
    let snapshot = Snapshot::take(client, id).await?;
    if !snapshot.is_done() {
        let cause = format!("Run {id} is still {}", snapshot.run.describe());
        return Err(Error::new(cause, "Wait for it to end, or cancel it."));
    }
    if snapshot.passed() {
        let cause = format!("Nothing failed in run {id}");
        return Err(Error::new(cause, "To measure again, dispatch a new run."));
    }

    match client.rerun_failed_jobs(id).await {
        Ok(()) => Ok(snapshot.run.attempt().saturating_add(1)),
        Err(failure) => Err(failed_write(client, id, failure)),
    }
}

pub async fn cancel<T: Transport>(client: &Client<T>, id: u64) -> Result<()> {
    match client.cancel(id).await {
        Ok(()) => Ok(()),
        Err(failure) if failure.status == Some(ALREADY_FINISHED) => Err(Error::new(
            format!("Run {id} has already finished"),
            "There is nothing to cancel.",
        )),
        Err(failure) => Err(failed_write(client, id, failure)),
    }
}

fn failed_write<T: Transport>(client: &Client<T>, id: u64, failure: ApiFailure) -> Error {
    if !failure.outcome_unknown {
        return failure.error;
    }

    let link = client.page(&format!("/actions/runs/{id}"));
    let next = format!("It may have been done all the same. Look at {link} before you ask again.");
    Error::new(failure.error.cause, next)
}
