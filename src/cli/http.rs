//! HTTP and the clock, natively.

use std::io::{ErrorKind, Read};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use ureq::tls::{RootCerts, TlsConfig};

use super::environment::env;
use super::output;
use crate::github::{Call, Reply, SendError, Transport};

/// Seconds to wait for a reply to begin, unless `BENCHMATRIX_TIMEOUT` says. Its body gets ten times as long.
const TIMEOUT: f64 = 20.0;

pub struct Http(ureq::Agent);

pub fn now() -> f64 {
    SystemTime::UNIX_EPOCH
        .elapsed()
        .unwrap_or_default()
        .as_secs_f64()
}

impl Http {
    pub fn new() -> Self {
        let seconds = env("BENCHMATRIX_TIMEOUT")
            .and_then(|typed| typed.parse().ok())
            .filter(|s| (0.01..=86_400.0).contains(s));
        let wait = Duration::from_secs_f64(seconds.unwrap_or(TIMEOUT));
        #[allow(
            deprecated,
            reason = "its successor adds minutes to a build, and work to every start of the program"
        )]
        let crypto = Arc::new(rustls::crypto::ring::default_provider());
        let config = ureq::Agent::config_builder()
            .tls_config(
                TlsConfig::builder()
                    .root_certs(RootCerts::PlatformVerifier)
                    .unversioned_rustls_crypto_provider(crypto)
                    .build(),
            )
            .user_agent(concat!("benchmatrix/", env!("CARGO_PKG_VERSION")))
            .http_status_as_error(false)
            .max_redirects(0)
            // A kept connection that the server has closed would leave the outcome of a POST unknown.
            .max_idle_connections(0)
            .timeout_connect(Some(wait))
            .timeout_recv_response(Some(wait))
            .timeout_recv_body(Some(wait * 10))
            .timeout_global(Some(wait * 12));
        Self(config.build().into())
    }

    fn exchange(&self, call: &Call) -> Result<Option<Reply>, ureq::Error> {
        let start = ureq::http::Request::builder()
            .method(call.method)
            .uri(&call.url);
        let request = call
            .headers
            .iter()
            .fold(start, |request, (name, value)| request.header(*name, value));
        let response = match call.method {
            "GET" => self.0.run(request.body(())?)?,
            _ => self
                .0
                .run(request.body(call.body.as_deref().unwrap_or_default())?)?,
        };
        let (head, content) = response.into_parts();
        if content
            .content_length()
            .is_some_and(|length| length > call.limit)
        {
            return Ok(None);
        }
        let mut body = Vec::new();
        content
            .into_reader()
            .take(call.limit + 1)
            .read_to_end(&mut body)?;
        let headers = head.headers.iter().map(|(name, value)| {
            (
                name.to_string(),
                String::from_utf8_lossy(value.as_bytes()).into_owned(),
            )
        });
        Ok((body.len() as u64 <= call.limit).then(|| Reply {
            status: head.status.as_u16(),
            headers: headers.collect(),
            body,
        }))
    }
}

impl Transport for Http {
    async fn send(&self, call: &Call) -> Result<Reply, SendError> {
        use ureq::{Error, Timeout};
        let fault = |error: Error| match &error {
            // The address is left out of the message: a signed link is as secret as a token.
            Error::BadUri(_) | Error::Http(_) => {
                SendError::NotSent("the address is malformed".into())
            }
            Error::HostNotFound
            | Error::ConnectionFailed
            | Error::Timeout(Timeout::Resolve | Timeout::Connect) => {
                SendError::NotSent(error.to_string())
            }
            Error::Io(io) if io.kind() == ErrorKind::ConnectionRefused => {
                SendError::NotSent(error.to_string())
            }
            _ => SendError::Lost(error.to_string()),
        };
        self.exchange(call)
            .map_err(fault)?
            .ok_or(SendError::TooLarge)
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
