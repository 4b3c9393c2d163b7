//! The results view: an overview, one series, two commits, the fastest configs, and noise by device.

mod comparison;
mod series;
mod sources;

use std::sync::Arc;

use leptos::prelude::*;
use serde_json::Value;

use super::exports::to_js;
use super::grid::{Picked, grid};
use super::parts::{
    Views, announced, button, csv_button, empty, field, group, heading, live, nothing, select,
    switch, table, text,
};
use super::state::Shared;
use crate::dashboard::link::Link;
use crate::dashboard::results::{Analysis, facets, series_id};
use crate::order::{Order, unique};
use crate::plan::Request;
use crate::render::{self, Table};
use crate::store::{Dataset, SeriesKey};
pub use sources::Sources;

const TABS: [(&str, &str); 4] = [
    ("", "Overview"),
    ("compare", "Compare commits"),
    ("fastest", "Fastest"),
    ("noise", "Noise"),
];
const FACETS: [(&str, &str); 4] = [
    ("model", "Model"),
    ("config", "Config"),
    ("device", "Device"),
    ("metric", "Metric"),
];
/// Rows or tables that are drawn before more are asked for.
const FIRST: usize = 30;

pub fn view(state: Shared, sources: Sources) -> AnyView {
    let body = move || match state.results.get() {
        None => nothing(),
        Some(results) => untrack(|| dashboard(state, results)),
    };
    sources.drop_zone(vec![sources.panel(), live(body)])
}

fn dashboard(state: Shared, all: Arc<Dataset>) -> AnyView {
    let [branch, from, to, tab, series] =
        ["on", "from", "to", "tab", "series"].map(|key| state.value(key));
    let (analysed, filtered) = (all.clone(), all.clone());
    let analysis = Memo::new_with_compare(
        move |_| {
            Arc::new(Analysis::new(
                &analysed,
                &state.catalog.get(),
                [&branch.get(), &from.get(), &to.get()],
            ))
        },
        |_, _| true,
    );
    let filter = Memo::new(move |_| {
        let mut filter = Link::default();
        state.link.with(|link| {
            ["model", "config", "device", "metric", "base", "tip"]
                .iter()
                .for_each(|key| filter.set(key, link.get(key)))
        });
        filter
    });
    let (rows, picked) = (RwSignal::new(FIRST), Picked::default());
    let tabs = move || {
        let open = move |name| move || (state.set("series", ""), state.set("tab", name)).1;
        group(
            "tabs",
            TABS.map(|(name, label)| {
                switch(
                    "tab",
                    label.into(),
                    Some(tab.get() == name),
                    Box::new(open(name)),
                )
            })
            .into(),
        )
    };
    let content = move || match (series.get().as_str(), tab.get().as_str()) {
        ("", "compare") => comparison::view(state, &all, &filter.get(), rows),
        ("", "fastest") => tables(
            state,
            "fastest",
            "Which is fastest",
            analysis.get().fastest(&filter.get()),
            rows,
        ),
        ("", "noise") => {
            let mut ranked = render::history(&analysis.get().history).tables;
            tables(
                state,
                "noise",
                "Noise from run to run",
                vec![ranked.remove(2)],
                rows,
            )
        }
        ("", _) => overview(state, analysis.get(), filter.get(), rows, picked),
        (id, _) => series::view(state, analysis.get(), id),
    };
    let dates = [
        field(state, "from", "From", "date", ""),
        field(state, "to", "To", "date", ""),
    ];
    let filters = [live(move || {
        group(
            "contents",
            filters(state, &filtered, &filter.get(), &branch.get()),
        )
    })]
    .into_iter()
    .chain(dates);
    group(
        "card stack",
        vec![
            live(tabs),
            group("fields filters", filters.collect()),
            live(content),
        ],
    )
}

