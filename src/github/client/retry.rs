//! What to do after a reply, or the lack of one: stop, or wait and ask again.

use super::complaint::Complaint;
use super::transport::{Call, Reply, SendError};

/// Tries of one request in all. The three pauses between them add up to 3.5 s.
pub const MAX_TRIES: u32 = 4;
/// Seconds before the second try. Each later pause is twice the last.
const FIRST_PAUSE: f64 = 0.5;
/// The seconds that GitHub's docs ask for when a rate limit names no time.
const BLIND_WAIT: f64 = 60.0;
/// A reset is given in whole seconds, so the wait goes one past it.
const RESET_MARGIN: f64 = 1.0;

#[derive(Debug, PartialEq)]
pub enum Retry {
    /// The outcome stands, good or bad.
    No,
    After {
        seconds: f64,
    },
    RateLimited {
        seconds: f64,
    },
}

impl Retry {
    /// A write is repeated only where it surely did nothing, since GitHub has no idempotency key.
    pub fn decide(call: &Call, outcome: &Result<Reply, SendError>, tries: u32, now: f64) -> Self {
        if let Ok(reply) = outcome
            && let Some(seconds) = rate_limit_wait(reply, now)
        {
            return Self::RateLimited { seconds };
        }

        let is_worth_repeating = match outcome {
            Ok(reply) => call.is_read() && matches!(reply.status, 408 | 500..),
            Err(SendError::NotSent(_)) => true,
            Err(SendError::Lost(_)) => call.is_read(),
            Err(SendError::TooLarge) => false,
        };
        if !is_worth_repeating || tries >= MAX_TRIES {
            return Self::No;
        }

        let seconds = FIRST_PAUSE * 2f64.powf(f64::from(tries) - 1.0);
        Self::After { seconds }
    }
}

/// What is left of the hourly allowance of requests.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Allowance {
    pub remaining: f64,
    /// When it is renewed, in seconds since the epoch.
    pub reset: f64,
}

impl Allowance {
    pub(super) fn of(reply: &Reply) -> Option<Self> {
        Some(Self {
            remaining: number(reply, "x-ratelimit-remaining")?,
            reset: number(reply, "x-ratelimit-reset")?,
        })
    }
}

/// The seconds to wait if the reply is a rate limit, by the first of its signs that is there.
fn rate_limit_wait(reply: &Reply, now: f64) -> Option<f64> {
    if !matches!(reply.status, 403 | 429) {
        return None;
    }
    if let Some(seconds) = number(reply, "retry-after") {
        return Some(seconds);
    }
    if let Some(allowance) = Allowance::of(reply)
        && allowance.remaining == 0.0
    {
        return Some((allowance.reset - now).max(0.0) + RESET_MARGIN);
    }

    let complaint = Complaint::of(reply.status, &String::from_utf8_lossy(&reply.body));
    (complaint == Complaint::RateLimit).then_some(BLIND_WAIT)
}

fn number(reply: &Reply, header: &str) -> Option<f64> {
    let number: u64 = reply.header(header)?.trim().parse().ok()?;
    Some(number as f64)
}
