//! The card that shows a request's matrix.

use leptos::prelude::*;

use super::draft::Draft;
use crate::dashboard::grid::Grid;
use crate::dashboard::remedy::SHOW_EVERY_REASON;
use crate::dashboard::request::command::command_line;
use crate::dashboard::request::matrix::{FIRST_MATRIX_ROWS, IdleRows};
use crate::dashboard::request::matrix::{matrix_grid, matrix_title};
use crate::dashboard::request::notes::{cost_line, plan_remarks};
use crate::web::components::{Checkbox, CopyButton, ErrorAlert, RemarkList, RowLimit, SquareGrid};
use crate::web::state::use_shared;

#[component]
pub fn MatrixCard(draft: Draft) -> impl IntoView {
    let results = use_shared().sources.results;
    let can_run = move || draft.plan.get().is_ok_and(|plan| plan.refusal().is_none());

    let title = move || {
        let plan = draft.plan.get().ok()?;
        let cost = cost_line(
            &plan,
            draft.estimate.get().as_ref(),
            results.get().as_deref(),
        );
        Some(view! {
            <h2>{matrix_title(&plan)}</h2>
            <p class="muted">{cost}</p>
        })
    };

    view! {
        <div class="card stack">
            <div class="bar">
                <div role="status">{title}</div>
                <Show when=can_run>
                    <CopyButtons draft />
                </Show>
            </div>
            <PlanRemarks draft />
            <MatrixGrid draft />
        </div>
    }
    .into_any()
}

#[component]
fn CopyButtons(draft: Draft) -> impl IntoView {
    let state = use_shared();

    let command = move || {
        let source = state.catalogs.source.get_untracked();
        let catalog = source.on_command_line(|url| state.host().resolve(url));

        match (draft.submission.get_untracked(), draft.plan.get_untracked()) {
            (Ok(submission), Ok(plan)) => command_line(&submission, &plan, &catalog),
            _ => String::new(),
        }
    };
    let matrix_json = move || match draft.plan.get_untracked() {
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
fn PlanRemarks(draft: Draft) -> impl IntoView {
    let results = use_shared().sources.results;

    move || match (draft.submission.get(), draft.plan.get()) {
        (Ok(submission), Ok(plan)) => {
            let remarks = plan_remarks(&submission, &plan, results.get().as_deref());
            view! {
                <div class="stack tight">
                    <RemarkList remarks />
                </div>
            }
            .into_any()
        }
        (Err(error), _) | (_, Err(error)) => view! { <ErrorAlert error /> }.into_any(),
    }
}

#[component]
fn MatrixGrid(draft: Draft) -> impl IntoView {
    let state = use_shared();
    let plan = draft.plan;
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
        <Show when=move || grid.read().row_count() != 0>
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
