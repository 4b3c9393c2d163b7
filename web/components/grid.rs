//! Draws a grid of model × config × device.
//!
//! Rows and squares take plain values, and have no reactive children. Leptos then updates their
//! elements in place, which is what keeps the redraw of a full matrix cheap. A keyed `<For>` would
//! make new elements for each row whose model has changed.

use std::iter::once;

use leptos::prelude::*;

use super::buttons::ExternalLink;
use super::fields::Checkbox;
use super::tables::{RowLimit, ScrollingTable, ShowMore};
use crate::dashboard::grid::{Grid, GridRow, GridWindow, RowHead, SeriesPreview, Square};
use crate::dashboard::grid::{Hyperlink, device_heading};
use crate::dashboard::key;
use crate::web::state::use_shared;

/// The ids of the series that are ticked.
pub type PickedSeries = RwSignal<Vec<String>>;

#[component]
pub fn SquareGrid(
    title: &'static str,
    grid: Memo<Grid>,
    limit: RowLimit,
    /// With it, a series' square can be ticked and opened.
    #[prop(optional)]
    picked: Option<PickedSeries>,
) -> impl IntoView {
    let table = move || {
        let window = grid.read().window(limit.get());
        view! { <GridTable title window picked /> }
    };

    let total = Signal::derive(move || grid.read().row_count());
    let label = Signal::derive(move || {
        let left = total.get().saturating_sub(limit.get());
        format!("Show more ({left} rows left)")
    });

    view! {
        <div class="stack">
            {table}
            <ShowMore limit total label />
        </div>
    }
    .into_any()
}

#[component]
fn GridTable(
    title: &'static str,
    window: GridWindow,
    picked: Option<PickedSeries>,
) -> impl IntoView {
    let GridWindow { devices, rows } = window;

    let headings = devices.iter().map(|device| device_heading(device));
    let head = once("Model and config".into()).chain(headings).collect();
    let rows = rows
        .into_iter()
        .map(|row| view! { <SquareRow row devices=devices.clone() picked /> })
        .collect_view();

    view! { <ScrollingTable class="grid" title head>{rows}</ScrollingTable> }
}

#[component]
fn SquareRow(row: GridRow, devices: Vec<String>, picked: Option<PickedSeries>) -> impl IntoView {
    let GridRow { head, squares } = row;

    let cells = devices
        .into_iter()
        .zip(squares)
        .map(|(device, squares)| view! { <DeviceCell row=head.clone() device squares picked /> })
        .collect_view();

    view! {
        <tr>
            <th scope="row">
                <span class="model">{head.model}</span>
                " "
                <span class="config">{head.config}</span>
                <span class="args">{head.caption}</span>
            </th>
            {cells}
        </tr>
    }
    .into_any()
}

/// On a phone the table has no head, so the CSS shows `data-device` in each cell that has squares.
#[component]
fn DeviceCell(
    row: RowHead,
    device: String,
    squares: Vec<Square>,
    picked: Option<PickedSeries>,
) -> impl IntoView {
    let shown_device = (!squares.is_empty()).then(|| device.clone());
    let squares = squares
        .into_iter()
        .map(|square| view! { <SquareBox square name=row.name_on(&device) picked /> })
        .collect_view();

    view! { <td data-device=shown_device>{squares}</td> }.into_any()
}

#[component]
fn SquareBox(square: Square, name: String, picked: Option<PickedSeries>) -> impl IntoView {
    let class = format!("square {}", square.tone.class());
    let label = square.label;

    let headline = match square.series.zip(picked) {
        Some((series, picked)) => view! { <SeriesControls series label name picked /> }.into_any(),
        None => view! { <p class="label">{label}</p> }.into_any(),
    };
    let detail = square.detail;
    let detail = (!detail.is_empty()).then(|| view! { <p class="detail">{detail}</p> });
    let link = square
        .link
        .map(|Hyperlink { label, url }| view! { <ExternalLink label url /> });

    view! {
        <div class=class data-mark=square.tone.mark() title=square.hint>
            {headline}
            {detail}
            {link}
        </div>
    }
    .into_any()
}

#[component]
fn SeriesControls(
    series: SeriesPreview,
    label: String,
    name: String,
    picked: PickedSeries,
) -> impl IntoView {
    let state = use_shared();
    let id = StoredValue::new(series.id);

    let is_checked = Signal::derive(move || picked.read().contains(&id.read_value()));
    let on_change = Callback::new(move |is_ticked| {
        let id = id.get_value();
        if is_ticked {
            picked.write().push(id);
        } else {
            picked.write().retain(|other| *other != id);
        }
    });
    let open = move |_| state.set(key::SERIES, &id.get_value());

    view! {
        <Checkbox class="pick" label=format!("Select {name}") is_checked on_change />
        <button type="button" class="open" on:click=open>{label}</button>
        <svg class="spark" viewBox="0 0 100 24" aria-hidden="true">
            <polyline points=series.sparkline />
        </svg>
    }
    .into_any()
}
