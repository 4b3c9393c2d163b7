//! Reading and writing JSON under one repository's part of the REST API.
//!
//! Each request says what it is `doing`, in words that complete "Could not …". A `path` follows
//! `/repos/OWNER/NAME`.

use std::cell::Cell;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use url::Url;

use super::complaint::Complaint;
use super::connection::{Connection, Purpose};
use super::failure::{ApiFailure, ApiRefusal, ApiResult};
use super::retry::Allowance;
use super::token::Token;
use super::transport::{Reply, Transport};
use super::urls::{join, next_link, plain_url, site_of};
use crate::catalog::Args;
use crate::error::{Error, Result};
use crate::github::names::Repo;
use crate::text;

/// At a hundred items a page this is far past any real list, so it only stops an endless one.
const MAX_PAGES: usize = 100;
/// GitHub's docs ask for this many seconds between writes.
const WRITE_GAP: f64 = 1.0;
/// GitHub's messages are a sentence or two. Another server's could fill the screen.
const MAX_MESSAGE_CHARACTERS: usize = 500;

/// The way to one repository on GitHub. The endpoints are its methods in `github/api/`.
pub struct Client<T> {
    pub repo: Repo,
    /// Without a slash at its end.
    api: String,
    connection: Connection<T>,
    last_write: Cell<f64>,
}

/// One reply of a list that comes in pages.
pub trait ListPage: DeserializeOwned {
    type Item;

    fn items(self) -> Vec<Self::Item>;
}

impl<I: DeserializeOwned> ListPage for Vec<I> {
    type Item = I;

    fn items(self) -> Self {
        self
    }
}

/// The reply to a write that GitHub only acknowledges. No body reads as one.
#[derive(Deserialize)]
pub enum NoDetails {}

#[derive(Deserialize)]
struct ErrorReply {
    message: String,
}

impl<T: Transport> Client<T> {
    pub fn new(transport: T, api: &str, repo: Repo, token: Option<Token>) -> Result<Self> {
        let api = api.trim().trim_end_matches('/');
        let url = plain_url(api).filter(|url| url.query().is_none() && url.fragment().is_none());
        let url = url.ok_or_else(unusable_api)?;

        Ok(Self {
            repo,
            api: api.into(),
            connection: Connection::new(transport, &url, token),
            last_write: Cell::default(),
        })
    }

    pub fn transport(&self) -> &T {
        &self.connection.transport
    }

    pub fn has_token(&self) -> bool {
        self.connection.has_token()
    }

    pub fn allowance(&self) -> Option<Allowance> {
        self.connection.allowance.get()
    }

    /// Sets the longest rate limit that is waited out.
    pub fn set_patience(&self, seconds: f64) {
        self.connection.patience.set(seconds);
    }

    /// A page of the repository on GitHub's site.
    pub fn page(&self, path: &str) -> String {
        format!("{}/{}{path}", self.site(), self.repo)
    }

    pub fn site(&self) -> String {
        site_of(&self.api)
    }

    pub(in crate::github) async fn get<R: DeserializeOwned>(
        &self,
        doing: &str,
        path: &str,
    ) -> ApiResult<R> {
        let reply = self.request(doing, &self.url(path)?, Purpose::Read).await?;
        self.parse(doing, &reply)
    }

    /// For a path that follows the API's own address, and not the repository's.
    pub(in crate::github) async fn get_outside<R: DeserializeOwned>(
        &self,
        doing: &str,
        path: &str,
    ) -> ApiResult<R> {
        let url = plain_url(&format!("{}{path}", self.api)).ok_or_else(unusable_api)?;
        let reply = self.request(doing, &url, Purpose::Read).await?;
        self.parse(doing, &reply)
    }

    /// Every item of a list, from all its pages.
    pub(in crate::github) async fn list<P: ListPage>(
        &self,
        doing: &str,
        path: &str,
    ) -> ApiResult<Vec<P::Item>> {
        let mut url = self.url(path)?;
        let mut items = Vec::new();

        for _ in 0..MAX_PAGES {
            let reply = self.request(doing, &url, Purpose::Read).await?;
            items.extend(self.parse::<P>(doing, &reply)?.items());

            let Some(next) = reply.header("link").and_then(next_link) else {
                return Ok(items);
            };
            let why = "the link to the next page is no plain http or https address";
            url = join(&url, next).ok_or_else(|| ApiFailure::odd_server(doing, why))?;
        }

        let why = format!("the list is over the limit of {MAX_PAGES} pages");
        Err(ApiFailure::odd_server(doing, &why))
    }

