//! One series: its chart, and beside it the chosen run's args and the series' changes.

use std::sync::Arc;

use leptos::prelude::*;

use super::chart::SeriesChart;
use super::rerun::run_again;
use crate::dashboard::grid::Hyperlink;
use crate::dashboard::key;
use crate::dashboard::results::analysis::Analysis;
use crate::dashboard::results::series::{OpenSeries, Readout};
use crate::web::components::{CsvButton, EmptyState, ExternalLink, TitledTable};
use crate::web::state::use_shared;

const LEGEND: &str = "Dots are runs, the band is their noise, a dashed line is a change, \
                      and ✕ a failure. Arrow keys move through the runs.";

#[component]
pub fn SeriesPage(analysis: Arc<Analysis>, id: String) -> impl IntoView {
    match OpenSeries::find(analysis, &id) {
        Some(series) => view! { <SeriesDetails series /> }.into_any(),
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
fn SeriesDetails(series: OpenSeries) -> impl IntoView {
    let chosen = RwSignal::new(series.last_position());
    let changes = series.changes_table();

    view! {
        <div class="stack">
            <div class="bar">
                <h2>{series.title()}</h2>
                <SeriesActions series=series.clone() />
            </div>
            <p class="muted">{series.facts()}</p>
            <div class="beside">
                <div class="stack tight">
                    <SeriesChart series=series.clone() chosen />
                    <RunReadout series=series.clone() chosen />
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
    let keys = [series.series().key.clone()];

    view! {
        <div class="row">
            <BackButton />
            <button type="button" on:click=move |_| run_again(state, &keys)>
                "Run this again"
            </button>
            <CsvButton file_name="series.csv" table=move || series.csv_table() />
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
fn RunReadout(series: OpenSeries, chosen: RwSignal<usize>) -> impl IntoView {
    let state = use_shared();

    let readout = move || {
        let site = state.access().site();
        let Readout { text, links } = series.readout(chosen.get(), &site, &state.peek(key::REPO));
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
    let catalog = use_shared().catalog;

    move || match series.args_table(chosen.get(), &catalog.get()) {
        Some(table) => view! { <TitledTable table /> }.into_any(),
        None => view! {
            <p class="muted">"Neither the results nor the catalog give this config's args."</p>
        }
        .into_any(),
    }
}
