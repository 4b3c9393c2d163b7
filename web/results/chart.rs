//! Draws the chart of a series. The pointer and the arrow keys choose one of its runs.

use leptos::prelude::*;
use leptos::svg;
use web_sys::KeyboardEvent;

use crate::dashboard::results::chart::{Chart, Figure, Marker};
use crate::dashboard::results::series::OpenSeries;
use crate::web::state::use_shared;

/// `chosen` is an index into the series' points.
#[component]
pub fn SeriesChart(series: OpenSeries, chosen: RwSignal<usize>) -> impl IntoView {
    let chart = Chart::of(&series, &use_shared().catalog.get_untracked());

    let backdrop = chart.backdrop.into_iter();
    let backdrop = backdrop.map(|figure| view! { <BackdropFigure figure /> });
    let failures = chart.failures.into_iter();
    let failures = failures.map(|marker| view! { <MarkerPath class="failure" marker /> });
    let dots = chart.dots.into_iter().enumerate().map(|(position, marker)| {
        view! { <MarkerPath class="dot" marker on:pointerenter=move |_| chosen.set(position) /> }
    });
    let ring = move || chart.rings.get(chosen.get()).cloned();

    let on_key = move |event: KeyboardEvent| {
        if let Some(position) = series.position_after(&event.key(), chosen.get_untracked()) {
            chosen.set(position);
            event.prevent_default();
        }
    };

    view! {
        <svg
            class="chart"
            viewBox="0 0 720 300"
            role="img"
            aria-label=chart.description
            tabindex="0"
            on:keydown=on_key
        >
            {backdrop.collect_view()}
            {failures.collect_view()}
            {dots.collect_view()}
            <path class="ring" d=ring />
        </svg>
    }
    .into_any()
}

#[component]
fn BackdropFigure(figure: Figure) -> impl IntoView {
    match figure {
        Figure::Path { class, path } => view! { <path class=class d=path /> }.into_any(),
        Figure::Label { class, x, y, text } => {
            view! { <text class=class x=x y=y>{text}</text> }.into_any()
        }
    }
}

#[component]
fn MarkerPath(class: &'static str, marker: Marker) -> impl IntoView {
    // `view!` would make HTML's `<title>` here, and only SVG's is a tooltip.
    let tooltip = svg::title().child(marker.tooltip);

    view! { <path class=class d=marker.path>{tooltip}</path> }
}
