//! Requests with bounded retries, rate limits, ETags, pages and redirects. The token goes to the API's origin alone.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::address::{join, next_link};
use super::retry::{self, Allowance, MAX_TRIES, Step};
use super::{Call, Reply, Repo, SendError, Token, Transport, explain, origin, site_of};
use crate::error::{Error, Result};

const MAX_REPLY: u64 = 32 << 20;
const MAX_REDIRECTS: usize = 5;
const MAX_PAGES: usize = 100;
/// GitHub asks for this many seconds between writes.
const WRITE_GAP: f64 = 1.0;

pub struct Client<T> {
    pub transport: T,
    pub repo: Repo,
    /// The longest that a rate limit is waited out, in seconds.
    pub patience: Cell<f64>,
    api: String,
    token: Option<Token>,
    by_etag: RefCell<HashMap<String, Reply>>,
    allowance: Cell<Option<Allowance>>,
    last_write: Cell<f64>,
}

/// A request that didn't succeed.
pub struct ApiFailure {
    /// 0 where there was no reply, or a rate limit stood in its place.
    pub status: u16,
    /// GitHub's own words.
    pub message: String,
    /// A write that may have been carried out all the same.
    pub outcome_unknown: bool,
    pub error: Error,
}

impl From<ApiFailure> for Error {
    fn from(failure: ApiFailure) -> Self {
        failure.error
    }
}

impl From<Error> for ApiFailure {
    fn from(error: Error) -> Self {
        Self {
            status: 0,
            message: String::new(),
            outcome_unknown: false,
            error,
        }
    }
}

impl<T: Transport> Client<T> {
    pub fn new(transport: T, api: &str, repo: Repo, token: Option<Token>) -> Result<Self> {
        let api = api.trim().trim_end_matches('/').to_owned();
        if origin(&api).is_none() || api.contains(['?', '#']) {
            let next =
                "Write it like https://api.github.com or https://HOST/api/v3, without a user name.";
            return Err(Error::new(
                "The API URL is not a plain http or https address",
                next,
            ));
        }
        let (by_etag, allowance, last_write) = Default::default();
        Ok(Self {
            transport,
            repo,
            patience: Cell::new(120.0),
            api,
            token,
            by_etag,
            allowance,
            last_write,
        })
    }

    pub fn allowance(&self) -> Option<Allowance> {
        self.allowance.get()
    }

    /// A page of the repository on GitHub's site.
    pub fn page(&self, path: &str) -> String {
        format!("{}/{}{path}", site_of(&self.api), self.repo)
    }

    pub(super) async fn get<R: DeserializeOwned>(
        &self,
        doing: &str,
        path: &str,
    ) -> Result<R, ApiFailure> {
        let reply = self
            .request(doing, "GET", &self.url(path), None, MAX_REPLY)
            .await?;
        typed(doing, self.json(doing, &reply)?)
    }

    /// Every item of a list, which is the reply itself or its member `key`.
    pub(super) async fn list<R: DeserializeOwned>(
        &self,
        doing: &str,
        path: &str,
        key: &str,
    ) -> Result<Vec<R>, ApiFailure> {
        let (mut url, mut items) = (self.url(path), Vec::new());
        for _ in 0..MAX_PAGES {
            let reply = self.request(doing, "GET", &url, None, MAX_REPLY).await?;
            let mut page = self.json(doing, &reply)?;
            items.extend(typed::<Vec<R>>(
                doing,
                page.get_mut(key).map(Value::take).unwrap_or(page),
            )?);
            let Some(next) = reply.header("link").and_then(next_link) else {
                return Ok(items);
            };
            url = join(&url, next);
        }
        Err(Error::new(
            format!("Could not {doing}: the list is over the limit of {MAX_PAGES} pages"),
            "Check the API URL.",
        )
        .into())
    }

    /// The reply's JSON, or null where it has none.
    pub(super) async fn write(
        &self,
        doing: &str,
        method: &'static str,
        path: &str,
        body: Option<&Value>,
    ) -> Result<Value, ApiFailure> {
        let early = self.last_write.get() + WRITE_GAP - self.transport.now();
        if early > 0.0 {
            self.transport.sleep(early.min(WRITE_GAP)).await;
        }
        let reply = self
            .request(
                doing,
                method,
                &self.url(path),
                body.map(Value::to_string),
                MAX_REPLY,
            )
            .await;
        self.last_write.set(self.transport.now());
        Ok(self.json(doing, &reply?).unwrap_or_default())
    }

    pub(super) async fn bytes(
        &self,
        doing: &str,
        path: &str,
        limit: u64,
    ) -> Result<Vec<u8>, ApiFailure> {
        Ok(self
            .request(doing, "GET", &self.url(path), None, limit)
            .await?
            .body)
    }

    fn url(&self, path: &str) -> String {
        format!("{}/repos/{}{path}", self.api, self.repo)
    }

    fn hide(&self, text: &str) -> String {
        self.token
            .as_ref()
            .map_or_else(|| text.into(), |token| token.hide_in(text))
    }

    fn json(&self, doing: &str, reply: &Reply) -> Result<Value, ApiFailure> {
        serde_json::from_str(&self.hide(&String::from_utf8_lossy(&reply.body)))
            .map_err(|error| odd_reply(doing, &error))
    }

