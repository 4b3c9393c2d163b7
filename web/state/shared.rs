//! What all the views of one page or widget share.

use std::sync::Arc;

use leptos::prelude::*;

use super::catalogs::CatalogLoader;
use super::era::{Era, watch};
use super::sources::SourceLoader;
use crate::catalog::Catalog;
use crate::dashboard::connection::GitHubAccess;
use crate::dashboard::credentials::Credentials;
use crate::dashboard::link::Link;
use crate::dashboard::request::picker::TypedName;
use crate::web::browser::Browser;
use crate::web::host::Host;

/// The signals are the inputs. All else is derived from them.
#[derive(Clone, Copy)]
pub struct Shared {
    host: StoredValue<Host, LocalStorage>,
    /// Everything that a link or an attribute can say.
    pub link: RwSignal<Link>,
    pub typed_name: RwSignal<Option<TypedName>>,
    /// What the embedder or the deployer has set. No field ever shows this token.
    pub credentials_of_host: RwSignal<Credentials>,
    pub typed_credentials: RwSignal<Credentials>,

    pub credentials: Memo<Credentials>,
    pub catalogs: CatalogLoader,
    pub catalog: Memo<Arc<Catalog>>,
    pub access: Memo<GitHubAccess>,
    pub sources: SourceLoader,
    /// It ends with any change of an input.
    pub era: Era,
    last_id: StoredValue<u32>,
}

/// The state of the page or widget that the calling component is in.
pub fn use_shared() -> Shared {
    expect_context()
}

impl Shared {
    pub fn new(host: Host, link: Link, of_host: Credentials) -> Self {
        let typed_credentials = RwSignal::new(kept_by(&host, &of_host));
        let credentials_of_host = RwSignal::new(of_host);
        let host = StoredValue::new_local(host);
        let link = RwSignal::new(link);
        let typed_name = RwSignal::new(None);

        let credentials = Memo::new(move |_| {
            Credentials::in_force(&credentials_of_host.read(), &typed_credentials.read())
        });
        let catalogs = CatalogLoader::new(host, link, credentials);
        let catalog = catalogs.catalog;
        let access =
            Memo::new(move |_| GitHubAccess::new(&link.get(), &catalog.get(), credentials.get()));
        let sources = SourceLoader::new(host, link, catalogs, access);

        let era = Era::of(move || {
            link.track();
            typed_name.track();
            watch(credentials);
            watch(catalog);
            watch(sources.results);
        });
        Self {
            host,
            link,
            typed_name,
            credentials_of_host,
            typed_credentials,
            credentials,
            catalogs,
            catalog,
            access,
            sources,
            era,
            last_id: StoredValue::new(0),
        }
    }

    pub fn host(self) -> Host {
        self.host.get_value()
    }

    /// A transport that stops when the present reactive scope ends, and whose progress nobody sees.
    pub fn browser(self) -> Browser {
        Browser::new(self.host(), RwSignal::default())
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
        Memo::new(move |_| read(&self.link.get()))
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
        self.edit(|link| link.edit(key, value));
    }

    /// An edit that changes nothing tells nobody.
    pub fn edit(self, change: impl FnOnce(&mut Link)) {
        let mut link = self.link.get_untracked();
        change(&mut link);

        if link != *self.link.read_untracked() {
            self.link.set(link);
        }
    }
}

/// What the user typed before a reload. A widget keeps nothing.
fn kept_by(host: &Host, of_host: &Credentials) -> Credentials {
    let mut typed = Credentials::default();
    if host.is_page() {
        typed.api_url = host.kept_api_url();
        typed.token = host.kept(&Credentials::in_force(of_host, &typed).api_url);
    }
    typed
}
