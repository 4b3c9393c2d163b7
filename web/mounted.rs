//! A page or a widget as `benchmatrix.js` holds it.

use std::any::Any;

use leptos::mount::mount_to;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;

use super::app::App;
use super::crash::CrashNotice;
use super::host::Host;
use super::state::Shared;
use crate::dashboard::link::Link;

/// A mounted view. Freeing it removes the view, and stops its timers and requests.
#[wasm_bindgen]
pub struct Mounted {
    state: Shared,
    /// Leptos removes the view when this is dropped.
    view: Option<Box<dyn Any>>,
    owner: Owner,
    _crash_notice: CrashNotice,
}

#[wasm_bindgen]
impl Mounted {
    #[wasm_bindgen(constructor)]
    pub fn new(
        parent: HtmlElement,
        host: Host,
        query: &str,
        api_url: String,
        token: String,
    ) -> Self {
        let crash_notice = CrashNotice::new(parent.clone().into());

        // Mounting leaves its owner as the current one, which would make a second widget a child
        // of the first.
        if let Some(earlier) = Owner::current() {
            earlier.unset();
        }
        let owner = Owner::new();
        let state = owner.with(|| Shared::new(host, Link::parse(query), api_url, token));
        let view = owner.with(|| mount_to(parent, move || view! { <App state /> }));

        Self {
            state,
            view: Some(Box::new(view)),
            owner,
            _crash_notice: crash_notice,
        }
    }

    /// Replaces the whole state, as the browser's back button does.
    pub fn open(&self, query: &str) {
        self.state.link.set(Link::parse(query));
    }

    /// Takes the new value of one of the widget's attributes.
    pub fn set(&self, name: &str, value: &str) {
        let link = self.state.link;
        link.update(|link| link.set_attribute(name, value));
    }

    /// Only the embedder may set these two: they are no part of any link.
    pub fn connect(&self, api_url: Option<String>, token: Option<String>) {
        if let Some(api_url) = api_url {
            self.state.api_url.set(api_url);
        }
        if let Some(token) = token {
            self.state.token.set(token);
        }
    }
}

impl Drop for Mounted {
    fn drop(&mut self) {
        // The view goes first, while the signals that its handlers read are still there.
        self.view = None;
        self.owner.cleanup();
    }
}
