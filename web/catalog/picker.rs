//! The controls that choose a catalog.

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::Event;

use super::loader::adopt;
use crate::dashboard::catalog_source::{FROM_FILE, MAX_CATALOG_BYTES};
use crate::dashboard::catalog_source::{catalog_menu, choose_repository, read_catalog};
use crate::dashboard::key;
use crate::web::components::{Dropdown, Entry, FileButton, Folded};
use crate::web::state::use_shared;

#[component]
pub fn CatalogPicker() -> impl IntoView {
    let state = use_shared();
    let menu = state.derive(|link| catalog_menu(link.get(key::CATALOG)));
    let about = move || state.catalog.read().about.clone();

    let from_url = Callback::new(move |url: String| state.set(key::CATALOG, &url));
    let from_repository = Callback::new(move |place: String| {
        state.link.update(|link| choose_repository(link, &place));
    });

    view! {
        <div class="stack tight">
            <Dropdown name=key::CATALOG label="Catalog" menu=menu.into() />
            <Show when=move || !about().is_empty()>
                <p class="muted">{about}</p>
            </Show>
            <Folded title="Load another catalog">
                <Entry
                    label="From a repository"
                    placeholder="owner/name or owner/name@branch"
                    action="Load"
                    on_enter=from_repository
                />
                <Entry
                    label="From a URL"
                    placeholder="https://…/benchmatrix.toml"
                    action="Load"
                    on_enter=from_url
                />
                <CatalogFileButton />
            </Folded>
        </div>
    }
    .into_any()
}

#[component]
fn CatalogFileButton() -> impl IntoView {
    let state = use_shared();
    let browser = state.browser();

    let on_choose = Callback::new(move |event: Event| {
        let files = browser.files(&event, MAX_CATALOG_BYTES);

        spawn_local(async move {
            if let Some(file) = files.await.last() {
                state.set(key::CATALOG, FROM_FILE);
                adopt(state, read_catalog(file));
            }
        });
    });

    view! { <FileButton label="Choose a catalog file" on_choose /> }
}
