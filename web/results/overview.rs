//! Every series that passes the filters, most urgent first.

use std::sync::Arc;

use leptos::prelude::*;

use super::rerun::run_again;
use crate::dashboard::remark::Remark;
use crate::dashboard::results::analysis::Analysis;
use crate::dashboard::results::filter::SeriesFilter;
use crate::dashboard::results::overview;
use crate::web::components::{CsvButton, EmptyState, PickedSeries, RemarkList};
use crate::web::components::{RowLimit, SquareGrid};
use crate::web::state::use_shared;

#[component]
pub fn Overview(
    analysis: Memo<Arc<Analysis>>,
    filter: Memo<SeriesFilter>,
    limit: RowLimit,
    picked: PickedSeries,
) -> impl IntoView {
    let grid = Memo::new(move |_| overview::grid(&analysis.get(), &filter.get()));
    let has_rows = move || grid.read().row_count() > 0;

    let headline = move || overview::headline(&analysis.get(), &filter.get());
    let table = move || overview::csv_table(&analysis.get_untracked(), &filter.get_untracked());
    let notes = move || {
        let notes = analysis.get().history.notes.clone();
        view! { <RemarkList remarks=notes.into_iter().map(Remark::Info).collect() /> }
    };

    view! {
        <Show when=has_rows fallback=NoSeries>
            <div class="stack">
                <div class="bar">
                    <div role="status">
                        <h2>{headline}</h2>
                    </div>
                    <div class="row">
                        <RunAgainButton analysis filter picked />
                        <CsvButton file_name="overview.csv" table />
                    </div>
                </div>
                {notes}
                <SquareGrid title="Results" grid limit picked />
            </div>
        </Show>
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
    filter: Memo<SeriesFilter>,
    picked: PickedSeries,
) -> impl IntoView {
    let state = use_shared();

    let label = move || match picked.read().len() {
        0 => "Run these again".into(),
        count => format!("Run the {count} selected again"),
    };
    let on_click = move |_| {
        let keys = overview::to_run_again(&analysis.get(), &filter.get(), &picked.get());
        run_again(state, &keys);
    };

    view! { <button type="button" on:click=on_click>{label}</button> }.into_any()
}
