//! A plain download from any host: no token, and the same retries as for GitHub.

use url::Url;

use super::connection::MAX_REDIRECTS;
use super::retry::{MAX_TRIES, Retry};
use super::transport::{Call, Reply, SendError, Transport};
use super::urls::{join, plain_url};
use crate::error::{Error, Result};

/// The most seconds that a host's request to slow down is obeyed, since a person may be waiting.
const PATIENCE: f64 = 10.0;

/// The file at a URL, if it has at most `limit` bytes.
///
/// Errors name the host alone, since the rest of a signed link is a secret.
pub async fn download(transport: &impl Transport, url: &str, limit: u64) -> Result<Vec<u8>> {
    let mut url = plain_url(url).ok_or_else(not_plain)?;
    let mut redirects = 0;

    loop {
        let host = url.origin().ascii_serialization();
        let reply = get(transport, &url, limit)
            .await
            .map_err(|fault| match fault {
                SendError::NotSent(why) | SendError::Lost(why) => {
                    failed(format!("no answer from {host} ({why})"))
                }
                SendError::TooLarge => {
                    let mebibytes = limit >> 20;
                    failed(format!("the download is over the limit of {mebibytes} MiB"))
                }
            })?;
        if reply.is_success() {
            return Ok(reply.body);
        }

        let Some(location) = reply.redirect().filter(|_| redirects < MAX_REDIRECTS) else {
            return Err(failed(format!("{host} answered with {}", reply.status)));
        };
        url = join(&url, location).ok_or_else(not_plain)?;
        redirects += 1;
    }
}

async fn get(transport: &impl Transport, url: &Url, limit: u64) -> Result<Reply, SendError> {
    let call = Call {
        method: "GET",
        url: url.to_string(),
        headers: Vec::new(),
        body: None,
        limit,
    };

    for tries in 1..MAX_TRIES {
        let outcome = transport.send(&call).await;
        match Retry::decide(&call, &outcome, tries, transport.now()) {
            Retry::No => return outcome,
            Retry::After { seconds } | Retry::RateLimited { seconds } => {
                transport.sleep(seconds.min(PATIENCE)).await;
            }
        }
    }
    transport.send(&call).await
}

fn not_plain() -> Error {
    Error::new("the address is no plain http or https link", "Check it.")
}

fn failed(cause: String) -> Error {
    let next = "Check the address, and that the file is there and may be read from here.";
    Error::new(cause, next)
}
