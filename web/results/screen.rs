//! The layout of the results view, and its tabs.

use std::sync::Arc;

use leptos::prelude::*;
use web_sys::DragEvent;

use super::comparison::CommitComparison;
use super::filters::Filters;
use super::loader::ResultsLoader;
use super::overview::Overview;
use super::rankings::{Fastest, Noise};
use super::series::SeriesPage;
use super::sources::Sources;
use crate::dashboard::key;
use crate::dashboard::navigation::ResultsTab;
use crate::dashboard::results::analysis::Analysis;
use crate::dashboard::results::filter::{Period, SeriesFilter};
use crate::store::Dataset;
use crate::web::components::{PickedSeries, RowLimit, Toggle};
use crate::web::state::use_shared;

/// About two screens of rows. The most urgent come first, so they are seldom too few.
const FIRST_ROWS: usize = 30;

/// Files can be dropped anywhere on it.
#[component]
pub fn ResultsScreen(loader: ResultsLoader) -> impl IntoView {
    let results = use_shared().results;

    // Without these two calls, the browser would leave the page and open the file.
    let allow_drop = |event: DragEvent| event.prevent_default();
    let on_drop = move |event: DragEvent| {
        event.prevent_default();
        loader.add_files(&event);
    };

    view! {
        <div class="stack" on:dragover=allow_drop on:drop=on_drop>
            <Sources loader />
            {move || results.get().map(|all| view! { <ResultsCard all /> })}
        </div>
    }
    .into_any()
}

#[component]
fn ResultsCard(all: Arc<Dataset>) -> impl IntoView {
    view! {
        <div class="card stack">
            <Tabs />
            <Filters all=all.clone() />
            <TabContent all />
        </div>
    }
    .into_any()
}

#[component]
fn Tabs() -> impl IntoView {
    let state = use_shared();
    let current = state.value(key::TAB);

    let tabs = ResultsTab::ALL.map(|tab| {
        let is_pressed = Signal::derive(move || current.get() == tab.name());
        let on_press = move || {
            state.set(key::SERIES, "");
            state.set(key::TAB, tab.name());
        };
        view! { <Toggle class="tab" label=tab.label() is_pressed on_press /> }
    });

    view! { <div class="tabs">{tabs}</div> }.into_any()
}

/// The open series, or else the open tab.
#[component]
fn TabContent(all: Arc<Dataset>) -> impl IntoView {
    let state = use_shared();
    let series = state.value(key::SERIES);
    let tab = state.derive(|link| ResultsTab::named(link.get(key::TAB)));

    // These outlive a tab, so that coming back to it costs nothing and loses nothing.
    let analysis = analyse(all.clone());
    let filter = state.derive(SeriesFilter::of);
    let limit = RowLimit::new(FIRST_ROWS);
    let picked = PickedSeries::default();

    move || {
        let id = series.get();
        if !id.is_empty() {
            return view! { <SeriesPage analysis=analysis.get() id /> }.into_any();
        }

        match tab.get() {
            ResultsTab::Overview => view! { <Overview analysis filter limit picked /> }.into_any(),
            ResultsTab::Fastest => view! { <Fastest analysis filter limit /> }.into_any(),
            ResultsTab::Noise => view! { <Noise analysis limit /> }.into_any(),
            ResultsTab::Compare => {
                view! { <CommitComparison all=all.clone() filter limit /> }.into_any()
            }
        }
    }
}

fn analyse(all: Arc<Dataset>) -> Memo<Arc<Analysis>> {
    let state = use_shared();
    let period = state.derive(Period::of);

    // Comparing two analyses would be slow, so each new one counts as changed.
    Memo::new_with_compare(
        move |_| Arc::new(Analysis::new(&all, &state.catalog.get(), &period.get())),
        |_, _| true,
    )
}
