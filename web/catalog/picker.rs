//! The controls that choose a catalog.

use leptos::prelude::*;
use web_sys::Event;

use crate::dashboard::catalog_source::{catalog_menu, choose_repository, choose_url, file_source};
use crate::dashboard::key;
use crate::github::MAX_CATALOG_BYTES;
use crate::web::components::{Dropdown, Entry, FileButton, Folded};
use crate::web::state::use_shared;

#[component]
pub fn CatalogPicker() -> impl IntoView {
    let state = use_shared();
    let menu = state.derive(|link| catalog_menu(link.get(key::CATALOG)));
    let about = move || state.catalog.read().about.clone();

    // The same address may hold another catalog by now, so it is always read again.
    let from_url = Callback::new(move |url: String| {
        state.edit(|link| choose_url(link, &url, &state.credentials.get_untracked()));
        state.catalogs.reload();
    });
    let from_repository = Callback::new(move |place: String| {
        state.edit(|link| choose_repository(link, &place));
        state.catalogs.reload();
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

        browser.spawn(async move {
            if let Some(file) = files.await.pop() {
                state.set(key::CATALOG, &file_source(&file));
                state.catalogs.add_file(file);
            }
        });
    });

    view! { <FileButton label="Choose a catalog file" on_choose /> }
}
