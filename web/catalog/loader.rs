//! Keeps the catalog in step with the link.

use std::sync::Arc;

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use crate::catalog::Catalog;
use crate::dashboard::catalog_source::{CatalogSource, CatalogState};
use crate::dashboard::catalog_source::{default_catalog, download_catalog, file_is_gone};
use crate::dashboard::key;
use crate::error::Result;
use crate::web::components::{ErrorAlert, Loading};
use crate::web::state::{Shared, use_shared};

/// Loads the catalog that the link names, now and whenever it names another.
pub fn load_catalog_of_link(state: Shared) {
    let value = state.value(key::CATALOG);

    Effect::new(move |earlier_run: Option<()>| {
        let value = value.get();

        match CatalogSource::parse(&value) {
            CatalogSource::Default => adopt(state, default_catalog()),
            CatalogSource::Bundled(name) => adopt(state, Catalog::bundled(&name)),
            CatalogSource::File if earlier_run.is_none() => adopt(state, Err(file_is_gone())),
            // The picker has read the file already.
            CatalogSource::File => {}
            CatalogSource::Url(url) => {
                let url = state.host().resolve(&url);
                let browser = state.browser();
                await_catalog(state, value, async move {
                    download_catalog(browser, &url).await
                });
            }
            CatalogSource::Repository(place) => {
                // A private repository opens once its token is typed.
                state.token.track();

                let browser = state.browser();
                await_catalog(state, value, async move {
                    place.fetch(browser, &state.access()).await
                });
            }
        }
    });
}

fn await_catalog(
    state: Shared,
    source: String,
    loading: impl Future<Output = Result<Catalog>> + 'static,
) {
    state.catalog_state.set(CatalogState::Loading);

    spawn_local(async move {
        let loaded = loading.await.map_err(|error| error.about(source));
        adopt(state, loaded);
    });
}

pub fn adopt(state: Shared, loaded: Result<Catalog>) {
    match loaded {
        Ok(catalog) => {
            state.catalog.set(Arc::new(catalog));
            state.catalog_state.set(CatalogState::Ready);
        }
        Err(error) => state.catalog_state.set(CatalogState::Failed(error)),
    }
}

/// Shows its children once the catalog is there, and makes them afresh for each new catalog.
#[component]
pub fn WithCatalog(children: ChildrenFn) -> impl IntoView {
    let state = use_shared();

    move || match state.catalog_state.get() {
        CatalogState::Ready => children(),
        CatalogState::Loading => view! {
            <div class="card">
                <Loading what="Loading the catalog" />
            </div>
        }
        .into_any(),
        CatalogState::Failed(error) => view! {
            <div class="card">
                <ErrorAlert error />
            </div>
        }
        .into_any(),
    }
}
