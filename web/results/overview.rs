//! The open alerts, and under them every series that passes the filters, most urgent first.

use std::sync::Arc;

use leptos::prelude::*;

use super::alerts::OpenAlerts;
use super::rerun::ask_for;
use crate::dashboard::results::analysis::Analysis;
use crate::dashboard::results::filter::Filter;
use crate::dashboard::results::overview;
use crate::dashboard::results::repo_pages::RepoPages;
use crate::dashboard::results::rerun::{has_any_to_ask_for, rerun_label, rerun_request};
use crate::web::components::{CsvButton, EmptyState, PickedSeries, RemarkList};
use crate::web::components::{RowLimit, SquareGrid};
use crate::web::state::use_shared;

#[component]
pub fn Overview(
    analysis: Memo<Arc<Analysis>>,
    filter: Memo<Filter>,
    pages: Memo<RepoPages>,
    limit: RowLimit,
    picked: PickedSeries,
) -> impl IntoView {
    let grid = Memo::new(move |_| overview::grid(&analysis.get(), &filter.get()));
    let has_rows = move || grid.read().row_count() > 0;

    let headline = move || overview::headline(&analysis.get(), &filter.get());
    let table = move || overview::csv_table(&analysis.get_untracked(), &filter.get_untracked());

    view! {
        <div class="stack">
            <OpenAlerts analysis filter pages />
            {move || view! { <RemarkList remarks=overview::notes(&analysis.get()) /> }}
            <Show when=has_rows fallback=NoSeries>
                <div class="bar">
                    <div role="status">
                        <h2>{headline}</h2>
                    </div>
                    <div class="row">
                        <Show when=move || has_any_to_ask_for(&analysis.get())>
                            <RunAgainButton analysis filter picked />
                        </Show>
                        <CsvButton file_name="overview.csv" table />
                    </div>
                </div>
                <SquareGrid title="Results" grid limit picked />
            </Show>
        </div>
    }
    .into_any()
}

#[component]
fn NoSeries() -> impl IntoView {
    view! {
        <EmptyState
            title="No series fits these filters"
            hint="Widen the dates, or set a filter back to All."
        />
    }
}

#[component]
fn RunAgainButton(
    analysis: Memo<Arc<Analysis>>,
    filter: Memo<Filter>,
    picked: PickedSeries,
) -> impl IntoView {
    let state = use_shared();

    let label = move || rerun_label(&analysis.get(), &filter.get(), &picked.get());
    let on_click = move |_| {
        let analysis = analysis.get();
        let request = rerun_request(&analysis, &filter.get(), &picked.get());
        ask_for(state, &request, &analysis.results);
    };

    view! { <button type="button" on:click=on_click>{label}</button> }.into_any()
}
