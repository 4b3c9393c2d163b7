//! One series: its chart, and beside it the chosen run's args and the series' changes.

use std::sync::Arc;

use leptos::prelude::*;

use super::chart::SeriesChart;
use super::rerun::ask_for;
use crate::dashboard::grid::Hyperlink;
use crate::dashboard::key;
use crate::dashboard::results::analysis::Analysis;
use crate::dashboard::results::filter::Filter;
use crate::dashboard::results::repo_pages::RepoPages;
use crate::dashboard::results::rerun::{can_be_asked_for, request_for_series};
use crate::dashboard::results::series::{OpenSeries, Readout};
use crate::web::components::{CsvButton, EmptyState, ExternalLink, TitledTable};
use crate::web::state::use_shared;

const LEGEND: &str = "Dots are runs, the band is their noise, a dashed line is a change, \
                      and ✕ a failure. Arrow keys move through the runs.";

#[component]
pub fn SeriesPage(
    analysis: Memo<Arc<Analysis>>,
    id: String,
    filter: Memo<Filter>,
    pages: Memo<RepoPages>,
) -> impl IntoView {
    let period = Memo::new(move |_| filter.get().period);

    move || match OpenSeries::find(analysis.get(), &id, &period.get()) {
        Some(series) => view! { <SeriesDetails series pages /> }.into_any(),
        None => view! {
            <EmptyState
                title="These results have no such series"
                hint="It may lie outside the dates or the branch."
            >
                <BackButton />
            </EmptyState>
        }
        .into_any(),
    }
}

#[component]
fn SeriesDetails(series: OpenSeries, pages: Memo<RepoPages>) -> impl IntoView {
    let chosen = RwSignal::new(series.last_position());
    let changes = series.changes_table();

    view! {
        <div class="stack">
            <div class="bar">
                <h2>{series.title()}</h2>
                <SeriesActions series=series.clone() />
            </div>
            <p>{series.standing()}</p>
            <p class="muted">{series.facts()}</p>
            <div class="beside">
                <div class="stack tight">
                    <SeriesChart series=series.clone() chosen />
                    <RunReadout series=series.clone() chosen pages />
                    <p class="muted">{LEGEND}</p>
                </div>
                <div class="stack">
                    <RunArgs series=series.clone() chosen />
                    {changes.map(|table| view! { <TitledTable table /> })}
                </div>
            </div>
        </div>
    }
    .into_any()
}

#[component]
fn SeriesActions(series: OpenSeries) -> impl IntoView {
    let state = use_shared();
    let can_run = can_be_asked_for(&series.series().key, &series.results().catalog);
    let series = StoredValue::new(series);
    let run_again = move |_| {
        let series = series.get_value();
        let request = request_for_series(series.results(), series.series());
        ask_for(state, &request, series.results());
    };

    view! {
        <div class="row">
            <BackButton />
            <Show when=move || can_run>
                <button type="button" on:click=run_again>"Run this again"</button>
            </Show>
            <CsvButton file_name="series.csv" table=move || series.get_value().csv_table() />
        </div>
    }
    .into_any()
}

#[component]
fn BackButton() -> impl IntoView {
    let state = use_shared();

    view! {
        <button type="button" on:click=move |_| state.set(key::SERIES, "")>"← All series"</button>
    }
    .into_any()
}

#[component]
fn RunReadout(
    series: OpenSeries,
    chosen: RwSignal<usize>,
    pages: Memo<RepoPages>,
) -> impl IntoView {
    let readout = move || {
        let Readout { text, links } = series.readout(chosen.get(), &pages.get());
        let links = links
            .into_iter()
            .map(|Hyperlink { label, url }| view! { <ExternalLink label url /> });

        view! {
            <div class="row">
                <p class="strong">{text}</p>
                {links.collect_view()}
            </div>
        }
    };

    view! { <div role="status">{readout}</div> }.into_any()
}

#[component]
fn RunArgs(series: OpenSeries, chosen: RwSignal<usize>) -> impl IntoView {
    move || match series.args_table(chosen.get()) {
        Some(table) => view! { <TitledTable table /> }.into_any(),
        None => view! {
            <p class="muted">"Neither the results nor the catalog give this config's args."</p>
        }
        .into_any(),
    }
}
