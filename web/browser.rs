//! The browser as the library's transport, and what the hosting page or element does for a view.

use gloo_net::http::{Method, RequestBuilder};
use js_sys::{Array, Promise, Uint8Array};
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortController, AbortSignal, RequestCache, RequestCredentials};

use crate::github::{Call, Reply, SendError, Transport};

#[wasm_bindgen]
extern "C" {
    /// See `Host` in `benchmatrix.js`.
    #[derive(Clone)]
    pub type Host;
    #[wasm_bindgen(method, getter, js_name = isPage)]
    pub fn is_page(this: &Host) -> bool;
    #[wasm_bindgen(method)]
    pub fn emit(this: &Host, name: &str, detail: JsValue);
    #[wasm_bindgen(method)]
    pub fn navigate(this: &Host, query: &str);
    #[wasm_bindgen(method)]
    pub fn keep(this: &Host, api_url: &str, token: &str);
    #[wasm_bindgen(method)]
    pub fn kept(this: &Host, api_url: &str) -> String;
    #[wasm_bindgen(method)]
    pub fn copy(this: &Host, text: &str) -> Promise;
    #[wasm_bindgen(method)]
    pub fn save(this: &Host, name: &str, text: &str);
    #[wasm_bindgen(method)]
    pub fn resolve(this: &Host, url: &str) -> String;
    #[wasm_bindgen(method)]
    fn files(this: &Host, event: &web_sys::Event, limit: f64) -> Promise;
    #[wasm_bindgen(method)]
    fn sleep(this: &Host, seconds: f64, signal: &AbortSignal) -> Promise;
    #[wasm_bindgen(method)]
    fn deadline(this: &Host, seconds: f64, signal: &AbortSignal) -> AbortSignal;
}

/// Seconds for a write, whose outcome someone is waiting on, and for a read, which can be a large download.
const WRITE_TIMEOUT: f64 = 20.0;
const READ_TIMEOUT: f64 = 120.0;

/// Lives as long as the reactive scope that made it. After that none of its futures resolves, so their tasks stop.
#[derive(Clone, Copy)]
pub struct Browser {
    inner: StoredValue<(Host, AbortController), LocalStorage>,
    progress: RwSignal<String>,
}

impl Browser {
    pub fn new(host: Host, progress: RwSignal<String>) -> Self {
        let inner = StoredValue::new_local((host, AbortController::new().unwrap_throw()));
        on_cleanup(move || {
            inner
                .try_with_value(|inner| inner.1.abort())
                .unwrap_or_default()
        });
        Self { inner, progress }
    }

    async fn alive(self) -> (Host, AbortSignal) {
        match self
            .inner
            .try_with_value(|(host, abort)| (host.clone(), abort.signal()))
        {
            Some(alive) => alive,
            None => std::future::pending().await,
        }
    }

    pub async fn wait(self, promise: Promise) -> Option<JsValue> {
        let value = JsFuture::from(promise).await.ok();
        self.alive().await;
        value
    }

    /// The files of a drop or a file input, by path. One that is too large or unreadable has no bytes.
    pub fn files(
        self,
        event: &web_sys::Event,
        limit: u64,
    ) -> impl Future<Output = Vec<(String, Option<Vec<u8>>)>> + use<> {
        // A drop's files can only be taken while its event is being handled.
        let promise = self
            .inner
            .with_value(|inner| inner.0.files(event, limit as f64));
        async move {
            let file = |pair: JsValue| {
                let pair = Array::from(&pair);
                (
                    pair.get(0).as_string().unwrap_or_default(),
                    pair.get(1).dyn_ref().map(Uint8Array::to_vec),
                )
            };
            self.wait(promise)
                .await
                .iter()
                .flat_map(Array::from)
                .map(file)
                .collect()
        }
    }
}

async fn exchange(call: &Call, signal: &AbortSignal) -> Result<Option<Reply>, gloo_net::Error> {
    let method = if call.method == "GET" {
        Method::GET
    } else {
        call.method.parse().unwrap_or(Method::POST)
    };
    // GitHub's replies may be cached for a minute, and a `Cache-Control` header would fail its preflight.
    let start = RequestBuilder::new(&call.url)
        .method(method)
        .cache(RequestCache::NoCache)
        .credentials(RequestCredentials::SameOrigin);
    let request = call.headers.iter().fold(
        start.abort_signal(Some(signal)),
        |request, (name, value)| request.header(name, value),
    );
    let response = match &call.body {
        Some(body) => request.body(body)?.send().await?,
        None => request.send().await?,
    };
    let mut reply = Reply {
        status: response.status(),
        headers: response.headers().entries().collect(),
        body: Vec::new(),
    };
    if reply
        .header("content-length")
        .and_then(|length| length.parse::<u64>().ok())
        .is_some_and(|length| length > call.limit)
    {
        return Ok(None);
    }
    reply.body = response.binary().await?;
    Ok((reply.body.len() as u64 <= call.limit).then_some(reply))
}

/// `fetch` follows redirects itself, and drops `Authorization` when one leaves the origin.
impl Transport for Browser {
    async fn send(&self, call: &Call) -> Result<Reply, SendError> {
        let (host, signal) = self.alive().await;
        let outcome = exchange(
            call,
            &host.deadline(
                if call.method == "GET" {
                    READ_TIMEOUT
                } else {
                    WRITE_TIMEOUT
                },
                &signal,
            ),
        )
        .await;
        self.alive().await;
        outcome
            .map_err(|_| {
                SendError::Lost(
                    "the network failed, timed out, or the host refuses requests from other sites"
                        .into(),
                )
            })?
            .ok_or(SendError::TooLarge)
    }

    async fn sleep(&self, seconds: f64) {
        let (host, signal) = self.alive().await;
        self.wait(host.sleep(seconds, &signal)).await;
    }

    fn now(&self) -> f64 {
        js_sys::Date::now() / 1000.0
    }

    fn tell(&self, progress: &str) {
        self.progress.try_set(progress.into());
    }
}
