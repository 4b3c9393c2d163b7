//! The signals of loading results, and the tasks that set them.

use std::sync::Arc;

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::Event;

use crate::dashboard::catalog_source::CatalogState;
use crate::dashboard::key;
use crate::dashboard::remark::Remark;
use crate::dashboard::results::loading::{LoadedResults, MAX_RESULT_BYTES, ResultsSource};
use crate::store::DatasetBuilder;
use crate::web::browser::Browser;
use crate::web::state::Shared;

#[derive(Clone, Copy)]
pub struct ResultsLoader {
    state: Shared,
    browser: Browser,
    /// All that was dropped so far, so that more can be added.
    dropped: StoredValue<DatasetBuilder>,
    /// Loads the link's source though it hasn't changed.
    reload: Trigger,
    pub is_loading: RwSignal<bool>,
    /// What went wrong with the last files.
    pub remarks: RwSignal<Vec<Remark>>,
}

impl ResultsLoader {
    /// Loads the results that the link names, now and whenever it names others.
    pub fn new(state: Shared) -> Self {
        let loader = Self {
            state,
            browser: state.browser(),
            dropped: StoredValue::default(),
            reload: Trigger::new(),
            is_loading: RwSignal::new(false),
            remarks: RwSignal::default(),
        };
        let source = state.value(key::SRC);

        // The catalog says which cell a file belongs to, so loading waits for it.
        let awaits_catalog = Memo::new(move |_| state.catalog_state.get() == CatalogState::Loading);

        Effect::new(move || {
            let source = source.get();
            loader.reload.track();
            loader.is_loading.set(!source.is_empty());

            if source.is_empty() {
                loader.keep_only_dropped();
            } else if !awaits_catalog.get() {
                // This browser belongs to this run of the effect, so another source stops it.
                loader.fetch(state.browser(), &source);
            }
        });
        loader
    }

    /// `source` is a value for `src` in the link.
    pub fn load(self, source: &str) {
        self.state.set(key::SRC, source);
        self.reload.notify();
    }

    /// Takes the files of a drop or of a file input.
    pub fn add_files(self, event: &Event) {
        let files = self.browser.files(event, MAX_RESULT_BYTES);

        spawn_local(async move {
            let files = files.await;
            let catalog = self.state.catalog.get_untracked();
            let loaded =
                LoadedResults::after_drop(&mut self.dropped.write_value(), &files, &catalog);

            self.state.set(key::SRC, "");
            self.show(loaded);
        });
    }

    fn keep_only_dropped(self) {
        if self.dropped.read_value().is_empty() {
            self.state.results.set(None);
        }
    }

    fn fetch(self, browser: Browser, source: &str) {
        let state = self.state;
        let source = ResultsSource::parse(source, |url| state.host().resolve(url));
        let catalog = state.catalog.get_untracked();
        let access = state.access();

        self.dropped.set_value(DatasetBuilder::default());
        state.progress.set(String::new());
        spawn_local(async move { self.show(source.load(browser, &access, &catalog).await) });
    }

    fn show(self, loaded: LoadedResults) {
        self.state.results.set(loaded.dataset.map(Arc::new));
        self.remarks.set(loaded.remarks);
        self.is_loading.set(false);
    }
}
