//! The two tabs that rank: configs by their speed, and devices by their noise.

use std::sync::Arc;

use leptos::prelude::*;

use crate::dashboard::results::analysis::Analysis;
use crate::dashboard::results::filter::SeriesFilter;
use crate::dashboard::results::ranking::{fastest, have_rows, joined};
use crate::render::{Table, noise_by_device};
use crate::web::components::{CsvButton, EmptyState, RowLimit, ShowMore, TitledTable};

#[component]
pub fn Fastest(
    analysis: Memo<Arc<Analysis>>,
    filter: Memo<SeriesFilter>,
    limit: RowLimit,
) -> impl IntoView {
    let tables = Memo::new(move |_| fastest(&analysis.get(), &filter.get()));

    view! { <Ranking title="Which is fastest" file_name="fastest.csv" tables limit /> }
}

#[component]
pub fn Noise(analysis: Memo<Arc<Analysis>>, limit: RowLimit) -> impl IntoView {
    let tables = Memo::new(move |_| vec![noise_by_device(&analysis.get().history)]);

    view! { <Ranking title="Noise from run to run" file_name="noise.csv" tables limit /> }
}

/// Here the limit counts tables.
#[component]
fn Ranking(
    title: &'static str,
    file_name: &'static str,
    tables: Memo<Vec<Table>>,
    limit: RowLimit,
) -> impl IntoView {
    let total = Signal::derive(move || tables.read().len());
    let shown = move || {
        let shown = tables.get().into_iter().take(limit.get());
        shown
            .map(|table| view! { <TitledTable table /> })
            .collect_view()
    };

    view! {
        <Show when=move || have_rows(&tables.read()) fallback=NothingToRank>
            <div class="stack">
                <div class="bar">
                    <h2>{title}</h2>
                    <CsvButton file_name table=move || joined(&tables.read_untracked()) />
                </div>
                {shown}
                <ShowMore limit total />
            </div>
        </Show>
    }
    .into_any()
}

#[component]
fn NothingToRank() -> impl IntoView {
    view! {
        <EmptyState
            title="Nothing to rank"
            hint="It takes at least three runs of a series that fits the filters."
        />
    }
}
