//! Keeps the catalog in step with the link.

use std::sync::Arc;

use leptos::prelude::*;

use super::era::{Era, watch};
use super::task::{Task, TaskControl, TaskState};
use crate::catalog::Catalog;
use crate::dashboard::catalog_source::{CatalogSource, CatalogState};
use crate::dashboard::chosen_file::ChosenFile;
use crate::dashboard::credentials::Credentials;
use crate::dashboard::key;
use crate::dashboard::link::Link;
use crate::web::host::Host;

#[derive(Clone, Copy)]
pub struct CatalogLoader {
    pub source: Memo<CatalogSource>,
    /// Every file that was chosen stays, since Back can lead to any of them.
    files: RwSignal<Vec<ChosenFile>>,
    pub fetching: TaskControl,
    pub state: Memo<CatalogState>,
    /// It is empty unless the state is `Ready`, so that nothing is drawn from an earlier one.
    pub catalog: Memo<Arc<Catalog>>,
    /// It ends when another catalog is named, or one is loaded anew.
    pub era: Era,
    reloads: Trigger,
}

impl CatalogLoader {
    pub fn new(
        host: StoredValue<Host, LocalStorage>,
        link: RwSignal<Link>,
        credentials: Memo<Credentials>,
    ) -> Self {
        let source = Memo::new(move |_| CatalogSource::parse(link.read().get(key::CATALOG)));
        let remote = Memo::new(move |_| {
            source
                .get()
                .remote(&credentials.get(), |url| host.get_value().resolve(url))
        });
        let task = Task::new(
            host.get_value(),
            remote,
            |remote, browser, slot| async move {
                if let Some(remote) = remote {
                    slot.set(CatalogState::from(remote.fetch(browser).await));
                }
            },
        );

        let files = RwSignal::new(Vec::new());
        let state = Memo::new(move |_| match source.get().at_hand(&files.read()) {
            Some(at_hand) => at_hand.into(),
            None if task.control.state() != TaskState::Done => CatalogState::Loading,
            None => task.outcome.get().unwrap_or(CatalogState::Loading),
        });
        let catalog = Memo::new(move |_| match state.get() {
            CatalogState::Ready(catalog) => catalog,
            CatalogState::Loading | CatalogState::Failed(_) => Arc::default(),
        });

        let reloads = Trigger::new();
        let era = Era::of(move || {
            watch(source);
            reloads.track();
        });
        Self {
            source,
            files,
            fetching: task.control,
            state,
            catalog,
            era,
            reloads,
        }
    }

    pub fn is_ready(self) -> bool {
        matches!(*self.state.read(), CatalogState::Ready(_))
    }

    pub fn add_file(self, file: ChosenFile) {
        self.files.write().push(file);
        self.reloads.notify();
    }

    pub fn reload(self) {
        self.fetching.again();
        self.reloads.notify();
    }
}
