//! The list of sources, and the controls that add to it.

use leptos::prelude::*;
use web_sys::Event;

use crate::dashboard::results::source::{SAMPLE, Source};
use crate::dashboard::results::source_list::{SourceRow, remarks_on};
use crate::web::catalog::CatalogPicker;
use crate::web::components::{ConnectionFields, EmptyState, Entry, FileButton, FileChoice};
use crate::web::components::{Folded, RemarkList, RowLimit, ShowMore, TaskStatus};
use crate::web::state::use_shared;

/// More would push the results off the screen. Those with something to say come first.
const FIRST_SOURCES: usize = 4;

/// `take_files` gets the event of a file input.
#[component]
pub fn Sources(take_files: Callback<Event>) -> impl IntoView {
    let sources = use_shared().sources;
    let has_sources = move || !sources.rows.read().is_empty();
    let has_no_results =
        Signal::derive(move || sources.rows.read().iter().all(SourceRow::has_failed));
    let remarks = move || {
        let remarks = remarks_on(&*sources.results.get()?);
        Some(view! { <RemarkList remarks /> })
    };

    view! {
        <Show when=has_sources fallback=move || view! { <Welcome take_files /> }>
            <div class="stack tight">
                <SourceRows />
                <TaskStatus what="Loading results" task=sources.loading />
                <Folded title="Load other results" opens_when=has_no_results>
                    <WaysToLoad take_files />
                </Folded>
                {remarks}
            </div>
        </Show>
    }
    .into_any()
}

#[component]
fn SourceRows() -> impl IntoView {
    let rows = use_shared().sources.rows;
    let limit = RowLimit::new(FIRST_SOURCES);
    let total = Signal::derive(move || rows.read().len());
    let label = Signal::derive(move || format!("Show more of the {} sources", total.get()));

    let items = move || {
        let shown = rows.get().into_iter().take(limit.get());
        shown.map(|row| view! { <SourceItem row /> }).collect_view()
    };

    view! {
        <ul class="stack tight sources" aria-label="Sources">{items}</ul>
        <ShowMore limit total label />
    }
    .into_any()
}

#[component]
fn SourceItem(row: SourceRow) -> impl IntoView {
    let state = use_shared();
    let sources = state.sources;
    let name = row.source.name();
    let remove_label = format!("Remove {name}");

    let reload_button = row.source.is_remote().then(|| {
        let name = name.clone();
        let label = format!("Reload {name}");
        let reload = move |_| sources.reload(&name);
        view! {
            <button type="button" class="chip" aria-label=label on:click=reload>"Reload"</button>
        }
    });
    let remove = move |_| match &row.source {
        Source::Dropped(dropped) => sources.dropped.write().retain(|other| other != dropped),
        of_link => state.edit(|link| link.remove_source(&of_link.name())),
    };

    view! {
        <li class="stack tight">
            <div class="row">
                <button type="button" class="chip chosen" aria-label=remove_label on:click=remove>
                    {name}
                </button>
                {reload_button}
                <span class="muted">{row.why_unused}</span>
            </div>
            <RemarkList remarks=row.remarks />
        </li>
    }
    .into_any()
}

#[component]
fn Welcome(take_files: Callback<Event>) -> impl IntoView {
    let hint = "Drop result files, folders or artifact zips here. \
                They are read in your browser, and go nowhere else.";

    view! {
        <div class="card">
            <EmptyState title="See what changed, and what is only noise" hint>
                <WaysToLoad take_files sample_class="primary" />
            </EmptyState>
        </div>
    }
    .into_any()
}

#[component]
fn WaysToLoad(
    take_files: Callback<Event>,
    /// The class of the button that loads the sample.
    #[prop(optional)]
    sample_class: Option<&'static str>,
) -> impl IntoView {
    let state = use_shared();
    let load = move |source: &str| {
        state.edit(|link| link.add_source(source));
        state.sources.reload(source);
    };

    view! {
        <div class="row">
            <Show when=move || state.sources.results.read().is_none()>
                <button type="button" class=sample_class on:click=move |_| load(SAMPLE)>
                    "Load sample data"
                </button>
            </Show>
            <FileButton label="Choose files" on_choose=take_files />
            <FileButton label="Choose a folder" choice=FileChoice::Folder on_choose=take_files />
        </div>
        <Entry
            label="From a URL or a run"
            placeholder="a bundle's URL, or a run's id or link"
            action="Load"
            on_enter=Callback::new(move |source: String| load(&source))
        />
        <Folded title="Repository and token, for a run">
            <ConnectionFields />
        </Folded>
        <Folded title="The catalog, whose rules judge them">
            <CatalogPicker />
        </Folded>
    }
    .into_any()
}
