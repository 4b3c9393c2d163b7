//! The card that shows a request's matrix.

use std::sync::Arc;

use leptos::prelude::*;

use crate::dashboard::grid::Grid;
use crate::dashboard::remedy::SHOW_EVERY_REASON;
use crate::dashboard::request::command::command_line;
use crate::dashboard::request::matrix::{FIRST_MATRIX_ROWS, IdleRows};
use crate::dashboard::request::matrix::{has_combinations, matrix_grid, matrix_title};
use crate::dashboard::request::notes::plan_remarks;
use crate::error::Result;
use crate::plan::{Plan, Request};
use crate::web::components::{Checkbox, CopyButton, ErrorAlert, RemarkList, RowLimit, SquareGrid};
use crate::web::state::use_shared;

/// A refused request still has a plan. The error is that of a link that holds no valid request.
pub type DraftPlan = Memo<Result<Arc<Plan>>>;

#[component]
pub fn MatrixCard(request: Memo<Result<Request>>, plan: DraftPlan) -> impl IntoView {
    let can_run = move || plan.get().is_ok_and(|plan| plan.refusal().is_none());
    let title = move || {
        let plan = plan.get().ok()?;
        Some(view! { <h2>{matrix_title(&plan)}</h2> })
    };

    view! {
        <div class="card stack">
            <div class="bar">
                <div role="status">{title}</div>
                <Show when=can_run>
                    <CopyButtons request plan />
                </Show>
            </div>
            <PlanRemarks plan />
            <MatrixGrid plan />
        </div>
    }
    .into_any()
}

#[component]
fn CopyButtons(request: Memo<Result<Request>>, plan: DraftPlan) -> impl IntoView {
    let state = use_shared();

    let command = move || {
        let request = request.get_untracked().unwrap_or_default();
        command_line(&state.link.get_untracked(), &request)
    };
    let matrix_json = move || match plan.get_untracked() {
        Ok(plan) => plan.matrix().to_string(),
        Err(_) => String::new(),
    };

    view! {
        <div class="row">
            <CopyButton label="Copy as command" text=command />
            <CopyButton label="Copy matrix JSON" text=matrix_json />
        </div>
    }
    .into_any()
}

#[component]
fn PlanRemarks(plan: DraftPlan) -> impl IntoView {
    let state = use_shared();

    move || match plan.get() {
        Ok(plan) => {
            let results = state.results.get();
            let remarks = plan_remarks(&state.catalog.get(), &plan, results.as_deref());
            view! {
                <div class="stack tight">
                    <RemarkList remarks />
                </div>
            }
            .into_any()
        }
        Err(error) => view! { <ErrorAlert error /> }.into_any(),
    }
}

#[component]
fn MatrixGrid(plan: DraftPlan) -> impl IntoView {
    let state = use_shared();
    let limit = RowLimit::new(FIRST_MATRIX_ROWS);
    let shows_all = RwSignal::new(false);

    let grid = Memo::new(move |_| {
        let idle_rows = if shows_all.get() {
            IdleRows::All
        } else {
            IdleRows::Surprising
        };
        match plan.get() {
            Ok(plan) => matrix_grid(&state.catalog.get(), &plan, idle_rows),
            Err(_) => Grid::default(),
        }
    });

    view! {
        <Show when=move || plan.get().is_ok_and(|plan| has_combinations(&plan))>
            <SquareGrid title="The matrix" grid limit />
        </Show>
        <Checkbox
            label=SHOW_EVERY_REASON
            is_checked=shows_all
            on_change=Callback::new(move |is_ticked| shows_all.set(is_ticked))
        />
    }
    .into_any()
}
