//! A card for each run that is followed.

use leptos::prelude::*;

use super::actions::RunActions;
use super::tracker::RunTracker;
use crate::dashboard::run::following::{RunOrigin, runs_to_follow};
use crate::dashboard::run::tiles::board_grid;
use crate::plan::MAX_JOBS;
use crate::render::{board_title, loose_jobs};
use crate::web::components::{ErrorAlert, Loading, RowLimit, SquareGrid, TitledTable};
use crate::web::state::use_shared;

/// `runs` is the value of `run` in a link.
#[component]
pub fn RunPanels(#[prop(into)] runs: String, origin: RunOrigin) -> impl IntoView {
    let panels = runs_to_follow(&runs)
        .into_iter()
        .map(|run| view! { <RunPanel run origin /> })
        .collect_view();

    view! { <div class="stack">{panels}</div> }.into_any()
}

#[component]
fn RunPanel(run: String, origin: RunOrigin) -> impl IntoView {
    let tracker = RunTracker::start(use_shared(), run, origin);
    let is_seen = move || tracker.seen.read().is_some();

    let title = move || {
        let seen = tracker.seen.get()?;
        Some(view! { <h2>{board_title(&seen.snapshot.run, &seen.board)}</h2> })
    };

    view! {
        <div class="card stack">
            <div class="bar">
                <div role="status">{title}</div>
                <Show when=is_seen>
                    <RunActions tracker />
                </Show>
            </div>
            <RunProgress tracker />
            <Show when=is_seen>
                <RunJobs tracker />
            </Show>
        </div>
    }
    .into_any()
}

#[component]
fn RunProgress(tracker: RunTracker) -> impl IntoView {
    let progress = use_shared().progress;

    move || match tracker.error.get() {
        Some(error) => view! {
            <div class="stack start">
                <ErrorAlert error />
                <button type="button" on:click=move |_| tracker.look_again()>"Look again"</button>
            </div>
        }
        .into_any(),
        None if tracker.seen.read().is_none() => {
            view! { <Loading what="Reading the run" /> }.into_any()
        }
        None => view! { <p class="muted">{progress.get()}</p> }.into_any(),
    }
}

#[component]
fn RunJobs(tracker: RunTracker) -> impl IntoView {
    let limit = RowLimit::new(MAX_JOBS);
    let grid = Memo::new(move |_| {
        let seen = tracker.seen.get();
        seen.as_deref().map(board_grid).unwrap_or_default()
    });
    let has_cells = move || grid.read().row_count() > 0;

    let other_jobs = move || {
        let tables = loose_jobs(&tracker.seen.get()?.board).into_iter();
        let tables = tables.map(|table| view! { <TitledTable table /> });
        Some(tables.collect_view())
    };

    view! {
        <div class="stack">
            <Show
                when=has_cells
                fallback=|| view! { <p class="muted">"No job of the matrix has started."</p> }
            >
                <SquareGrid title="The run's cells" grid limit />
            </Show>
            {other_jobs}
        </div>
    }
    .into_any()
}
