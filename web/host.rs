//! What the hosting page or element does for a view.

use js_sys::{JSON, Promise};
use serde::Serialize;
use wasm_bindgen::prelude::*;
use web_sys::{AbortSignal, Event};

use crate::render::compact_json;

#[wasm_bindgen]
extern "C" {
    /// See `benchmatrix-host.js`. Only the page's has `navigate`, `address` and what keeps things.
    #[derive(Clone)]
    pub type Host;

    #[wasm_bindgen(method, getter, js_name = isPage)]
    pub fn is_page(this: &Host) -> bool;

    #[wasm_bindgen(method, js_name = emit)]
    fn emit_value(this: &Host, name: &str, detail: JsValue);

    #[wasm_bindgen(method)]
    pub fn navigate(this: &Host, query: &str);

    #[wasm_bindgen(method)]
    pub fn address(this: &Host) -> String;

    #[wasm_bindgen(method, js_name = keepApiUrl)]
    pub fn keep_api_url(this: &Host, api_url: &str);

    #[wasm_bindgen(method, js_name = keptApiUrl)]
    pub fn kept_api_url(this: &Host) -> String;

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
    pub fn files(this: &Host, event: &Event, limit: f64) -> Promise;

    #[wasm_bindgen(method)]
    pub fn sleep(this: &Host, seconds: f64, signal: &AbortSignal) -> Promise;

    #[wasm_bindgen(method)]
    pub fn online(this: &Host, signal: &AbortSignal) -> Promise;

    #[wasm_bindgen(method, getter, js_name = isOffline)]
    pub fn is_offline(this: &Host) -> bool;

    #[wasm_bindgen(method)]
    pub fn deadline(this: &Host, seconds: f64, signal: &AbortSignal) -> AbortSignal;
}

impl Host {
    /// Sends one of the events that docs/widget.md lists.
    pub fn emit(&self, name: &str, detail: &impl Serialize) {
        self.emit_value(name, to_js(detail));
    }
}

/// It goes through JSON, so that JavaScript gets exactly what the command line prints.
pub fn to_js(value: &impl Serialize) -> JsValue {
    JSON::parse(&compact_json(value)).unwrap_or_default()
}
