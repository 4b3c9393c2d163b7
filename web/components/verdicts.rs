//! A comparison: each series' verdict, and its interval against the tolerance.

use std::sync::Arc;

use leptos::prelude::*;

use super::buttons::CsvButton;
use super::messages::RemarkList;
use super::tables::{RowLimit, ScrollingTable, ShowMore, TitledTable};
use crate::dashboard::key;
use crate::dashboard::remark::Remark;
use crate::dashboard::results::filter::Filter;
use crate::dashboard::results::interval::IntervalBar;
use crate::dashboard::results::verdicts::{VerdictRow, Verdicts, csv_table, rows};
use crate::render::headline;
use crate::web::state::use_shared;

const FIRST_ROWS: usize = 30;
const HEAD: [&str; 5] = [
    "verdict",
    "series",
    "change",
    "95% interval, over the tolerance band",
    "baseline",
];

/// What a row offers beside its figures.
#[derive(Clone, Copy, PartialEq)]
pub enum RowAction {
    OpenSeries,
    ShowPairs,
}

#[component]
pub fn VerdictTable(
    verdicts: Arc<Verdicts>,
    #[prop(into)] filter: Signal<Filter>,
    action: RowAction,
) -> impl IntoView {
    let limit = RowLimit::new(FIRST_ROWS);
    let notes = verdicts.comparison.notes.clone();
    let notes = notes.into_iter().map(Remark::Info).collect();
    let verdicts = StoredValue::new(verdicts);

    let shown = Memo::new(move |_| verdicts.get_value().shown(&filter.get()));
    let total = Signal::derive(move || shown.read().series.len());
    let rows = move || {
        let rows = rows(&shown.read(), limit.get()).into_iter();
        rows.map(|row| view! { <Row row verdicts action /> })
            .collect_view()
    };
    let head = HEAD.map(String::from).into();
    let csv = move || csv_table(&shown.read_untracked());

    view! {
        <div class="stack">
            <div class="bar">
                <div role="status">
                    <h2>{move || headline(&shown.read())}</h2>
                </div>
                <CsvButton file_name="comparison.csv" table=csv />
            </div>
            <RemarkList remarks=notes />
            <ScrollingTable title="Changes" head>{rows}</ScrollingTable>
            <ShowMore limit total />
        </div>
    }
    .into_any()
}

#[component]
fn Row(row: VerdictRow, verdicts: StoredValue<Arc<Verdicts>>, action: RowAction) -> impl IntoView {
    let state = use_shared();
    let has_pairs = action == RowAction::ShowPairs && row.series_id.is_some();
    let is_open = RwSignal::new(false);

    // The table is made only when it is asked for.
    let pairs = move || {
        let table = is_open
            .get()
            .then(|| verdicts.get_value().pairs(&row.key))?;
        Some(view! {
            <tr class="pairs">
                <td colspan=HEAD.len()><TitledTable table /></td>
            </tr>
        })
    };

    let name = match row.series_id.filter(|_| action == RowAction::OpenSeries) {
        Some(id) => view! {
            <button type="button" class="open" on:click=move |_| state.set(key::SERIES, &id)>
                {row.name}
            </button>
        }
        .into_any(),
        None => view! { <p class="strong">{row.name}</p> }.into_any(),
    };

    view! {
        <tr>
            <td>
                <span class=format!("verdict {}", row.verdict)>{row.verdict}</span>
            </td>
            <td>
                {name}
                <p class="muted">{row.detail}</p>
            </td>
            <td>
                <p>{row.change}</p>
                <p class="muted">{row.values}</p>
            </td>
            <td>
                {row.bar.map(|bar| view! { <IntervalDrawing bar /> })}
                <p class="muted">{row.interval}</p>
            </td>
            <td>
                <p>{row.baseline}</p>
                <p class="muted">{row.advice}</p>
                {has_pairs.then(|| view! { <PairsButton is_open /> })}
            </td>
        </tr>
        {pairs}
    }
    .into_any()
}

#[component]
fn PairsButton(is_open: RwSignal<bool>) -> impl IntoView {
    view! {
        <button
            type="button"
            class="open"
            aria-expanded=move || is_open.get().to_string()
            on:click=move |_| is_open.update(|is_open| *is_open = !*is_open)
        >
            {move || if is_open.get() { "Hide pairs" } else { "Show pairs" }}
        </button>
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
