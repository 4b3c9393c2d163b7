//! Following a run: what to ask next and how long to wait. Also retrying and cancelling it.

use super::Board;
use crate::catalog::Catalog;
use crate::error::{Error, Result};
use crate::github::{Allowance, ApiFailure, Client, Job, Run, RunState, Transport};
use crate::plan::Plan;

/// Seconds between polls: short while things change, and growing while they don't.
const PAUSE: std::ops::Range<f64> = 2.0..20.0;
const PAUSE_GROWTH: f64 = 1.3;
/// Polls in a row that may fail before a run is given up. Each has its own retries.
const MAX_MISSES: u32 = 5;
/// Polls that a rerun gets to show up in.
const MAX_STALE: u32 = 10;
/// An hourly limit is worth waiting out while a run takes hours.
const PATIENCE: f64 = 3700.0;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Snapshot {
    pub run: Run,
    pub jobs: Vec<Job>,
}

impl Snapshot {
    pub async fn take<T: Transport>(client: &Client<T>, id: u64) -> Result<Self, ApiFailure> {
        // The run comes first: once it is done, the jobs read after it are final.
        Ok(Self {
            run: client.run(id).await?,
            jobs: client.jobs(id).await?,
        })
    }

    #[allow(dead_code, reason = "only the page uses it")]
    pub fn board(&self, catalog: &Catalog, plan: Option<&Plan>) -> Board {
        plan.map_or_else(
            || Board::of_names(catalog, &self.jobs),
            |plan| Board::of_plan(plan, &self.jobs),
        )
    }

    /// A run can be green over a failed job that may continue on error.
    pub fn passed(&self) -> bool {
        self.run.state() == RunState::Passed
            && self.jobs.iter().all(|job| job.state() != RunState::Failed)
    }
}

#[derive(Debug, Default)]
pub struct Follower {
    id: u64,
    /// Just after a rerun, the API can still show the attempt before it.
    least_attempt: u64,
    last: Option<Snapshot>,
    quiet: i32,
    misses: u32,
    stale: u32,
}

impl Follower {
    pub fn new(id: u64, least_attempt: u64) -> Self {
        Self {
            id,
            least_attempt,
            ..Self::default()
        }
    }

    /// The run as it next differs from the last time. None once it is done.
    pub async fn next<T: Transport>(&mut self, client: &Client<T>) -> Result<Option<Snapshot>> {
        loop {
            if self
                .last
                .as_ref()
                .is_some_and(|last| last.run.state().is_done())
            {
                return Ok(None);
            }
            if self.last.is_some() || self.misses + self.stale > 0 {
                client.patience.set(PATIENCE);
                client
                    .transport
                    .sleep(self.pause(client.allowance(), client.transport.now()))
                    .await;
            }
            if let Some(changed) = self.step(Snapshot::take(client, self.id).await)? {
                return Ok(Some(changed));
            }
        }
    }

    pub(super) fn step(
        &mut self,
        polled: Result<Snapshot, ApiFailure>,
    ) -> Result<Option<Snapshot>> {
        let snapshot = match polled {
            Ok(snapshot) => snapshot,
            Err(ApiFailure {
                status: 0 | 500.., ..
            }) if self.last.is_some() && self.misses < MAX_MISSES => {
                self.misses += 1;
                return Ok(None);
            }
            // A run that was just made can take a moment to be readable.
            Err(ApiFailure { status: 404, .. })
                if self.least_attempt > 0 && self.stale < MAX_STALE =>
            {
                self.stale += 1;
                return Ok(None);
            }
            Err(failure) => return Err(failure.into()),
        };
        self.misses = 0;
        if snapshot.run.attempt() < self.least_attempt && self.stale < MAX_STALE {
            self.stale += 1;
            return Ok(None);
        }
        if self.last.as_ref() == Some(&snapshot) {
            self.quiet += 1;
            return Ok(None);
        }
        self.quiet = 0;
        self.last = Some(snapshot.clone());
        Ok(Some(snapshot))
    }

    /// Once the allowance is nearly spent, the rest of it is spread until its reset.
    pub(super) fn pause(&self, allowance: Option<Allowance>, now: f64) -> f64 {
        let usual = (PAUSE.start * PAUSE_GROWTH.powi(self.quiet)).min(PAUSE.end);
        let per_poll = 2.0 + (self.last.as_ref().map_or(0, |last| last.jobs.len()) / 100) as f64;
        let polls_left = |allowance: &Allowance| allowance.remaining / per_poll;
        let spread = allowance
            .filter(|a| polls_left(a) < 20.0)
            .map(|a| (a.reset - now) / polls_left(&a).max(1.0));
        usual.max(spread.unwrap_or(0.0).min(PATIENCE))
    }
}

/// Reruns a run's failed jobs, and gives the number of the new attempt.
pub async fn retry<T: Transport>(client: &Client<T>, id: u64) -> Result<u64> {
    let snapshot = Snapshot::take(client, id).await?;
    if !snapshot.run.state().is_done() {
        return Err(Error::new(
            format!("Run {id} is still {}", snapshot.run.describe()),
            "Wait for it to end, or cancel it.",
        ));
    }
    if snapshot.passed() {
        return Err(Error::new(
            format!("Nothing failed in run {id}"),
            "To measure again, dispatch a new run.",
        ));
    }
    client
        .rerun_failed_jobs(id)
        .await
        .map_err(|failure| unsure(client, id, failure))?;
    Ok(snapshot.run.attempt() + 1)
}

pub async fn cancel<T: Transport>(client: &Client<T>, id: u64) -> Result<()> {
    client
        .cancel(id)
        .await
        .map_err(|failure| match failure.status {
            409 => Error::new(
                format!("Run {id} has already finished"),
                "There is nothing to cancel.",
            ),
            _ => unsure(client, id, failure),
        })
}

fn unsure<T: Transport>(client: &Client<T>, id: u64, failure: ApiFailure) -> Error {
    if !failure.outcome_unknown {
        return failure.error;
    }
    let next = format!(
        "It may have been done all the same. Look at {} before you ask again.",
        client.page(&format!("/actions/runs/{id}"))
    );
    Error::new(failure.error.cause, next)
}
