//! One series: each run as a point, with its noise band, change points and failures.

use std::sync::Arc;

use leptos::prelude::*;
use web_sys::KeyboardEvent;

use crate::catalog::Args;
use crate::dashboard::chart::Axis;
use crate::dashboard::results::{Analysis, links, series_id};
use crate::github::site_of;
use crate::render::{Table, amount, percent, share};
use crate::store::{Point, RunInfo};
use crate::text::{self, count, short};
use crate::time::date;
use crate::verdict::Trend;
use crate::web::parts::{
    Views, announced, button, csv_button, empty, group, heading, link, live, table, text,
};
use crate::web::state::Shared;

/// The plot's left and right, and its bottom and top, in a view box of 720 by 300.
const X: [f64; 2] = [64.0, 706.0];
const Y: [f64; 2] = [250.0, 34.0];

pub fn view(state: Shared, analysis: Arc<Analysis>, id: &str) -> AnyView {
    let back = button("", "← All series", move || state.set("series", ""));
    let Some(index) = analysis
        .dataset
        .series
        .iter()
        .position(|series| series_id(&series.key) == id)
    else {
        return empty(
            "These results have no such series",
            "It may lie outside the dates or the branch.",
            vec![back],
        );
    };
    let (series, trend) = (
        &analysis.dataset.series[index],
        &analysis.history.series[index],
    );
    let (key, chosen) = (series.key.clone(), RwSignal::new(series.points.len() - 1));
    let title = heading(format!(
        "{} with {} on {}",
        key.model,
        key.config,
        key.place()
    ));
    let way = trend.better.name();
    let noise = trend.noise.map(|_| {
        format!(
            " Noise {}; five runs a side could show {}.",
            share(trend.noise),
            share(trend.smallest_change)
        )
    });
    let facts = text(
        "muted",
        format!(
            "{}, {way} is better. {}.{}",
            key.metric,
            count(trend.runs, "run"),
            noise.unwrap_or_default()
        ),
    );
    let (for_csv, for_readout, for_args) = (analysis.clone(), analysis.clone(), analysis.clone());
    let actions = vec![
        back,
        button("", "Run this again", move || {
            super::run_again(state, &[&key])
        }),
        csv_button(state, "series", Box::new(move || runs(&for_csv, index))),
    ];
    let readout = announced(live(move || {
        readout(state, &for_readout, index, chosen.get())
    }));
    let legend = "Dots are runs, the band is their noise, a dashed line is a change, and ✕ a failure. Arrow keys move through the runs.";
    let plot = group(
        "stack tight",
        vec![
            chart(state, &analysis, index, chosen),
            readout,
            text("muted", legend),
        ],
    );
    let mut side = vec![live(move || args(state, &for_args, index, chosen.get()))];
    side.extend((!trend.changes.is_empty()).then(|| table(&changes(trend))));
    group(
        "stack",
        vec![
            group("bar", vec![title, group("row", actions)]),
            facts,
            group("beside", vec![plot, group("stack", side)]),
        ],
    )
}

pub fn path(class: &'static str, d: String) -> AnyView {
    view! { <path class=class d=d /> }.into_any()
}

fn label(class: &'static str, [x, y]: [f64; 2], text: String) -> AnyView {
    view! { <text class=class x=x y=y>{text}</text> }.into_any()
}

fn mark(class: &'static str, d: String, tooltip: String, choose: Box<dyn Fn()>) -> AnyView {
    let title = leptos::svg::title().child(tooltip);
    view! { <path class=class d=d on:pointerenter=move |_| choose()>{title}</path> }.into_any()
}

fn when(run: &RunInfo) -> String {
    format!(
        "{} {}",
        run.time.map(date).unwrap_or_default(),
        short(&run.commit)
    )
    .trim()
    .into()
}

