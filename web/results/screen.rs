//! The layout of the results view.

use leptos::prelude::*;
use web_sys::{DragEvent, Event};

use super::sources::Sources;
use super::tabs::ResultsCard;
use crate::dashboard::results::dropped::add_files;
use crate::dashboard::results::loading::MAX_RESULT_BYTES;
use crate::web::catalog::WithCatalog;
use crate::web::state::use_shared;

/// Files can be dropped anywhere on it.
#[component]
pub fn ResultsScreen() -> impl IntoView {
    let state = use_shared();
    let browser = state.browser();

    let take_files = Callback::new(move |event: Event| {
        let files = browser.files(&event, MAX_RESULT_BYTES);
        browser.spawn(async move {
            let files = files.await;
            add_files(&mut state.sources.dropped.write(), files);
        });
    });

    // Without these two calls, the browser would leave the page and open the file.
    let allow_drop = |event: DragEvent| event.prevent_default();
    let on_drop = move |event: DragEvent| {
        event.prevent_default();
        take_files.run(event.into());
    };

    let card = move || {
        let results = state.sources.results.get()?;
        Some(view! { <ResultsCard results /> })
    };

    view! {
        <div class="stack" on:dragover=allow_drop on:drop=on_drop>
            <Sources take_files />
            <WithCatalog>{card}</WithCatalog>
        </div>
    }
    .into_any()
}
