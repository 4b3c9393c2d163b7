//! A plain download from any host: no token, the same retries.

use super::address::join;
use super::retry::{self, MAX_TRIES, Step};
use super::{Call, SendError, Transport, origin};
use crate::error::{Error, Result};

const MAX_REDIRECTS: u32 = 5;
/// The longest that a host's request to slow down is waited out, in seconds.
const PATIENCE: f64 = 10.0;

/// Errors name the host alone, since the rest of a signed link is a secret.
pub async fn download(transport: &impl Transport, url: &str, limit: u64) -> Result<Vec<u8>> {
    let mut call = Call {
        method: "GET",
        url: url.into(),
        headers: Vec::new(),
        body: None,
        limit,
    };
    let (mut tries, mut redirects) = (0, 0);
    loop {
        let host = origin(&call.url)
            .ok_or_else(|| Error::new("the address is no plain http or https link", "Check it."))?;
        let outcome = transport.send(&call).await;
        tries += 1;
        let cause = match (retry::step(true, &outcome, tries, transport.now()), outcome) {
            (Step::Again { after: wait } | Step::RateLimited { wait }, _) if tries < MAX_TRIES => {
                transport.sleep(wait.min(PATIENCE)).await;
                continue;
            }
            (_, Ok(reply)) => match (reply.status, reply.header("location")) {
                (200..300, _) => return Ok(reply.body),
                (300..400, Some(location)) if redirects < MAX_REDIRECTS => {
                    (call.url, tries, redirects) = (join(&call.url, location), 0, redirects + 1);
                    continue;
                }
                (status, _) => format!("{host} answered with {status}"),
            },
            (_, Err(SendError::TooLarge)) => {
                format!("the download is over the limit of {} MiB", limit >> 20)
            }
            (_, Err(SendError::NotSent(why) | SendError::Lost(why))) => {
                format!("no answer from {host} ({why})")
            }
        };
        return Err(Error::new(
            cause,
            "Check the address, and that the file is there and may be read from here.",
        ));
    }
}