    pub(in crate::github) async fn bytes(
        &self,
        doing: &str,
        path: &str,
        limit: u64,
    ) -> ApiResult<Vec<u8>> {
        let purpose = Purpose::Download { limit };
        Ok(self.request(doing, &self.url(path)?, purpose).await?.body)
    }

    /// Gives what GitHub says of the write, or None where it only acknowledges it.
    pub(in crate::github) async fn write<R: DeserializeOwned>(
        &self,
        doing: &str,
        method: &'static str,
        path: &str,
        body: Option<&Value>,
    ) -> ApiResult<Option<R>> {
        let too_early_by = self.last_write.get() + WRITE_GAP - self.transport().now();
        if too_early_by > 0.0 {
            self.transport().sleep(too_early_by.min(WRITE_GAP)).await;
        }

        let body = body.map(Value::to_string);
        let body = body.as_deref();
        let purpose = Purpose::Write { method, body };
        let outcome = self.request(doing, &self.url(path)?, purpose).await;

        self.last_write.set(self.transport().now());
        let reply = outcome?;

        match self.parse(doing, &reply) {
            Ok(said) => Ok(Some(said)),
            Err(_) if is_acknowledgement(&reply) => Ok(None),
            Err(_) => Err(ApiFailure::foreign_reply(doing, reply.status)),
        }
    }

    fn parse<R: DeserializeOwned>(&self, doing: &str, reply: &Reply) -> ApiResult<R> {
        let json = String::from_utf8_lossy(&reply.body);

        serde_json::from_str(&self.connection.hide_token(&json)).map_err(|error| {
            let why = format!("the reply is not what GitHub sends ({error})");
            ApiFailure::odd_server(doing, &why)
        })
    }

    fn url(&self, path: &str) -> Result<Url> {
        plain_url(&format!("{}/repos/{}{path}", self.api, self.repo)).ok_or_else(unusable_api)
    }

    /// A reply that is a success. Any other is explained as a failure.
    async fn request(&self, doing: &str, url: &Url, purpose: Purpose<'_>) -> ApiResult<Reply> {
        let reply = self.connection.request(doing, url, purpose).await?;
        if reply.is_success() {
            return Ok(reply);
        }

        let status = reply.status;
        let message: String = match self.parse(doing, &reply) {
            Ok(ErrorReply { message }) => message.chars().take(MAX_MESSAGE_CHARACTERS).collect(),
            Err(_) => "no message".into(),
        };
        let refusal = ApiRefusal {
            repo: &self.repo,
            status,
            complaint: Complaint::of(status, &message),
            has_token: self.connection.has_token(),
        };

        let cause = format!("GitHub refused to {doing} ({status}: {message})");
        Err(ApiFailure {
            status: Some(status),
            complaint: refusal.complaint,
            outcome_unknown: matches!(purpose, Purpose::Write { .. }) && status >= 500,
            error: Error::new(cause, refusal.next_step()),
        })
    }
}

/// Where GitHub has nothing to say, it sends 201, 202 or 204, with no body or an object. A
/// proxy or a sign-in page says 200, or sends a page.
fn is_acknowledgement(reply: &Reply) -> bool {
    let body = reply.body.trim_ascii();
    let says_nothing = body.is_empty() || serde_json::from_slice::<Args>(body).is_ok();

    matches!(reply.status, 201 | 202 | 204) && says_nothing
}

/// A branch's or a file's name as part of a path, where `..` would lead to another endpoint.
pub fn path_segment(name: &str) -> Result<String> {
    if name.split('/').any(|part| matches!(part, "" | "." | "..")) {
        let cause = format!("'{name}' can't be the name of a branch or a file");
        return Err(Error::new(cause, "Check the spelling."));
    }
    Ok(text::url_value(name))
}

fn unusable_api() -> Error {
    Error::new(
        "The API URL is not a plain http or https address",
        "Write it like https://api.github.com or https://HOST/api/v3, without a user name.",
    )
}
