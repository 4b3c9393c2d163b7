//! After a reply or a fault: go on, wait and ask again, or give up. Pure, so that both clients agree.

use super::{Reply, SendError};

/// Tries of one request in all.
pub const MAX_TRIES: u32 = 4;
/// What GitHub's docs ask for when a rate limit names no time.
const BLIND_WAIT: f64 = 60.0;

#[derive(Debug, PartialEq)]
pub enum Step {
    Done,
    Again { after: f64 },
    RateLimited { wait: f64 },
}

/// What is left of the hourly allowance, as of the last reply.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Allowance {
    pub remaining: f64,
    pub reset: f64,
}

impl Allowance {
    pub fn of(reply: &Reply) -> Option<Self> {
        Some(Self {
            remaining: number(reply, "x-ratelimit-remaining")?,
            reset: number(reply, "x-ratelimit-reset")?,
        })
    }
}

fn number(reply: &Reply, header: &str) -> Option<f64> {
    reply
        .header(header)?
        .trim()
        .parse::<u64>()
        .ok()
        .map(|n| n as f64)
}

/// A write is repeated only where it surely did nothing: there is no idempotency key.
pub fn step(is_read: bool, outcome: &Result<Reply, SendError>, tries: u32, now: f64) -> Step {
    let passing = match outcome {
        Ok(reply) => match rate_limit_wait(reply, now) {
            Some(wait) => return Step::RateLimited { wait },
            None => is_read && (reply.status >= 500 || reply.status == 408),
        },
        Err(SendError::NotSent(_)) => true,
        Err(SendError::Lost(_)) => is_read,
        Err(SendError::TooLarge) => false,
    };
    if passing && tries < MAX_TRIES {
        Step::Again {
            after: 0.25 * f64::from(1u32 << tries),
        }
    } else {
        Step::Done
    }
}

fn rate_limit_wait(reply: &Reply, now: f64) -> Option<f64> {
    if !matches!(reply.status, 403 | 429) {
        return None;
    }
    let spent = Allowance::of(reply).filter(|allowance| allowance.remaining == 0.0);
    let says_so = reply.status == 429
        || String::from_utf8_lossy(&reply.body)
            .to_ascii_lowercase()
            .contains("rate limit");
    number(reply, "retry-after")
        .or(spent.map(|allowance| (allowance.reset - now).max(0.0) + 1.0))
        .or(says_so.then_some(BLIND_WAIT))
}