fn chart(state: Shared, analysis: &Analysis, index: usize, chosen: RwSignal<usize>) -> AnyView {
    let (dataset, trend) = (&analysis.dataset, &analysis.history.series[index]);
    let (series, catalog) = (&dataset.series[index], state.catalog.get_untracked());
    let is_own = |failure: &&_| {
        dataset
            .struck_by(failure, &catalog)
            .iter()
            .any(|struck| struck.key == series.key)
    };
    let failures: Vec<_> = dataset.failures.iter().filter(is_own).collect();
    let (points, bands) = (
        &series.points,
        trend.levels.iter().flat_map(|level| level.band),
    );
    let (first, last) = (
        failures
            .iter()
            .map(|failure| failure.run)
            .fold(points[0].run, usize::min),
        dataset.runs.len() - 1,
    );
    let x = Axis::new([first as f64 - 0.5, last as f64 + 0.5].into_iter(), 0.0, X);
    let y = Axis::new(points.iter().map(|point| point.value).chain(bands), 0.1, Y);
    let place = |point: &Point| [x.at(point.run as f64), y.at(point.value)];
    let mut parts: Views = vec![label(
        "start",
        [4.0, 16.0],
        if trend.unit.is_empty() {
            series.key.metric.clone()
        } else {
            trend.unit.clone()
        },
    )];
    for (at, value) in y.ticks() {
        parts.extend([
            path("rule", format!("M{} {at}H{}", X[0], X[1])),
            label("end", [X[0] - 8.0, at + 4.0], value),
        ]);
    }
    for (class, run) in [
        ("start", first),
        ("middle", (first + last) / 2),
        ("end", last),
    ] {
        let info = &dataset.runs[run];
        parts.push(label(
            class,
            [x.at(run as f64), 290.0],
            info.time.map_or_else(|| short(&info.commit).into(), date),
        ));
    }
    for level in &trend.levels {
        let [left, right] = [(level.points.start, -0.5), (level.points.end - 1, 0.5)]
            .map(|(point, pad)| x.at(points[point].run as f64 + pad));
        parts.push(path(
            "band",
            format!(
                "M{left} {}H{right}V{}H{left}Z",
                y.at(level.band[0]),
                y.at(level.band[1])
            ),
        ));
        parts.push(path(
            "level",
            format!("M{left} {}H{right}", y.at(level.value)),
        ));
    }
    for change in &trend.changes {
        let at = x.at(points[change.point].run as f64 - 0.5);
        parts.extend([
            path("change", format!("M{at} {}V{}", Y[1] - 10.0, Y[0])),
            label("middle strong", [at, Y[1] - 16.0], percent(change.change)),
        ]);
    }
    for failure in failures {
        let tooltip = format!("{}: {}", when(&dataset.runs[failure.run]), failure.cause);
        parts.push(mark(
            "failure",
            format!(
                "M{} {}m-4 0l8 8m0 -8l-8 8",
                x.at(failure.run as f64),
                Y[0] + 8.0
            ),
            tooltip,
            Box::new(|| {}),
        ));
    }
    for (position, point) in points.iter().enumerate() {
        let ([x, y], tooltip) = (
            place(point),
            format!(
                "{}: {} {}",
                when(&dataset.runs[point.run]),
                amount(point.value),
                trend.unit
            ),
        );
        parts.push(mark(
            "dot",
            format!("M{x} {y}h0"),
            tooltip,
            Box::new(move || chosen.set(position)),
        ));
    }
    let places: Vec<_> = points.iter().map(place).collect();
    let end = places.len() - 1;
    parts.push(live(move || {
        let [x, y] = places[chosen.get().min(end)];
        path(
            "ring",
            format!("M{x} {y}m-7 0a7 7 0 1 0 14 0a7 7 0 1 0 -14 0"),
        )
    }));
    let on_key = move |event: KeyboardEvent| {
        let at = chosen.get_untracked();
        chosen.set(match event.key().as_str() {
            "ArrowLeft" => at.saturating_sub(1),
            "ArrowRight" => (at + 1).min(end),
            "Home" => 0,
            "End" => end,
            _ => return,
        });
        event.prevent_default();
    };
    let name = format!(
        "Chart of {} over {}, with {}",
        series.key.metric,
        count(points.len(), "run"),
        count(trend.changes.len(), "change")
    );
    view! { <svg class="chart" viewBox="0 0 720 300" role="img" aria-label=name tabindex="0" on:keydown=on_key>{parts}</svg> }.into_any()
}

fn readout(state: Shared, analysis: &Analysis, index: usize, position: usize) -> AnyView {
    let Some(point) = analysis.dataset.series[index].points.get(position) else {
        return text("", "");
    };
    let run = &analysis.dataset.runs[point.run];
    let value = text(
        "strong",
        format!(
            "{}: {} {}",
            when(run),
            amount(point.value),
            analysis.history.series[index].unit
        ),
    );
    let targets = ["commit", "run"].into_iter().zip(links(
        &site_of(&state.api_url()),
        run,
        &state.peek("repo"),
    ));
    group(
        "row",
        [value]
            .into_iter()
            .chain(targets.filter_map(|(name, url)| Some(link(name.into(), url?))))
            .collect(),
    )
}

/// As the chosen run recorded them, or else as the catalog has them today.
fn args(state: Shared, analysis: &Analysis, index: usize, position: usize) -> AnyView {
    let series = &analysis.dataset.series[index];
    let recorded = series
        .points
        .get(position)
        .and_then(|point| serde_json::from_str::<Args>(&point.detail.args).ok());
    let (title, args) = match (recorded, state.catalog.get().config(&series.key.config)) {
        (Some(args), _) => ("How it was exported", args),
        (None, Some(config)) if !config.args.is_empty() => {
            ("The config's args in today's catalog", config.args.clone())
        }
        _ => {
            return text(
                "muted",
                "Neither the results nor the catalog give this config's args.",
            );
        }
    };
    table(&Table::new(
        title,
        ["arg", "value"],
        args.iter()
            .map(|(key, value)| [key.clone(), text::plain(value)]),
    ))
}

fn changes(trend: &Trend) -> Table {
    let rows = trend.changes.iter().rev().map(|change| {
        let commits = format!(
            "{}..{}",
            short(&change.previous_commit),
            short(&change.commit)
        );
        [
            format!("{} {}", change.verdict.label(), percent(change.change)),
            commits,
            change.coincides.join("; "),
        ]
    });
    Table::new("Changes", ["change", "commits", "just then"], rows)
}

fn runs(analysis: &Analysis, index: usize) -> Table {
    let row = |point: &Point| {
        let run = &analysis.dataset.runs[point.run];
        [
            run.time.map(date).unwrap_or_default(),
            run.commit.clone(),
            run.id.map(|id| id.to_string()).unwrap_or_default(),
            point.value.to_string(),
            point.detail.args.clone(),
        ]
    };
    Table::new(
        "",
        ["date", "commit", "run", "value", "args"],
        analysis.dataset.series[index].points.iter().map(row),
    )
}
