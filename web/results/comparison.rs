//! Two commits or branches: each change with its interval.

use leptos::prelude::*;

use crate::dashboard::chart::Axis;
use crate::dashboard::link::Link;
use crate::dashboard::results::{chosen_commits, compare_commits, revisions, series_id};
use crate::render::{self, interval, percent};
use crate::store::Dataset;
use crate::verdict::Judged;
use crate::web::parts::{
    announced, button, cell, csv_button, empty, group, head_cell, heading, nothing, scrolling,
    select, text,
};
use crate::web::state::Shared;

pub fn view(state: Shared, all: &Dataset, filter: &Link, rows: RwSignal<usize>) -> AnyView {
    let commits = chosen_commits(all, filter).unwrap_or_default();
    let choice = |key, label, commit: &str| {
        select(
            state,
            key,
            label,
            Some(filter.get(key))
                .filter(|name| !name.is_empty())
                .unwrap_or(commit),
            revisions(all),
        )
    };
    let choices = group(
        "fields",
        vec![
            choice("base", "Base", &commits[0]),
            choice("tip", "Head", &commits[1]),
        ],
    );
    let Some(comparison) = compare_commits(all, &state.catalog.get(), filter) else {
        return group(
            "stack",
            vec![
                choices,
                empty(
                    "Nothing to compare",
                    "It takes results of two commits.",
                    Vec::new(),
                ),
            ],
        );
    };
    let (limit, total) = (rows.get(), comparison.series.len());
    let ends = comparison.series.iter().flat_map(|series| {
        series
            .interval
            .into_iter()
            .flatten()
            .chain([series.tolerance])
    });
    let reach = ends
        .fold(0.0, |reach: f64, end| reach.max(end.abs()))
        .min(1.0);
    let axis = Axis::new([-reach, reach].into_iter(), 0.0, [4.0, 156.0]);
    let row = |series: &Judged| {
        let (key, id) = (&series.key, series_id(&series.key));
        let name = button("open", format!("{} {}", key.model, key.config), move || {
            state.set("series", &id)
        });
        let label = series.verdict.label();
        let verdict = view! { <span class=format!("verdict {label}")>{label}</span> }.into_any();
        let columns = [
            vec![verdict],
            vec![
                name,
                text("muted", format!("{}, {}", key.place(), key.metric)),
            ],
            vec![percent(series.change).into_any()],
            vec![bar(series, axis), text("muted", interval(series.interval))],
            vec![text("", &series.baseline), text("muted", series.advice())],
        ];
        columns.map(|content| cell(None, content)).into()
    };
    let head = [
        "verdict",
        "series",
        "change",
        "95% interval, over the tolerance band",
        "baseline",
    ]
    .map(|name| head_cell(name.into()));
    let table = scrolling(
        "list",
        "Changes".into(),
        head.into(),
        comparison.series.iter().take(limit).map(row).collect(),
    );
    let more = if total > limit {
        button("", "Show more", move || rows.set(limit * 4))
    } else {
        nothing()
    };
    let title = announced(heading(render::headline(&comparison)));
    let export = csv_button(
        state,
        "comparison",
        Box::new(move || render::comparison_csv(&comparison)),
    );
    group(
        "stack",
        vec![choices, group("bar", vec![title, export]), table, more],
    )
}

/// The text beside it says the same, so a screen reader passes over it.
fn bar(series: &Judged, axis: Axis) -> AnyView {
    let Some(([low, high], change)) = series.interval.zip(series.change) else {
        return nothing();
    };
    let band = format!(
        "M{} 0H{}V16H{0}Z",
        axis.at(-series.tolerance),
        axis.at(series.tolerance)
    );
    let range = format!(
        "M{} 8H{}M{} 3V13",
        axis.at(low),
        axis.at(high),
        axis.at(change)
    );
    let paths = [
        ("band", band),
        ("rule", format!("M{} 0V16", axis.at(0.0))),
        ("level", range),
    ]
    .map(|(class, d)| super::series::path(class, d));
    view! { <svg class="interval" viewBox="0 0 160 16" aria-hidden="true">{Vec::from(paths)}</svg> }
        .into_any()
}
