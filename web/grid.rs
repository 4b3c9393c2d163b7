//! Draws a grid of model × config × device.

use leptos::prelude::*;

use super::parts::{
    Views, button, cell, checkbox, group, head_cell, link, nothing, scrolling, text,
};
use super::state::Shared;
use crate::dashboard::grid::{Grid, Square};

/// The ids of the series that are ticked.
pub type Picked = RwSignal<Vec<String>>;

/// `rows` is how many are drawn; a button raises it.
pub fn grid(
    state: Shared,
    title: &str,
    grid: Grid,
    rows: RwSignal<usize>,
    picked: Option<Picked>,
) -> AnyView {
    let (limit, total) = (rows.get(), grid.rows.len());
    let shown: Vec<_> = grid.rows.into_iter().take(limit).collect();
    let is_used = |column: &usize| {
        shown
            .iter()
            .any(|(_, squares)| squares.iter().any(|square| square.0 == *column))
    };
    let columns: Vec<usize> = (0..grid.devices.len()).filter(is_used).collect();
    let row = |([model, config, note], mut squares): ([String; 3], Vec<(usize, Square)>)| {
        let name = format!("{model} {config} {note}");
        let header = view! { <th scope="row"><span class="model">{model}</span>" "<span class="config">{config}</span><span class="args">{note}</span></th> };
        let column = |&column: &usize| {
            let device = &grid.devices[column];
            let own: Views = squares
                .extract_if(.., |own| own.0 == column)
                .map(|own| square(state, own.1, picked, [&name, device]))
                .collect();
            cell((!own.is_empty()).then(|| device.clone()), own)
        };
        [header.into_any()]
            .into_iter()
            .chain(columns.iter().map(column))
            .collect()
    };
    let devices = columns
        .iter()
        .map(|&column| head_cell(grid.devices[column].replace('+', " +")));
    let head = [head_cell("Model and config".into())]
        .into_iter()
        .chain(devices)
        .collect();
    let more = if total > limit {
        button(
            "",
            format!("Show more ({} rows left)", total - limit),
            move || rows.set(limit * 4),
        )
    } else {
        nothing()
    };
    group(
        "stack",
        vec![
            scrolling(
                "grid",
                title.into(),
                head,
                shown.into_iter().map(row).collect(),
            ),
            more,
        ],
    )
}

fn square(
    state: Shared,
    square: Square,
    picked: Option<Picked>,
    [row, device]: [&str; 2],
) -> AnyView {
    let Square {
        tone,
        label,
        detail,
        hint,
        link: target,
        series,
    } = square;
    let (class, mark) = tone.class_and_mark();
    let mut parts = Vec::new();
    match series.zip(picked) {
        None => parts.push(text("label", label)),
        Some(((id, points), picked)) => {
            let (own, toggled) = (id.clone(), id.clone());
            let is_picked = Signal::derive(move || picked.with(|all| all.contains(&own)));
            let toggle = move |on| {
                picked.update(|all| {
                    if on {
                        all.push(toggled.clone())
                    } else {
                        all.retain(|other| *other != toggled)
                    }
                })
            };
            parts.push(checkbox(
                "pick",
                format!("Select {row} on {device}"),
                is_picked,
                Box::new(toggle),
            ));
            parts.push(button("open", label, move || state.set("series", &id)));
            parts.push(
                view! { <svg class="spark" viewBox="0 0 100 24" aria-hidden="true"><polyline points=points /></svg> }
                    .into_any(),
            );
        }
    }
    parts.extend((!detail.is_empty()).then(|| text("detail", detail)));
    parts.extend(target.map(|(label, url)| link(label.into(), url)));
    view! { <div class=format!("square {class}") data-mark=mark title=hint>{parts}</div> }
        .into_any()
}
