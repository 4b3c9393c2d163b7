//! Polling a run: how long to wait, and which failures to sit out.

use std::time::Duration;

use super::snapshot::Snapshot;
use crate::error::Result;
use crate::github::client::{Allowance, ApiFailure, ApiResult, Client, Transport};
use crate::time;

/// Seconds between polls while things change. The pause grows while they don't, and is at its
/// longest after nine quiet polls.
const SHORTEST_PAUSE: f64 = 2.0;
const LONGEST_PAUSE: f64 = 20.0;
const PAUSE_GROWTH: f64 = 1.3;
/// Polls in a row that may fail before the run is given up. Each has its own retries.
const MAX_FAILED_POLLS: u32 = 5;
/// The polls that a new run or attempt gets to show up in: about 20 seconds.
const MAX_EARLY_POLLS: u32 = 10;
/// A little over an hour, in seconds. The hourly rate limit is worth waiting out for a long run.
const PATIENCE: f64 = 3700.0;
/// With fewer polls than this left in the allowance, they are spread out until its reset.
const FEW_POLLS: f64 = 20.0;
/// The most that GitHub lists in one reply.
const JOBS_A_PAGE: usize = 100;

#[derive(Default)]
pub struct Follower {
    id: u64,
    /// An attempt that was started just now, and that the API may not show yet. 0 for none.
    least_attempt: u64,
    /// It never gives up on an outage.
    pub is_tireless: bool,
    last: Option<Snapshot>,
    /// Polls since the last change.
    quiet_polls: i32,
    /// Polls since the last that worked.
    failed_polls: u32,
    /// Polls that came before the awaited attempt showed.
    early_polls: u32,
}

impl Follower {
    pub fn new(id: u64, least_attempt: u64) -> Self {
        Self {
            id,
            least_attempt,
            ..Self::default()
        }
    }

    /// Polls until the run differs from the last time. None once it has been seen done.
    pub async fn next<T: Transport>(&mut self, client: &Client<T>) -> Result<Option<Snapshot>> {
        if self.last.as_ref().is_some_and(Snapshot::is_done) {
            return Ok(None);
        }

        loop {
            if self.has_polled() {
                client.set_patience(PATIENCE);
                let pause = self.pause(client.allowance(), client.transport().now());
                if let Some(why) = self.why_waiting(pause, client.has_token()) {
                    client.transport().tell(&why);
                }
                client.transport().sleep(pause).await;
            }

            let polled = Snapshot::take(client, self.id).await;
            if let Some(changed) = self.note(polled)? {
                return Ok(Some(changed));
            }
        }
    }

    /// Without a word, a view that stands still would pass for a run that does.
    fn why_waiting(&self, pause: f64, has_token: bool) -> Option<String> {
        if self.failed_polls > 0 {
            return Some("GitHub doesn't answer, so this may be out of date; trying again".into());
        }

        let length = time::length(Duration::from_secs(pause as u64));
        let hint = if has_token {
            ""
        } else {
            ". A token raises the limit"
        };
        (pause > LONGEST_PAUSE).then(|| {
            format!("GitHub's rate limit is nearly used up, so the next look is in {length}{hint}")
        })
    }

    fn has_polled(&self) -> bool {
        self.last.is_some() || self.early_polls > 0 || self.failed_polls > 0
    }

    /// Takes in one poll, and gives its snapshot if that is news.
    pub(super) fn note(&mut self, polled: ApiResult<Snapshot>) -> Result<Option<Snapshot>> {
        let snapshot = match polled {
            Ok(snapshot) => snapshot,
            Err(failure) => {
                self.sit_out(failure)?;
                return Ok(None);
            }
        };
        self.failed_polls = 0;

        if snapshot.run.attempt() < self.least_attempt && self.early_polls < MAX_EARLY_POLLS {
            self.early_polls += 1;
            return Ok(None);
        }
        if self.last.as_ref() == Some(&snapshot) {
            self.quiet_polls += 1;
            return Ok(None);
        }

        self.quiet_polls = 0;
        self.last = Some(snapshot.clone());
        Ok(Some(snapshot))
    }

    /// Counts a failure that is likely to pass, and hands back any other.
    fn sit_out(&mut self, failure: ApiFailure) -> Result<()> {
        // Until GitHub has told of the run, silence is more likely a wrong address than an outage.
        let is_known = self.last.is_some() || self.least_attempt > 0;
        let is_outage = matches!(failure.status, None | Some(500..)) && is_known;
        // A run that was just made can take a moment to be readable.
        let is_too_early = failure.is_not_found() && self.least_attempt > 0;

        if is_outage && (self.is_tireless || self.failed_polls < MAX_FAILED_POLLS) {
            self.failed_polls += 1;
        } else if is_too_early && self.early_polls < MAX_EARLY_POLLS {
            self.early_polls += 1;
        } else {
            return Err(failure.into());
        }
        Ok(())
    }

    /// The seconds before the next poll.
    pub(super) fn pause(&self, allowance: Option<Allowance>, now: f64) -> f64 {
        let usual = (SHORTEST_PAUSE * PAUSE_GROWTH.powi(self.quiet_polls)).min(LONGEST_PAUSE);
        let Some(allowance) = allowance else {
            return usual;
        };

        let polls_left = allowance.remaining / self.requests_a_poll() as f64;
        if polls_left >= FEW_POLLS {
            return usual;
        }

        let spread_out = (allowance.reset - now) / polls_left.max(1.0);
        usual.max(spread_out.min(PATIENCE))
    }

    /// One for the run, and one for each page of its jobs.
    fn requests_a_poll(&self) -> usize {
        let jobs = self.last.as_ref().map_or(0, |last| last.jobs.len());
        let pages = jobs / JOBS_A_PAGE + 1;
        1 + pages
    }
}
