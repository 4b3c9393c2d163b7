//! The browser as the library's transport.

use gloo_net::http::{Method, RequestBuilder};
use js_sys::{Array, Promise, Uint8Array};
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{AbortController, AbortSignal, Event, RequestCache, RequestCredentials};

use super::host::Host;
use crate::dashboard::chosen_file::ChosenFile;
use crate::github::{Call, Reply, SendError, Transport};

/// Someone is waiting for the outcome of a write.
const WRITE_TIMEOUT_SECONDS: f64 = 20.0;
/// A read can be a large download.
const READ_TIMEOUT_SECONDS: f64 = 120.0;
/// `fetch` doesn't tell a script why it failed.
const NO_REPLY: &str =
    "the network failed, timed out, or the host refuses requests from other sites";
const OFFLINE: &str = "You are offline. This goes on once you are back";

/// It lives until it is stopped, or as long as the reactive scope that made it. After that none of
/// its futures resolves, so a task that awaits one stops before it can touch a signal that is gone.
#[derive(Clone, Copy)]
pub struct Browser {
    scope: StoredValue<BrowserScope, LocalStorage>,
    progress: RwSignal<String>,
}

#[derive(Clone)]
struct BrowserScope {
    host: Host,
    /// Ends the scope's requests and timers.
    abort: AbortController,
}

impl Browser {
    pub fn new(host: Host, progress: RwSignal<String>) -> Self {
        let abort = AbortController::new().unwrap_throw();
        let scope = StoredValue::new_local(BrowserScope { host, abort });

        let browser = Self { scope, progress };
        on_cleanup(move || browser.stop());
        browser
    }

    pub fn stop(self) {
        if let Some(scope) = self.scope.try_get_value() {
            scope.abort.abort();
        }
        self.scope.dispose();
    }

    /// Runs the work, unless this is stopped before it begins.
    pub fn spawn(self, work: impl Future<Output = ()> + 'static) {
        spawn_local(async move {
            self.still_alive().await;
            work.await;
        });
    }

    /// The promise's value, or None where it was rejected.
    pub async fn wait(self, promise: Promise) -> Option<JsValue> {
        let value = JsFuture::from(promise).await.ok();
        self.still_alive().await;
        value
    }

    /// The files of a drop or of a file input. One that is over `limit` has no bytes.
    pub fn files(self, event: &Event, limit: u64) -> impl Future<Output = Vec<ChosenFile>> + use<> {
        // A drop's files can only be taken while its event is being handled.
        let promise = self.scope.get_value().host.files(event, limit as f64);

        async move {
            match self.wait(promise).await {
                Some(pairs) => Array::from(&pairs).iter().map(chosen_file).collect(),
                None => Vec::new(),
            }
        }
    }

    async fn still_alive(self) -> BrowserScope {
        match self.scope.try_get_value() {
            Some(scope) => scope,
            None => std::future::pending().await,
        }
    }
}

/// The host gives each file as `[path, bytes or null]`.
fn chosen_file(pair: JsValue) -> ChosenFile {
    let pair = Array::from(&pair);

    ChosenFile {
        path: pair.get(0).as_string().unwrap_or_default(),
        bytes: pair.get(1).dyn_ref().map(Uint8Array::to_vec),
    }
}

/// `fetch` follows redirects itself, and drops `Authorization` when one leaves the origin.
impl Transport for Browser {
    async fn send(&self, call: &Call) -> Result<Reply, SendError> {
        let seconds = if call.is_read() {
            READ_TIMEOUT_SECONDS
        } else {
            WRITE_TIMEOUT_SECONDS
        };
        let BrowserScope { host, abort } = self.still_alive().await;

        loop {
            let outcome = fetch(call, &host.deadline(seconds, &abort.signal())).await;
            self.still_alive().await;

            if outcome.as_ref().is_ok_and(|reply| reply.status < 400) {
                self.tell("");
            }
            let is_lost = matches!(outcome, Err(SendError::Lost(_)));
            let can_resume = is_lost && call.is_read() && host.is_offline();
            if !can_resume {
                return outcome;
            }

            self.tell(OFFLINE);
            self.wait(host.online(&abort.signal())).await;
        }
    }

    async fn sleep(&self, seconds: f64) {
        let BrowserScope { host, abort } = self.still_alive().await;
        self.wait(host.sleep(seconds, &abort.signal())).await;
    }

    fn now(&self) -> f64 {
        js_sys::Date::now() / 1000.0
    }

    fn tell(&self, progress: &str) {
        self.progress.try_set(progress.into());
    }
}

async fn fetch(call: &Call, deadline: &AbortSignal) -> Result<Reply, SendError> {
    let lost = |_| SendError::Lost(NO_REPLY.into());
    let request = build_request(call, deadline).map_err(lost)?;
    let response = request.send().await.map_err(lost)?;

    let headers = response.headers();
    let stated_length = headers.get("content-length").unwrap_or_default();
    if stated_length.parse().unwrap_or(0) > call.limit {
        return Err(SendError::TooLarge);
    }

    let body = response.binary().await.map_err(lost)?;
    if body.len() as u64 > call.limit {
        return Err(SendError::TooLarge);
    }

    Ok(Reply {
        status: response.status(),
        headers: headers.entries().collect(),
        body,
    })
}

fn build_request(
    call: &Call,
    deadline: &AbortSignal,
) -> Result<gloo_net::http::Request, gloo_net::Error> {
    // GitHub's replies may be cached for a minute. A `Cache-Control` header would fail its CORS
    // preflight, so the cache mode asks for a fresh reply.
    let mut request = RequestBuilder::new(&call.url)
        .method(call.method.parse().unwrap_or(Method::POST))
        .cache(RequestCache::NoCache)
        .credentials(RequestCredentials::SameOrigin)
        .abort_signal(Some(deadline));

    for (name, value) in &call.headers {
        request = request.header(name, value);
    }

    match &call.body {
        Some(body) => request.body(body),
        None => request.build(),
    }
}
