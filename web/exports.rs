//! The boundary with `benchmatrix.js`: text in, plain data out.

use std::io::Cursor;

use leptos::prelude::*;
use serde::Serialize;
use wasm_bindgen::prelude::*;

use super::browser::Host;
use super::state::Shared;
use crate::catalog::{BUNDLED, Catalog};
use crate::dashboard::link::Link;

pub fn to_js(value: &impl Serialize) -> JsValue {
    // Through JSON, so that JavaScript gets exactly what the command line prints.
    js_sys::JSON::parse(&crate::render::json(value, false)).unwrap_or_default()
}

/// A bundled catalog's name, or the text of a catalog.
fn catalog(source: &str) -> Result<Catalog, crate::Error> {
    match source {
        "" => Catalog::bundled(BUNDLED[0].0),
        name if !name.contains('=') => Catalog::bundled(name),
        toml => Catalog::parse(toml),
    }
}

fn results(files: JsValue) -> Result<crate::Results, JsError> {
    let mut results = crate::Results::default();
    for (name, text) in serde_wasm_bindgen::from_value::<Vec<(String, String)>>(files)? {
        results.read(&name, Cursor::new(text.as_bytes()))?;
    }
    Ok(results)
}

#[wasm_bindgen]
pub fn plan(pairs: JsValue, source: &str) -> Result<JsValue, JsError> {
    let mut request = crate::Request::default();
    for (key, value) in serde_wasm_bindgen::from_value::<Vec<(String, String)>>(pairs)? {
        request.add(&key, &value)?;
    }
    Ok(to_js(&crate::plan(&catalog(source)?, &request)?))
}

#[wasm_bindgen]
pub fn compare(
    base: JsValue,
    head: JsValue,
    history: JsValue,
    source: &str,
) -> Result<JsValue, JsError> {
    let base = (!base.is_undefined()).then(|| results(base)).transpose()?;
    Ok(to_js(&crate::compare(
        &catalog(source)?,
        base,
        results(head)?,
        results(history)?,
    )))
}

#[wasm_bindgen]
pub fn history(files: JsValue, source: &str) -> Result<JsValue, JsError> {
    Ok(to_js(&crate::history(&catalog(source)?, results(files)?)))
}

#[wasm_bindgen]
pub fn styles() -> String {
    include_str!("style.css").into()
}

/// A mounted view. Freeing it removes the view, and stops its timers and requests.
#[wasm_bindgen]
pub struct Mounted {
    state: Shared,
    _view: Box<dyn std::any::Any>,
    owner: Owner,
}

#[wasm_bindgen]
impl Mounted {
    #[wasm_bindgen(constructor)]
    pub fn new(
        parent: web_sys::HtmlElement,
        host: Host,
        query: &str,
        api_url: String,
        token: String,
    ) -> Self {
        // Mounting leaves its owner as the current one, so a second widget would otherwise become a child of the first.
        Owner::current().into_iter().for_each(Owner::unset);
        let owner = Owner::new();
        let (state, view) = owner.with(|| {
            let state = Shared::new(host, Link::parse(query), api_url, token);
            (
                state,
                leptos::mount::mount_to(parent, move || super::app::app(state)),
            )
        });
        Self {
            state,
            _view: Box::new(view),
            owner,
        }
    }

    /// Replaces the whole state, as the browser's back button does.
    pub fn open(&self, query: &str) {
        self.state.link.set(Link::parse(query));
    }

    pub fn set(&self, name: &str, value: &str) {
        match self.state.peek("view").as_str() {
            // Here the request only describes the run, so a change to it keeps the run.
            "run" => self.state.link.update(|link| link.set(name, value)),
            _ => self.state.set(name, value),
        }
    }

    /// Only the embedder may set these two: they are no part of any link.
    pub fn connect(&self, api_url: Option<String>, token: Option<String>) {
        api_url.into_iter().for_each(|url| self.state.api.set(url));
        token
            .into_iter()
            .for_each(|token| self.state.token.set(token));
    }
}

impl Drop for Mounted {
    fn drop(&mut self) {
        self._view = Box::new(());
        self.owner.cleanup();
    }
}
