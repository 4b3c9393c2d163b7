//! The layout of the request view, and the plan that its parts share.

use std::sync::Arc;

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::form::RequestForm;
use super::matrix::{DraftPlan, MatrixCard};
use super::send::SendCard;
use super::sender::Sender;
use crate::dashboard::catalog_source::CatalogState;
use crate::dashboard::key;
use crate::dashboard::request::form::{is_blank, starter_suites};
use crate::dashboard::request::picker::{TypedName, request_with};
use crate::dashboard::run::following::RunOrigin;
use crate::error::Result;
use crate::github::Transport;
use crate::plan::{Plan, Request};
use crate::web::catalog::WithCatalog;
use crate::web::components::EmptyState;
use crate::web::run::RunPanels;
use crate::web::state::{Shared, use_shared};

/// A little over one frame at 60 Hz.
const FRAME_SECONDS: f64 = 0.02;

#[component]
pub fn RequestScreen(sender: Sender) -> impl IntoView {
    let state = use_shared();
    let typed_name = RwSignal::new(None::<TypedName>);
    let request = Memo::new(move |_| request_with(state.link.get(), typed_name.get()));
    let plan = Memo::new(move |_| {
        let catalog = state.catalog.get();
        Ok(Arc::new(Plan::draft(&catalog, &request.get()?)))
    });

    let settled = once_drawn(state, plan);
    Effect::new(move || {
        if let Some(plan) = settled.get() {
            state.host().emit("bench-plan", &plan);
        }
    });

    view! {
        <div class="split">
            <RequestForm typed_name />
            <div class="stack">
                <WithCatalog>
                    <MatrixOrRuns request plan />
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
fn once_drawn(state: Shared, plan: DraftPlan) -> ReadSignal<Option<Arc<Plan>>> {
    let (settled, set_settled) = signal(None);

    Effect::new(move || {
        let is_ready = state.catalog_state.get() == CatalogState::Ready;
        let plan = plan.get().ok().filter(|_| is_ready);

        // This browser belongs to this run of the effect, so the next change ends the wait.
        let browser = state.browser();
        spawn_local(async move {
            browser.sleep(FRAME_SECONDS).await;
            set_settled.set(plan);
        });
    });
    settled
}

/// Once the request has been sent, its runs take the matrix's place.
#[component]
fn MatrixOrRuns(request: Memo<Result<Request>>, plan: DraftPlan) -> impl IntoView {
    let state = use_shared();
    let runs = state.value(key::RUN);
    let is_blank = Memo::new(move |_| request.read().as_ref().is_ok_and(is_blank));
    let has_nothing_to_run = Memo::new(move |_| state.catalog.read().is_rules_only);

    move || {
        // With nothing to pick from, the plan's refusal says what the catalog lacks.
        if is_blank.get() && !has_nothing_to_run.get() {
            return view! { <Invitation /> }.into_any();
        }
        match runs.get().as_str() {
            "" => view! { <MatrixCard request plan /> }.into_any(),
            runs => view! { <RunPanels runs origin=RunOrigin::ThisRequest /> }.into_any(),
        }
    }
}

#[component]
fn Invitation() -> impl IntoView {
    let state = use_shared();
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
