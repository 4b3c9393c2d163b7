//! The card with the results: its tabs, its filters, and what the open tab shows.

use std::sync::Arc;

use leptos::prelude::*;

use super::bisections::Bisections;
use super::comparison::{AbRuns, CommitComparison};
use super::filters::Filters;
use super::overview::Overview;
use super::rankings::{Fastest, Noise};
use super::series::SeriesPage;
use crate::dashboard::key;
use crate::dashboard::results::ab_runs::ab_verdicts;
use crate::dashboard::results::analysis::Analysis;
use crate::dashboard::results::bisections;
use crate::dashboard::results::branches::branch_refusal;
use crate::dashboard::results::commits::Revisions;
use crate::dashboard::results::filter::Filter;
use crate::dashboard::results::repo_pages::RepoPages;
use crate::dashboard::results::result_set::ResultSet;
use crate::dashboard::results::tabs::ResultsTab;
use crate::dashboard::results::verdicts::Verdicts;
use crate::web::components::{ErrorAlert, PickedSeries, RowLimit, Toggle};
use crate::web::state::use_shared;

/// About two screens of rows. The most urgent come first, so they are seldom too few.
const FIRST_ROWS: usize = 30;

#[component]
pub fn ResultsCard(results: Arc<ResultSet>) -> impl IntoView {
    let state = use_shared();
    let offered = ResultsTab::offered(&results);
    let stored = StoredValue::new(results);
    let results = move || stored.get_value();

    let tab = state.derive(move |link| ResultsTab::open_in(link, &results()));
    let filter = state.derive(Filter::of);
    let pages = Memo::new(move |_| RepoPages::new(&state.access.get(), &results()));
    let [series, branch, ab_run] = [key::SERIES, key::ON, key::AB].map(|key| state.value(key));
    let revisions = state.derive(Revisions::of);

    // Each is worked out when a tab first needs it, and never depends on the filter.
    let analysis = costly(move || Arc::new(Analysis::new(results(), &branch.get())));
    let of_commits = costly(move || revisions.get().compare(&results()).map(Arc::new));
    let of_ab_run = costly(move || ab_verdicts(&results(), &ab_run.get()).map(Arc::new));

    let to_filter = |verdicts: Option<Arc<Verdicts>>| verdicts.map(|it| it.filterable());
    let filterable = Memo::new(move |_| match tab.get() {
        ResultsTab::AbRuns => to_filter(of_ab_run.get()).unwrap_or_default(),
        ResultsTab::Compare => to_filter(of_commits.get()).unwrap_or_default(),
        ResultsTab::Bisections => bisections::filterable(&results()),
        _ => analysis.get().filterable(),
    });
    let is_of_history = Memo::new(move |_| tab.get().is_of_history() || !series.read().is_empty());

    // These outlive a tab, so that coming back to it loses nothing.
    let limit = RowLimit::new(FIRST_ROWS);
    let picked = PickedSeries::default();

    let refusal = Memo::new(move |_| {
        branch_refusal(&results(), &branch.get()).filter(|_| is_of_history.get())
    });

    let content = move || match tab.get() {
        _ if refusal.read().is_some() => refusal
            .get()
            .map(|error| view! { <ErrorAlert error /> })
            .into_any(),
        _ if !series.read().is_empty() => {
            view! { <SeriesPage analysis id=series.get() filter pages /> }.into_any()
        }
        ResultsTab::Overview => {
            view! { <Overview analysis filter pages limit picked /> }.into_any()
        }
        ResultsTab::AbRuns => {
            view! { <AbRuns results=results() verdicts=of_ab_run filter /> }.into_any()
        }
        ResultsTab::Bisections => {
            view! { <Bisections results=results() filter pages /> }.into_any()
        }
        ResultsTab::Compare => {
            view! { <CommitComparison results=results() verdicts=of_commits filter /> }.into_any()
        }
        ResultsTab::Fastest => view! { <Fastest analysis filter limit /> }.into_any(),
        ResultsTab::Noise => view! { <Noise analysis filter limit /> }.into_any(),
    };

    view! {
        <div class="card stack">
            <Tabs offered open=tab />
            <Filters results=results() filterable is_of_history />
            <div data-view>{content}</div>
        </div>
    }
    .into_any()
}

/// Comparing two of these would be slow, so each new one counts as changed.
fn costly<T: Send + Sync + 'static>(work: impl Fn() -> T + Send + Sync + 'static) -> Memo<T> {
    Memo::new_with_compare(move |_| work(), |_, _| true)
}

#[component]
fn Tabs(offered: Vec<ResultsTab>, open: Memo<ResultsTab>) -> impl IntoView {
    let state = use_shared();

    let toggle = |tab: ResultsTab| {
        let is_pressed = Signal::derive(move || open.get() == tab);
        let on_press = move || {
            state.set(key::SERIES, "");
            state.set(key::TAB, tab.name());
        };
        view! { <Toggle class="tab" label=tab.label() is_pressed on_press /> }
    };

    view! { <div class="tabs">{offered.into_iter().map(toggle).collect_view()}</div> }.into_any()
}