    async fn request(
        &self,
        doing: &str,
        method: &'static str,
        url: &str,
        body: Option<String>,
        limit: u64,
    ) -> Result<Reply, ApiFailure> {
        let mut call = Call {
            method,
            url: url.into(),
            headers: Vec::new(),
            body,
            limit,
        };
        for _ in 0..=MAX_REDIRECTS {
            let is_home = origin(&call.url) == origin(&self.api);
            let known = self
                .by_etag
                .borrow()
                .get(&call.url)
                .filter(|_| method == "GET")
                .cloned();
            call.headers = if is_home {
                self.headers(&call, known.as_ref())
            } else {
                Vec::new()
            };
            let reply = self.persist(doing, &call).await?;
            match (reply.status, reply.header("location"), known) {
                (304, _, Some(known)) => return Ok(known),
                (200..300, ..) => {
                    if is_home
                        && method == "GET"
                        && limit == MAX_REPLY
                        && reply.header("etag").is_some()
                    {
                        self.by_etag.borrow_mut().insert(call.url, reply.clone());
                    }
                    return Ok(reply);
                }
                (300..400, Some(location), _) => {
                    call.url = join(&call.url, location);
                    let may_follow = if method == "GET" {
                        origin(&call.url).is_some()
                    } else {
                        origin(&call.url) == origin(&self.api)
                    };
                    if !may_follow {
                        break;
                    }
                }
                (status, ..) => {
                    let said = self.json(doing, &reply).unwrap_or_default();
                    let message: String = said["message"]
                        .as_str()
                        .unwrap_or("no message")
                        .chars()
                        .take(500)
                        .collect();
                    let error =
                        explain::refusal(doing, &self.repo, status, &message, self.token.is_some());
                    return Err(ApiFailure {
                        status,
                        message,
                        outcome_unknown: method != "GET" && status >= 500,
                        error,
                    });
                }
            }
        }
        Err(Error::new(
            format!("Could not {doing}: the server redirects in a circle, or to another host"),
            "Check the API URL.",
        )
        .into())
    }

    fn headers(&self, call: &Call, known: Option<&Reply>) -> Vec<(&'static str, String)> {
        let mut headers = vec![("Accept", "application/vnd.github+json".into())];
        headers.extend(
            self.token
                .as_ref()
                .map(|token| ("Authorization", token.header())),
        );
        headers.extend(
            call.body
                .as_ref()
                .map(|_| ("Content-Type", "application/json".into())),
        );
        headers.extend(
            known
                .and_then(|reply| reply.header("etag"))
                .map(|etag| ("If-None-Match", etag.into())),
        );
        headers
    }

    async fn persist(&self, doing: &str, call: &Call) -> Result<Reply, ApiFailure> {
        let mut tries = 0;
        loop {
            let outcome = self.transport.send(call).await;
            tries += 1;
            if let Some(allowance) = outcome.as_ref().ok().and_then(Allowance::of) {
                self.allowance.set(Some(allowance));
            }
            match retry::step(call.method == "GET", &outcome, tries, self.transport.now()) {
                Step::Done => return outcome.map_err(|fault| self.fault(doing, call, fault)),
                Step::Again { after } => self.transport.sleep(after).await,
                Step::RateLimited { wait } if wait <= self.patience.get() && tries < MAX_TRIES => {
                    self.transport.tell(&format!(
                        "GitHub's rate limit is reached; waiting {wait:.0} s"
                    ));
                    self.transport.sleep(wait).await;
                }
                Step::RateLimited { wait } => {
                    let hint = if self.token.is_none() {
                        " With a token the limit is 5,000 requests an hour, not 60."
                    } else {
                        ""
                    };
                    let next = format!("Try again in {} min.{hint}", (wait / 60.0).ceil());
                    return Err(Error::new(
                        format!("Could not {doing}: GitHub's rate limit is reached"),
                        next,
                    )
                    .into());
                }
            }
        }
    }

    fn fault(&self, doing: &str, call: &Call, fault: SendError) -> ApiFailure {
        let host = origin(&call.url).unwrap_or_default();
        let outcome_unknown = call.method != "GET" && !matches!(fault, SendError::NotSent(_));
        let (why, next) = match fault {
            SendError::NotSent(why) | SendError::Lost(why) => (
                format!("no answer from {host} ({why})"),
                "Check the network and the API URL.",
            ),
            SendError::TooLarge => (
                format!("the reply is over the limit of {} MiB", call.limit >> 20),
                "Ask for something smaller.",
            ),
        };
        ApiFailure {
            outcome_unknown,
            ..Error::new(self.hide(&format!("Could not {doing}: {why}")), next).into()
        }
    }
}

fn typed<R: DeserializeOwned>(doing: &str, value: Value) -> Result<R, ApiFailure> {
    // Through text, as the wasm module holds the readers for that already.
    serde_json::from_str(&value.to_string()).map_err(|error| odd_reply(doing, &error))
}

fn odd_reply(doing: &str, error: &serde_json::Error) -> ApiFailure {
    Error::new(
        format!("Could not {doing}: the reply is not what GitHub sends ({error})"),
        "Check the API URL.",
    )
    .into()
}
