//! A page or a widget as `benchmatrix.js` holds it.

use std::any::Any;

use any_spawner::Executor;
use leptos::mount::mount_to;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;

use super::app::App;
use super::crash::CrashNotice;
use super::host::Host;
use super::state::Shared;
use crate::dashboard::credentials::Credentials;
use crate::dashboard::key;
use crate::dashboard::link::Link;

/// A mounted view. Freeing it removes the view, and stops its timers and requests.
#[wasm_bindgen]
pub struct Mounted {
    state: Shared,
    defaults: Link,
    /// Leptos removes the view when this is dropped.
    view: Option<Box<dyn Any>>,
    owner: Owner,
    _crash_notice: CrashNotice,
}

#[wasm_bindgen]
impl Mounted {
    /// `attributes` is a query. On the page, those are the defaults that the address overrides.
    #[wasm_bindgen(constructor)]
    pub fn new(
        parent: HtmlElement,
        host: Host,
        attributes: &str,
        address: &str,
        api_url: String,
        token: String,
    ) -> Self {
        let crash_notice = CrashNotice::new(parent.clone().into());

        // The state has effects, and is made before mounting would start what runs those. Only the
        // first view succeeds here, which is enough.
        let _ = Executor::init_wasm_bindgen();

        // Mounting leaves its owner as the current one, which would make a second widget a child
        // of the first.
        if let Some(earlier) = Owner::current() {
            earlier.unset();
        }
        let owner = Owner::new();
        let defaults = Link::parse(attributes);
        let link = defaults.overridden_by(address);

        let state = owner.with(|| Shared::new(host, link, Credentials { api_url, token }));
        let app = {
            let defaults = defaults.clone();
            move || view! { <App state defaults /> }
        };
        let view = owner.with(|| mount_to(parent, app));

        Self {
            state,
            defaults,
            view: Some(Box::new(view)),
            owner,
            _crash_notice: crash_notice,
        }
    }

    /// Replaces the whole state, as the browser's back button does.
    pub fn open(&self, query: &str) {
        self.state.link.set(self.defaults.overridden_by(query));
    }

    /// Takes the new value of one of the widget's attributes.
    pub fn set(&self, name: &str, value: &str) {
        self.state.edit(|link| link.set_attribute(name, value));
    }

    /// Loads what an attribute names again, if it names anything to load.
    pub fn reload(&self, name: &str) {
        match name {
            key::CATALOG => self.state.catalogs.reload(),
            key::SRC => {
                for source in self.state.link.get_untracked().sources() {
                    self.state.sources.reload(&source);
                }
            }
            _ => {}
        }
    }

    /// Only the embedder may set these two: they are no part of any link.
    pub fn connect(&self, api_url: String, token: String) {
        self.state
            .credentials_of_host
            .set(Credentials { api_url, token });
    }
}

impl Drop for Mounted {
    fn drop(&mut self) {
        // The view goes first, while the signals that its handlers read are still there.
        self.view = None;
        self.owner.cleanup();
    }
}
