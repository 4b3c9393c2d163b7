//! Two commits or branches: each change with its interval.

use std::sync::Arc;

use leptos::prelude::*;

use crate::dashboard::key;
use crate::dashboard::results::axis::Axis;
use crate::dashboard::results::commits::Revisions;
use crate::dashboard::results::filter::SeriesFilter;
use crate::dashboard::results::interval::{IntervalBar, shared_axis};
use crate::dashboard::results::status::series_id;
use crate::render::{comparison_csv, headline, interval, percent};
use crate::store::Dataset;
use crate::verdict::{Comparison, Judged};
use crate::web::components::{CsvButton, Dropdown, EmptyState, RowLimit, ScrollingTable, ShowMore};
use crate::web::state::use_shared;

const HEAD: [&str; 5] = [
    "verdict",
    "series",
    "change",
    "95% interval, over the tolerance band",
    "baseline",
];

#[component]
pub fn CommitComparison(
    all: Arc<Dataset>,
    filter: Memo<SeriesFilter>,
    limit: RowLimit,
) -> impl IntoView {
    let state = use_shared();
    let all = StoredValue::new(all);
    let revisions = state.derive(Revisions::of);

    let base_menu = Signal::derive(move || revisions.get().base_menu(&all.get_value()));
    let head_menu = Signal::derive(move || revisions.get().head_menu(&all.get_value()));
    let comparison = Memo::new(move |_| {
        let revisions = revisions.get();
        let compared = revisions.compare(&all.get_value(), &state.catalog.get(), &filter.get());
        compared.map(Arc::new)
    });

    view! {
        <div class="stack">
            <div class="fields">
                <Dropdown name=key::BASE label="Base" menu=base_menu />
                <Dropdown name=key::TIP label="Head" menu=head_menu />
            </div>
            <Show when=move || comparison.read().is_some() fallback=NothingToCompare>
                <Verdicts comparison limit />
            </Show>
        </div>
    }
    .into_any()
}

#[component]
fn NothingToCompare() -> impl IntoView {
    view! { <EmptyState title="Nothing to compare" hint="It takes results of two commits." /> }
}

#[component]
fn Verdicts(comparison: Memo<Option<Arc<Comparison>>>, limit: RowLimit) -> impl IntoView {
    let title = move || comparison.get().as_deref().map(headline);
    let total = Signal::derive(move || comparison.get().map_or(0, |it| it.series.len()));
    let table = move || {
        let compared = comparison.get_untracked();
        compared.as_deref().map(comparison_csv).unwrap_or_default()
    };

    let rows = move || {
        let comparison = comparison.get()?;
        let axis = shared_axis(&comparison.series);
        let shown = comparison.series.iter().take(limit.get()).cloned();

        let rows = shown.map(|series| view! { <VerdictRow series axis /> });
        Some(rows.collect_view())
    };

    view! {
        <div class="bar">
            <div role="status">
                <h2>{title}</h2>
            </div>
            <CsvButton file_name="comparison.csv" table />
        </div>
        <ScrollingTable title="Changes" head=HEAD.map(String::from).into()>{rows}</ScrollingTable>
        <ShowMore limit total />
    }
    .into_any()
}

#[component]
fn VerdictRow(series: Judged, axis: Axis) -> impl IntoView {
    let state = use_shared();
    let key = &series.key;
    let id = series_id(key);
    let verdict = series.verdict.label();
    let bar = IntervalBar::of(&series, axis).map(|bar| view! { <IntervalDrawing bar /> });

    view! {
        <tr>
            <td>
                <span class=format!("verdict {verdict}")>{verdict}</span>
            </td>
            <td>
                <button type="button" class="open" on:click=move |_| state.set(key::SERIES, &id)>
                    {format!("{} {}", key.model, key.config)}
                </button>
                <p class="muted">{format!("{}, {}", key.place(), key.metric)}</p>
            </td>
            <td>{percent(series.change)}</td>
            <td>
                {bar}
                <p class="muted">{interval(series.interval)}</p>
            </td>
            <td>
                <p>{series.baseline.clone()}</p>
                <p class="muted">{series.advice()}</p>
            </td>
        </tr>
    }
    .into_any()
}

/// The text beside it says the same, so a screen reader passes over it.
#[component]
fn IntervalDrawing(bar: IntervalBar) -> impl IntoView {
    view! {
        <svg class="interval" viewBox="0 0 160 16" aria-hidden="true">
            <path class="band" d=bar.tolerance />
            <path class="rule" d=bar.zero />
            <path class="level" d=bar.range />
        </svg>
    }
    .into_any()
}
