//! Holds back what needs the catalog until that is there.

use leptos::prelude::*;

use crate::catalog::DEFAULT_CATALOG;
use crate::dashboard::catalog_source::CatalogState;
use crate::dashboard::key;
use crate::error::Error;
use crate::web::components::{ErrorAlert, TaskStatus};
use crate::web::state::use_shared;

/// Its children are made afresh for each new catalog.
#[component]
pub fn WithCatalog(children: ChildrenFn) -> impl IntoView {
    let catalogs = use_shared().catalogs;

    move || match catalogs.state.get() {
        CatalogState::Ready(_) => children(),
        CatalogState::Loading => view! {
            <div class="card">
                <TaskStatus what="Loading the catalog" task=catalogs.fetching />
            </div>
        }
        .into_any(),
        CatalogState::Failed(error) => view! { <NoCatalog error /> }.into_any(),
    }
}

#[component]
fn NoCatalog(error: Error) -> impl IntoView {
    let state = use_shared();

    view! {
        <div class="card stack">
            <ErrorAlert error />
            <div class="row">
                <button type="button" on:click=move |_| state.catalogs.reload()>"Try again"</button>
                <button type="button" on:click=move |_| state.set(key::CATALOG, "")>
                    {format!("Switch to the {DEFAULT_CATALOG} catalog")}
                </button>
            </div>
        </div>
    }
    .into_any()
}
