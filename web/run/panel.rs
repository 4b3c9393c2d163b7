//! A card for each run that is followed.

use leptos::prelude::*;

use super::actions::RunActions;
use super::tracker::{Acting, RunTracker};
use super::verdict::RunVerdict;
use crate::dashboard::run::tiles::board_grid;
use crate::plan::MAX_JOBS;
use crate::render::{board_title, loose_jobs};
use crate::web::components::{ErrorAlert, RowLimit, SquareGrid, TaskStatus, TitledTable};

#[component]
pub fn RunPanels(trackers: Vec<RunTracker>) -> impl IntoView {
    let panels = trackers
        .into_iter()
        .map(|tracker| view! { <RunPanel tracker /> });
    view! { <div class="stack">{panels.collect_view()}</div> }.into_any()
}

#[component]
fn RunPanel(tracker: RunTracker) -> impl IntoView {
    let is_seen = move || tracker.seen().is_some();

    let title = move || {
        let seen = tracker.seen()?;
        Some(view! { <h2>{board_title(&seen.snapshot.run, &seen.board)}</h2> })
    };
    let refusal = move || match tracker.acting.get()? {
        Acting::Failed(error) => Some(view! { <ErrorAlert error /> }),
        _ => None,
    };

    view! {
        <div class="card stack">
            <div class="bar">
                <div role="status">{title}</div>
                <Show when=is_seen>
                    <RunActions tracker />
                </Show>
            </div>
            {refusal}
            <RunProgress tracker />
            <Show when=is_seen>
                <RunVerdict tracker />
                <RunJobs tracker />
            </Show>
        </div>
    }
    .into_any()
}

#[component]
fn RunProgress(tracker: RunTracker) -> impl IntoView {
    let task = tracker.control();
    let error = Memo::new(move |_| tracker.error());
    let is_seen = Memo::new(move |_| tracker.seen().is_some());
    let why_waiting = Memo::new(move |_| task.progress.get());

    move || match error.get() {
        Some(error) => view! {
            <div class="stack start">
                <ErrorAlert error />
                <button type="button" on:click=move |_| task.again()>"Look again"</button>
            </div>
        }
        .into_any(),
        None if !is_seen.get() => view! { <TaskStatus what="Reading the run" task /> }.into_any(),
        None if why_waiting.read().is_empty() => ().into_any(),
        None => {
            view! { <p class="note warn" role="status">{why_waiting.get() + "."}</p> }.into_any()
        }
    }
}

#[component]
fn RunJobs(tracker: RunTracker) -> impl IntoView {
    let limit = RowLimit::new(MAX_JOBS);
    let grid = Memo::new(move |_| {
        let seen = tracker.seen();
        seen.as_deref().map(board_grid).unwrap_or_default()
    });
    let has_cells = move || grid.read().row_count() > 0;

    let other_jobs = move || {
        let tables = loose_jobs(&tracker.seen()?.board).into_iter();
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
