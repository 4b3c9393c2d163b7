//! HTTP and the clock, natively.

use std::io::{ErrorKind, Read};
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use ureq::Timeout;
use ureq::http::{HeaderMap, Request, Response};
use ureq::tls::{RootCerts, TlsConfig};

use super::environment::env;
use super::output;
use crate::github::{Call, Reply, SendError, Transport};

/// Seconds to wait for a reply to begin. GitHub itself ends a request that takes it over ten.
const USUAL_TIMEOUT: f64 = 20.0;
/// The seconds that `BENCHMATRIX_TIMEOUT` may set, up to a day. Any other value is ignored.
const TIMEOUTS: RangeInclusive<f64> = 0.01..=86_400.0;
/// A body can be a large artifact, so it gets this many timeouts.
const BODY_TIMEOUTS: u32 = 10;

pub struct Http {
    agent: ureq::Agent,
}

/// Seconds since the epoch.
pub fn now() -> f64 {
    let elapsed = SystemTime::UNIX_EPOCH.elapsed();
    elapsed.unwrap_or_default().as_secs_f64()
}

impl Http {
    pub fn new() -> Self {
        let timeout = timeout();
        let body_timeout = timeout * BODY_TIMEOUTS;

        let config = ureq::Agent::config_builder()
            .tls_config(tls())
            .user_agent(concat!("benchmatrix/", env!("CARGO_PKG_VERSION")))
            .http_status_as_error(false)
            // The client follows redirects, since it knows where the token may go.
            .max_redirects(0)
            // A kept connection that the server has closed would leave a write's outcome unknown.
            .max_idle_connections(0)
            .timeout_connect(Some(timeout))
            .timeout_recv_response(Some(timeout))
            .timeout_recv_body(Some(body_timeout))
            .timeout_global(Some(timeout + timeout + body_timeout));

        Self {
            agent: config.build().into(),
        }
    }

    /// The response, whose body is yet to be read.
    fn begin(&self, call: &Call) -> Result<Response<ureq::Body>, ureq::Error> {
        let mut request = Request::builder().method(call.method).uri(&call.url);
        for (name, value) in &call.headers {
            request = request.header(*name, value);
        }

        if call.is_read() {
            return self.agent.run(request.body(())?);
        }
        let body = call.body.as_deref().unwrap_or_default();
        self.agent.run(request.body(body)?)
    }
}

impl Transport for Http {
    async fn send(&self, call: &Call) -> Result<Reply, SendError> {
        let (head, body) = self.begin(call).map_err(send_error)?.into_parts();

        Ok(Reply {
            status: head.status.as_u16(),
            headers: as_text(&head.headers),
            body: read_at_most(call.limit, body)?,
        })
    }

    async fn sleep(&self, seconds: f64) {
        std::thread::sleep(Duration::try_from_secs_f64(seconds).unwrap_or_default());
    }

    fn now(&self) -> f64 {
        now()
    }

    fn tell(&self, progress: &str) {
        output::say(progress);
    }
}

fn timeout() -> Duration {
    let seconds = env("BENCHMATRIX_TIMEOUT")
        .and_then(|typed| typed.parse().ok())
        .filter(|seconds| TIMEOUTS.contains(seconds));

    Duration::from_secs_f64(seconds.unwrap_or(USUAL_TIMEOUT))
}

/// The system's certificates are trusted, so that a company's own server or proxy works.
fn tls() -> TlsConfig {
    #[allow(
        deprecated,
        reason = "its successor adds minutes to a build, and work to every start of the program"
    )]
    let crypto = Arc::new(rustls::crypto::ring::default_provider());

    TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(crypto)
        .build()
}

fn as_text(headers: &HeaderMap) -> Vec<(String, String)> {
    let pairs = headers.iter().map(|(name, value)| {
        let value = String::from_utf8_lossy(value.as_bytes());
        (name.to_string(), value.into_owned())
    });
    pairs.collect()
}

fn read_at_most(limit: u64, body: ureq::Body) -> Result<Vec<u8>, SendError> {
    if body.content_length().is_some_and(|length| length > limit) {
        return Err(SendError::TooLarge);
    }

    // A reply needn't state its length. One byte past the limit shows that it is too long.
    let mut bytes = Vec::new();
    let read = body.into_reader().take(limit + 1).read_to_end(&mut bytes);
    read.map_err(|error| send_error(error.into()))?;

    if bytes.len() as u64 > limit {
        return Err(SendError::TooLarge);
    }
    Ok(bytes)
}

/// Tells a request that surely never left from one that may have arrived.
fn send_error(error: ureq::Error) -> SendError {
    use ureq::Error::{BadUri, ConnectionFailed, HostNotFound, Io};

    match &error {
        // The address is left out of the message: a signed link is as secret as a token.
        BadUri(_) | ureq::Error::Http(_) => SendError::NotSent("the address is malformed".into()),
        HostNotFound
        | ConnectionFailed
        | ureq::Error::Timeout(Timeout::Resolve | Timeout::Connect) => {
            SendError::NotSent(error.to_string())
        }
        Io(io) if io.kind() == ErrorKind::ConnectionRefused => {
            SendError::NotSent(error.to_string())
        }
        _ => SendError::Lost(error.to_string()),
    }
}
