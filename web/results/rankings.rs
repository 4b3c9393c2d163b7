//! The two tabs that rank: configs by their speed, and devices by their noise.

use std::sync::Arc;

use leptos::prelude::*;

use crate::dashboard::results::analysis::Analysis;
use crate::dashboard::results::filter::Filter;
use crate::dashboard::results::noise::noise;
use crate::dashboard::results::ranking::{Ranking, fastest};
use crate::web::components::{CsvButton, EmptyState, RowLimit, ShowMore, TitledTable};

#[component]
pub fn Fastest(
    analysis: Memo<Arc<Analysis>>,
    filter: Memo<Filter>,
    limit: RowLimit,
) -> impl IntoView {
    let ranking = Memo::new(move |_| fastest(&analysis.get(), &filter.get()));

    view! { <Tables title="Which is fastest" file_name="fastest.csv" ranking limit /> }
}

#[component]
pub fn Noise(
    analysis: Memo<Arc<Analysis>>,
    filter: Memo<Filter>,
    limit: RowLimit,
) -> impl IntoView {
    let ranking = Memo::new(move |_| noise(&analysis.get(), &filter.get()));

    view! { <Tables title="Noise from run to run" file_name="noise.csv" ranking limit /> }
}

/// Here the limit counts tables.
#[component]
fn Tables(
    title: &'static str,
    file_name: &'static str,
    ranking: Memo<Ranking>,
    limit: RowLimit,
) -> impl IntoView {
    let total = Signal::derive(move || ranking.read().tables.len());
    let shown = move || {
        let shown = ranking.get().tables.into_iter().take(limit.get());
        shown
            .map(|table| view! { <TitledTable table /> })
            .collect_view()
    };

    view! {
        <Show when=move || total.get() != 0 fallback=NothingToRank>
            <div class="stack">
                <div class="bar">
                    <h2>{title}</h2>
                    <CsvButton file_name table=move || ranking.get_untracked().csv />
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
