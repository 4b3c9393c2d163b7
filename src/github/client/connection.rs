//! One request from start to end: its headers, retries, rate limits, ETag and redirects.
//!
//! The token is added here and nowhere else, and only for the API's own origin.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use url::{Origin, Url};

use super::failure::{ApiFailure, ApiResult};
use super::retry::{Allowance, MAX_TRIES, Retry};
use super::token::Token;
use super::transport::{Call, Reply, SendError, Transport};
use super::urls::join;
use crate::error::Error;

/// GitHub redirects once or twice: for a renamed repository, and to an artifact's storage.
pub const MAX_REDIRECTS: usize = 5;
/// A page of a hundred runs, the largest reply, is about 2 MiB.
const MAX_JSON_BYTES: u64 = 32 << 20;
/// The seconds of a rate limit that are waited out at first: enough for one that names no time.
const PATIENCE: f64 = 120.0;

/// What a request is for.
#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    /// JSON, which is kept: to ask again by ETag costs none of the allowance.
    Read,
    /// A file of at most this many bytes, which is not kept.
    Download { limit: u64 },
    Write {
        method: &'static str,
        body: Option<&'a str>,
    },
}

pub struct Connection<T> {
    pub transport: T,
    /// The longest rate limit that is waited out, in seconds.
    pub patience: Cell<f64>,
    /// As of the last reply that told.
    pub allowance: Cell<Option<Allowance>>,
    home: Origin,
    token: Option<Token>,
    /// The replies that came with an ETag.
    cache: RefCell<HashMap<Url, Reply>>,
}

impl<T: Transport> Connection<T> {
    pub fn new(transport: T, api: &Url, token: Option<Token>) -> Self {
        Self {
            transport,
            patience: Cell::new(PATIENCE),
            allowance: Cell::default(),
            home: api.origin(),
            token,
            cache: RefCell::default(),
        }
    }

    pub fn has_token(&self) -> bool {
        self.token.is_some()
    }

    /// The text without the token.
    pub fn hide_token(&self, text: &str) -> String {
        match &self.token {
            Some(token) => token.hide_in(text),
            None => text.into(),
        }
    }

    /// The last reply, whatever its status. `doing` completes "Could not …".
    pub async fn request(&self, doing: &str, url: &Url, purpose: Purpose<'_>) -> ApiResult<Reply> {
        let mut url = url.clone();

        for _ in 0..=MAX_REDIRECTS {
            let reply = self.request_or_recall(doing, &url, purpose).await?;
            let Some(location) = reply.redirect() else {
                return Ok(reply);
            };

            // A read may go on to another host, without the token. A write's body may not.
            let is_write = matches!(purpose, Purpose::Write { .. });
            match join(&url, location) {
                Some(next) if !is_write || self.is_home(&next) => url = next,
                _ => break,
            }
        }

        let why = "the server redirects in a circle, or to another host";
        Err(ApiFailure::odd_server(doing, why))
    }

    fn is_home(&self, url: &Url) -> bool {
        url.origin() == self.home
    }

    /// Gives the kept reply where the server says that it still holds.
    async fn request_or_recall(
        &self,
        doing: &str,
        url: &Url,
        purpose: Purpose<'_>,
    ) -> ApiResult<Reply> {
        let mut call = self.call(url, purpose);
        if !matches!(purpose, Purpose::Read) || !self.is_home(url) {
            return self.send(doing, url, &call).await;
        }

        let kept = self.cache.borrow().get(url).cloned();
        if let Some(etag) = kept.as_ref().and_then(|reply| reply.header("etag")) {
            call.headers.push(("If-None-Match", etag.into()));
        }

        let reply = self.send(doing, url, &call).await?;
        if reply.is_success() && reply.header("etag").is_some() {
            self.cache.borrow_mut().insert(url.clone(), reply.clone());
        }
        Ok(kept.filter(|_| reply.status == 304).unwrap_or(reply))
    }

    fn call(&self, url: &Url, purpose: Purpose) -> Call {
        let mut call = Call {
            method: "GET",
            url: url.to_string(),
            headers: Vec::new(),
            body: None,
            limit: MAX_JSON_BYTES,
        };
        match purpose {
            Purpose::Read => {}
            Purpose::Download { limit } => call.limit = limit,
            Purpose::Write { method, body } => {
                call.method = method;
                call.body = body.map(Into::into);
            }
        }

        if self.is_home(url) {
            let headers = &mut call.headers;
            headers.push(("Accept", "application/vnd.github+json".into()));
            if let Some(token) = &self.token {
                headers.push(("Authorization", token.header()));
            }
            if call.body.is_some() {
                headers.push(("Content-Type", "application/json".into()));
            }
        }
        call
    }

    /// Sends a call as often as is safe and useful.
    async fn send(&self, doing: &str, url: &Url, call: &Call) -> ApiResult<Reply> {
        let mut tries = 0;
        loop {
            let outcome = self.transport.send(call).await;
            tries += 1;
            if let Some(allowance) = outcome.as_ref().ok().and_then(Allowance::of) {
                self.allowance.set(Some(allowance));
            }

            match Retry::decide(call, &outcome, tries, self.transport.now()) {
                Retry::No => return outcome.map_err(|why| self.unanswered(doing, url, call, why)),
                Retry::After { seconds } => self.transport.sleep(seconds).await,
                Retry::RateLimited { seconds } => {
                    if seconds > self.patience.get() || tries >= MAX_TRIES {
                        return Err(self.rate_limited(doing, seconds).into());
                    }
                    let waiting = format!("GitHub's rate limit is reached; waiting {seconds:.0} s");
                    self.transport.tell(&waiting);
                    self.transport.sleep(seconds).await;
                }
            }
        }
    }

    fn rate_limited(&self, doing: &str, seconds: f64) -> Error {
        let error = Error::new(
            format!("Could not {doing}: GitHub's rate limit is reached"),
            format!("Try again in {} min.", (seconds / 60.0).ceil()),
        );

        if self.has_token() {
            return error;
        }
        error.adding(" With a token the limit is 5,000 requests an hour, not 60.")
    }

    /// The error names the origin alone, since the rest of a signed link is a secret.
    fn unanswered(&self, doing: &str, url: &Url, call: &Call, fault: SendError) -> ApiFailure {
        let could_not = |why: String| self.hide_token(&format!("Could not {doing}: {why}"));
        let host = url.origin().ascii_serialization();

        let error = match &fault {
            SendError::NotSent(why) | SendError::Lost(why) => Error::new(
                could_not(format!("no answer from {host} ({why})")),
                "Check the network and the API URL.",
            ),
            SendError::TooLarge => {
                let mebibytes = call.limit >> 20;
                Error::new(
                    could_not(format!("the reply is over the limit of {mebibytes} MiB")),
                    "Ask for something smaller.",
                )
            }
        };

        ApiFailure {
            outcome_unknown: !call.is_read() && !matches!(fault, SendError::NotSent(_)),
            ..error.into()
        }
    }
}
