//! Draws the chart of a series.

use leptos::prelude::*;
use leptos::svg;
use web_sys::KeyboardEvent;

use crate::dashboard::results::chart::{Chart, Label, Shape};
use crate::dashboard::results::series::OpenSeries;

/// The pointer and the arrow keys choose one of its runs. `chosen` is an index into the points.
#[component]
pub fn SeriesChart(series: OpenSeries, chosen: RwSignal<usize>) -> impl IntoView {
    let chart = Chart::of(&series);
    let first = series.shown.start;

    let dots = series
        .shown
        .clone()
        .zip(chart.dots.clone())
        .map(|(position, path)| {
            view! { <path class="dot" d=path on:pointerenter=move |_| chosen.set(position) /> }
        });
    let dots = dots.collect_view();
    let paths = chart.dots.clone();
    let ring = move || paths.get(chosen.get() - first).cloned();

    let on_key = move |event: KeyboardEvent| {
        if let Some(position) = series.position_after(&event.key(), chosen.get_untracked()) {
            chosen.set(position);
            event.prevent_default();
        }
    };

    view! {
        <div class="chart" role="img" aria-label=chart.description tabindex="0" on:keydown=on_key>
            <Plot backdrop=chart.backdrop labels=chart.labels>
                <path class="ring" d=ring />
                {dots}
            </Plot>
        </div>
    }
    .into_any()
}

/// A smaller one, only to be looked at.
#[component]
pub fn StillChart(series: OpenSeries) -> impl IntoView {
    let Chart {
        description,
        backdrop,
        labels,
        dots,
    } = Chart::of(&series);

    view! {
        <div class="chart small" role="img" aria-label=description>
            <Plot backdrop labels>
                <path class="dot" d=dots.concat() />
            </Plot>
        </div>
    }
    .into_any()
}

/// The children are drawn over the backdrop, and stretch with it.
#[component]
fn Plot(backdrop: Vec<Shape>, labels: Vec<Label>, children: Children) -> impl IntoView {
    let shape = |Shape { class, path }| view! { <path class=class d=path /> };
    let label = |label: Label| {
        // `view!` would make HTML's `<title>` here, and only SVG's is a tooltip.
        let tooltip = (!label.tooltip.is_empty()).then(|| svg::title().child(label.tooltip));
        view! { <text class=label.class x=label.x y=label.y>{label.text} {tooltip}</text> }
    };

    view! {
        <svg>
            <svg viewBox="0 0 1000 1000" preserveAspectRatio="none">
                {backdrop.into_iter().map(shape).collect_view()}
                {children()}
            </svg>
            {labels.into_iter().map(label).collect_view()}
        </svg>
    }
    .into_any()
}
