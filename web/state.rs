//! What all the views of one page or widget share.

use std::sync::Arc;

use leptos::prelude::*;

use super::browser::Browser;
use super::host::Host;
use crate::catalog::Catalog;
use crate::dashboard::catalog_source::{CatalogState, default_catalog};
use crate::dashboard::connection::GitHubAccess;
use crate::dashboard::link::Link;
use crate::store::Dataset;

#[derive(Clone, Copy)]
pub struct Shared {
    host: StoredValue<Host, LocalStorage>,
    /// Everything that a link or an attribute can say.
    pub link: RwSignal<Link>,
    /// This and the token never come from a link, a catalog or a reply.
    pub api_url: RwSignal<String>,
    pub token: RwSignal<String>,
    /// The last catalog that loaded. `catalog_state` says whether the link names it.
    pub catalog: RwSignal<Arc<Catalog>>,
    pub catalog_state: RwSignal<CatalogState>,
    pub results: RwSignal<Option<Arc<Dataset>>>,
    /// What a request to GitHub is waiting for.
    pub progress: RwSignal<String>,
    last_id: StoredValue<u32>,
}

/// The state of the page or widget that the calling component is in.
pub fn use_shared() -> Shared {
    expect_context()
}

impl Shared {
    pub fn new(host: Host, link: Link, api_url: String, token: String) -> Self {
        Self {
            host: StoredValue::new_local(host),
            link: RwSignal::new(link),
            api_url: RwSignal::new(api_url),
            token: RwSignal::new(token),
            catalog: RwSignal::new(Arc::new(default_catalog().unwrap_or_default())),
            catalog_state: RwSignal::new(CatalogState::Loading),
            results: RwSignal::default(),
            progress: RwSignal::default(),
            last_id: StoredValue::new(0),
        }
    }

    pub fn host(self) -> Host {
        self.host.get_value()
    }

    /// A transport that stops when the present reactive scope ends.
    pub fn browser(self) -> Browser {
        Browser::new(self.host(), self.progress)
    }

    /// An id that no other element of this page or widget has.
    pub fn new_id(self) -> String {
        self.last_id.update_value(|id| *id += 1);
        format!("bm-{}", self.last_id.get_value())
    }

    /// Something that is read from the link. It notifies only when its own value changes.
    pub fn derive<T>(self, read: impl Fn(&Link) -> T + Send + Sync + 'static) -> Memo<T>
    where
        T: PartialEq + Send + Sync + 'static,
    {
        Memo::new(move |_| self.link.with(&read))
    }

    /// One value of the link.
    pub fn value(self, key: &'static str) -> Memo<String> {
        self.derive(move |link| link.get(key).into())
    }

    /// One value of the link as it is now, without subscribing to it.
    pub fn peek(self, key: &str) -> String {
        self.link.with_untracked(|link| link.get(key).into())
    }

    pub fn set(self, key: &str, value: &str) {
        self.link.update(|link| link.edit(key, value));
    }

    /// The connection as it is now, without subscribing to it.
    pub fn access(self) -> GitHubAccess {
        GitHubAccess::new(
            &self.link.read_untracked(),
            &self.catalog.read_untracked(),
            &self.api_url.read_untracked(),
            &self.token.read_untracked(),
        )
    }
}