fn filters(state: Shared, all: &Dataset, filter: &Link, branch: &str) -> Views {
    let options = |first: &str, names: Vec<&str>| {
        [(String::new(), first.into())]
            .into_iter()
            .chain(names.iter().map(|&name| (name.into(), name.into())))
            .collect()
    };
    let facet = |(index, (key, label)): (usize, (&'static str, &'static str))| {
        let mut names = unique(
            all.series
                .iter()
                .map(|series| facets(&series.key)[index].1.clone())
                .filter(|name| !name.is_empty()),
        );
        names.order_by(Ord::cmp);
        select(
            state,
            key,
            label,
            filter.get(key),
            options("All", names.iter().map(String::as_str).collect()),
        )
    };
    let branches = all.branches();
    let branch = (branches.len() > 1).then(|| {
        select(
            state,
            "on",
            "Branch",
            branch,
            options(branches[0], branches[1..].into()),
        )
    });
    FACETS
        .into_iter()
        .enumerate()
        .map(facet)
        .chain(branch)
        .collect()
}

fn overview(
    state: Shared,
    analysis: Arc<Analysis>,
    filter: Link,
    rows: RwSignal<usize>,
    picked: Picked,
) -> AnyView {
    let cells = analysis.grid(&filter);
    if cells.rows.is_empty() {
        return empty(
            "No series fits these filters",
            "Widen the dates, or set a filter back to All.",
            Vec::new(),
        );
    }
    let title = announced(heading(analysis.headline(&filter)));
    let notes = analysis.history.notes.iter().map(|note| text("note", note));
    let (own, own_filter) = (analysis.clone(), filter.clone());
    let again = move || {
        let (analysis, filter, ids) = (own.clone(), own_filter.clone(), picked.get());
        let label = if ids.is_empty() {
            "Run these again".into()
        } else {
            format!("Run the {} selected again", ids.len())
        };
        button("", label, move || {
            let shown = analysis
                .shown(&filter)
                .into_iter()
                .map(|index| &analysis.dataset.series[index].key);
            run_again(
                state,
                &shown
                    .filter(|key| ids.is_empty() || ids.contains(&series_id(key)))
                    .collect::<Vec<_>>(),
            );
        })
    };
    let (exported, table) = (
        analysis.clone(),
        grid(state, "Results", cells, rows, Some(picked)),
    );
    let actions = group(
        "row",
        vec![
            live(again),
            csv_button(
                state,
                "overview",
                Box::new(move || exported.overview_table(&filter)),
            ),
        ],
    );
    group(
        "stack",
        [group("bar", vec![title, actions])]
            .into_iter()
            .chain(notes)
            .chain([table])
            .collect(),
    )
}

fn tables(
    state: Shared,
    name: &'static str,
    title: &str,
    all: Vec<Table>,
    rows: RwSignal<usize>,
) -> AnyView {
    if all.iter().all(|own| own.rows.is_empty()) {
        return empty(
            "Nothing to rank",
            "It takes at least three runs of a series that fits the filters.",
            Vec::new(),
        );
    }
    let (limit, total) = (rows.get(), all.len());
    let mut parts: Views = all.iter().take(limit).map(table).collect();
    parts.extend((total > limit).then(|| button("", "Show more", move || rows.set(limit * 4))));
    let joined = move || {
        let rows = all.iter().flat_map(|own| {
            own.rows
                .iter()
                .map(|row| [std::slice::from_ref(&own.title), &row[..]].concat())
        });
        Table {
            head: [&["of"], &all[0].head[..]].concat(),
            rows: rows.collect(),
            ..Table::default()
        }
    };
    parts.insert(
        0,
        group(
            "bar",
            vec![
                heading(title.into()),
                csv_button(state, name, Box::new(joined)),
            ],
        ),
    );
    group("stack", parts)
}

/// The page opens the request. A widget leaves that to its host, through the event.
fn run_again(state: Shared, keys: &[&SeriesKey]) {
    let request =
        crate::github::request_for(&state.catalog.get_untracked(), keys, &Request::default());
    let attributes: crate::catalog::Args = request
        .pairs()
        .into_iter()
        .map(|(key, value)| (key.into(), Value::from(value)))
        .collect();
    state.host().emit("bench-request", to_js(&attributes));
    if state.host().is_page() {
        state.link.update(|link| {
            link.set_request(&request);
            link.set("view", "request");
        });
    }
}
