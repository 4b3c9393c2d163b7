//! What all the views of one page or widget share.

use std::sync::Arc;

use leptos::prelude::*;

use super::browser::{Browser, Host};
use crate::catalog::{BUNDLED, Catalog};
use crate::dashboard::link::Link;
use crate::error::{Error, Result};
use crate::github::{Client, DEFAULT_API, Repo, Token};
use crate::plan::Request;
use crate::store::Dataset;

#[derive(Clone, Copy)]
pub struct Shared {
    host: StoredValue<Host, LocalStorage>,
    /// Everything that a link or an attribute can say.
    pub link: RwSignal<Link>,
    /// These two never come from a link, a catalog or a reply.
    pub api: RwSignal<String>,
    pub token: RwSignal<String>,
    pub catalog: RwSignal<Arc<Catalog>>,
    /// While this is set, `catalog` is not the one that was asked for.
    pub catalog_state: RwSignal<Option<Result<()>>>,
    pub results: RwSignal<Option<Arc<Dataset>>>,
    /// What a request is waiting for.
    pub progress: RwSignal<String>,
    /// Numbers this instance's elements, whose ids must differ.
    ids: StoredValue<u32>,
}

impl Shared {
    pub fn new(host: Host, link: Link, api_url: String, token: String) -> Self {
        Self {
            host: StoredValue::new_local(host),
            link: RwSignal::new(link),
            api: RwSignal::new(api_url),
            token: RwSignal::new(token),
            catalog: RwSignal::new(Arc::new(Catalog::bundled(BUNDLED[0].0).unwrap_or_default())),
            catalog_state: RwSignal::new(Some(Ok(()))),
            results: RwSignal::default(),
            progress: RwSignal::default(),
            ids: StoredValue::new(0),
        }
    }

    pub fn host(self) -> Host {
        self.host.get_value()
    }

    /// A transport that stops when the present scope ends.
    pub fn browser(self) -> Browser {
        Browser::new(self.host(), self.progress)
    }

    pub fn new_id(self) -> String {
        self.ids.update_value(|id| *id += 1);
        format!("bm-{}", self.ids.get_value())
    }

    /// One value of the link, which notifies only when it changes.
    pub fn value(self, key: &'static str) -> Memo<String> {
        Memo::new(move |_| self.link.with(|link| link.get(key).into()))
    }

    pub fn peek(self, key: &str) -> String {
        self.link.with_untracked(|link| link.get(key).into())
    }

    /// Once the request changes, the run that it started is no longer its run.
    pub fn set(self, key: &str, value: &str) {
        self.link.update(|link| {
            if Request::KEYS.contains(&key) && link.get(key) != value {
                link.set("run", "");
            }
            link.set(key, value);
        });
    }

    pub fn api_url(self) -> String {
        Some(self.api.get_untracked())
            .filter(|url| !url.trim().is_empty())
            .unwrap_or_else(|| DEFAULT_API.into())
    }

    /// The repository that was named, or else the catalog's.
    pub fn repo(self) -> Result<Repo> {
        match Some(self.peek("repo"))
            .filter(|name| !name.is_empty())
            .unwrap_or_else(|| self.catalog.get_untracked().repo.clone())
        {
            none if none.is_empty() => Err(Error::new(
                "No repository is named",
                "Fill it in as OWNER/NAME.",
            )),
            name => Repo::parse(&name),
        }
    }

    pub fn client(self, browser: Browser, repo: Option<Repo>) -> Result<Client<Browser>> {
        Client::new(
            browser,
            &self.api_url(),
            repo.map_or_else(|| self.repo(), Ok)?,
            Token::new(&self.token.get_untracked())?,
        )
    }
}

/// One place for the type of every task, which keeps the module small.
pub fn spawn(task: impl Future<Output = ()> + 'static) {
    wasm_bindgen_futures::spawn_local(Box::pin(task) as std::pin::Pin<Box<dyn Future<Output = ()>>>);
}
