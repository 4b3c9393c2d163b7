//! The layout of the request view.

use std::sync::Arc;

use leptos::prelude::*;

use super::draft::Draft;
use super::form::RequestForm;
use super::matrix::MatrixCard;
use super::send::SendCard;
use super::sender::Sender;
use crate::dashboard::key;
use crate::dashboard::navigation::Screen;
use crate::dashboard::request::form::{is_blank, starter_suites};
use crate::dashboard::results::source::SAMPLE;
use crate::github::Transport;
use crate::plan::Plan;
use crate::web::catalog::WithCatalog;
use crate::web::components::EmptyState;
use crate::web::run::{RunPanels, RunTracker};
use crate::web::state::{Shared, use_shared};

/// A little over one frame at 60 Hz.
const FRAME_SECONDS: f64 = 0.02;

#[component]
pub fn RequestScreen(sender: Sender) -> impl IntoView {
    let state = use_shared();
    let draft = sender.draft;
    on_cleanup(move || drop(state.typed_name.try_set(None)));

    let settled = once_drawn(state, draft);
    Effect::new(move || {
        if let Some(plan) = settled.get() {
            state.host().emit("bench-plan", &plan);
        }
    });

    view! {
        <div class="split">
            <RequestForm />
            <div class="stack">
                <WithCatalog>
                    <MatrixOrRuns draft />
                </WithCatalog>
                <SendCard sender plan=settled />
            </div>
        </div>
    }
    .into_any()
}

/// The plan a frame late, and only if it is of the catalog that was asked for.
///
/// The event and the dispatch's preview each take as long as planning does. This lets the matrix
/// reach the screen first, and has them done once for a burst of changes.
fn once_drawn(state: Shared, draft: Draft) -> ReadSignal<Option<Arc<Plan>>> {
    let (settled, set_settled) = signal(None);

    Effect::new(move || {
        let is_ready = state.catalogs.is_ready();
        let plan = draft.plan.get().ok().filter(|_| is_ready);

        // This browser belongs to this run of the effect, so the next change ends the wait.
        let browser = state.browser();
        browser.spawn(async move {
            browser.sleep(FRAME_SECONDS).await;
            set_settled.set(plan);
        });
    });
    settled
}

/// The runs that the request has started take the matrix's place, once GitHub has shown them.
#[component]
fn MatrixOrRuns(draft: Draft) -> impl IntoView {
    let state = use_shared();
    let is_blank = Memo::new(move |_| {
        // With nothing to pick from, the plan's refusal says what the catalog lacks.
        let has_choices = !state.catalog.read().is_rules_only;
        let submission = draft.submission.get();
        has_choices && submission.is_ok_and(|it| is_blank(&it.request))
    });
    let runs = Memo::new(move |_| match state.typed_name.get() {
        Some(_) => String::new(),
        None => state.link.read().own_runs().into(),
    });

    move || {
        if is_blank.get() {
            return view! { <Invitation /> }.into_any();
        }

        let trackers = RunTracker::of_each(state, &runs.get());
        let panels = view! { <RunPanels trackers=trackers.clone() /> };
        let are_seen =
            move || !trackers.is_empty() && trackers.iter().all(|it| it.seen().is_some());
        view! {
            {panels}
            <Show when=move || !are_seen()>
                <MatrixCard draft />
            </Show>
        }
        .into_any()
    }
}

#[component]
fn Invitation() -> impl IntoView {
    let state = use_shared();
    let is_bare = move || state.host().is_page() && !state.access.read().is_repo_chosen;
    let hint = "Each model runs with its configs on each device. \
                You will see every job here, and why any other combination is out.";

    let suite_button = move |suite: String| {
        let label = format!("Start from the {suite} suite");
        view! {
            <button type="button" class="primary" on:click=move |_| state.set(key::SUITE, &suite)>
                {label}
            </button>
        }
    };

    view! {
        <Show when=is_bare>
            <Welcome />
        </Show>
        <div class="card">
            <EmptyState title="Pick a model to see its matrix" hint>
                <div class="row">
                    <For
                        each=move || starter_suites(&state.catalog.read())
                        key=String::clone
                        children=suite_button
                    />
                </div>
            </EmptyState>
        </div>
    }
    .into_any()
}

/// For someone who has come to a page that belongs to no repository.
#[component]
fn Welcome() -> impl IntoView {
    let state = use_shared();
    let show_sample = move |_| {
        state.edit(|link| {
            link.add_source(SAMPLE);
            link.set(key::VIEW, Screen::Results.name());
        });
    };

    view! {
        <div class="card bar welcome">
            <p>
                "benchmatrix runs your benchmarks on GitHub Actions, tells a real change from \
                 noise, and names the commit that caused it."
            </p>
            <button type="button" class="primary" on:click=show_sample>"See sample results"</button>
        </div>
    }
    .into_any()
}
