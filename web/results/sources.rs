//! The controls that load results, and what is said about the loading.

use leptos::prelude::*;
use web_sys::Event;

use super::loader::ResultsLoader;
use crate::dashboard::key;
use crate::dashboard::results::loading::SAMPLE;
use crate::web::components::{ConnectionFields, EmptyState, Entry, FileButton, FileChoice};
use crate::web::components::{Folded, Loading, RemarkList};
use crate::web::state::use_shared;

#[component]
pub fn Sources(loader: ResultsLoader) -> impl IntoView {
    let state = use_shared();
    let source = state.value(key::SRC);
    let has_results = move || state.results.read().is_some();

    view! {
        <div class="stack tight">
            <Show when=has_results fallback=move || view! { <Welcome loader /> }>
                <Folded title="Load other results">
                    <WaysToLoad loader />
                </Folded>
            </Show>
            <div class="stack tight">
                {move || view! { <RemarkList remarks=loader.remarks.get() /> }}
                <Show when=move || loader.is_loading.get()>
                    <Loading what="Loading results" />
                </Show>
                <Show when=move || source.get() == SAMPLE>
                    <p class="note warn">
                        "Sample data: these numbers are invented, and were measured on no device."
                    </p>
                </Show>
            </div>
        </div>
    }
    .into_any()
}

#[component]
fn Welcome(loader: ResultsLoader) -> impl IntoView {
    let hint = "Drop result files, folders or artifact zips here. \
                They are read in your browser, and go nowhere else.";

    view! {
        <div class="card">
            <EmptyState title="See what changed, and what is only noise" hint>
                <WaysToLoad loader sample_class="primary" />
            </EmptyState>
        </div>
    }
    .into_any()
}

#[component]
fn WaysToLoad(
    loader: ResultsLoader,
    /// The class of the button that loads the sample.
    #[prop(optional)]
    sample_class: Option<&'static str>,
) -> impl IntoView {
    let on_choose = Callback::new(move |event: Event| loader.add_files(&event));

    view! {
        <div class="row">
            <button type="button" class=sample_class on:click=move |_| loader.load(SAMPLE)>
                "Load sample data"
            </button>
            <FileButton label="Choose files" on_choose />
            <FileButton label="Choose a folder" choice=FileChoice::Folder on_choose />
        </div>
        <Entry
            label="From a URL or a run"
            placeholder="a bundle's URL, or a run's id or link"
            action="Load"
            on_enter=Callback::new(move |source: String| loader.load(&source))
        />
        <Folded title="Repository and token, for a run">
            <ConnectionFields />
        </Folded>
    }
    .into_any()
}
