//! The request view: pickers on one side, the matrix and its dispatch on the other.

mod form;
mod picker;
mod send;

use std::sync::Arc;

use leptos::prelude::*;

use super::parts::{
    Views, announced, button, checkbox, copy_button, empty, group, heading, live, nothing, problem,
    text,
};
use super::state::{Shared, spawn};
use super::{catalog_picker, exports, grid, run};
use crate::dashboard::grid::Grid;
use crate::error::{Error, Result};
use crate::github::Transport;
use crate::order::Order;
use crate::plan::{MAX_JOBS, Note, Plan, Request, Severity};
use crate::text::{items, shell_word};
use crate::verdict::{MetricRules, smallest_change_in};
pub use send::Sender;

/// A name that is still being typed, and the list that it is for.
type Typing = RwSignal<(&'static str, String)>;
type Planned = Memo<Result<Arc<Plan>>>;
/// The plan that is shown, if it is of the catalog that was asked for.
type Settled = RwSignal<Option<Arc<Plan>>>;

pub fn view(state: Shared, sender: Sender) -> AnyView {
    let typing: Typing = RwSignal::default();
    let request = Memo::new(move |_| {
        let (mut link, (key, name)) = (state.link.get(), typing.get());
        link.add(key, &name);
        link.request()
    });
    let plan: Planned =
        Memo::new(move |_| Ok(Arc::new(Plan::draft(&state.catalog.get(), &request.get()?))));
    let settled = once_drawn(state, plan);
    Effect::new(move || {
        if let Some(plan) = settled.get() {
            state.host().emit("bench-plan", exports::to_js(&*plan));
        }
    });
    let is_blank = Memo::new(move |_| {
        request
            .get()
            .is_ok_and(|r| items(&r.models).chain(items(&r.suite)).next().is_none())
    });
    let runs = state.value("run");
    let main = move || match catalog_picker::pending(state) {
        Some(pending) => group("card", vec![pending]),
        None if is_blank.get() => group("card", vec![start(state)]),
        None if !runs.get().is_empty() => run::panels(state, &runs.get(), true),
        None => untrack(|| group("card stack", matrix(state, request, plan))),
    };
    group(
        "split",
        vec![
            form::form(state, typing),
            group(
                "stack",
                vec![live(main), send::panel(state, sender, settled)],
            ),
        ],
    )
}

/// What takes as long as planning waits until the matrix is on the screen, and is done once for a burst of changes.
fn once_drawn(state: Shared, plan: Planned) -> Settled {
    const A_FRAME: f64 = 0.02;
    let settled = Settled::default();
    Effect::new(move || {
        let (browser, plan) = (
            state.browser(),
            plan.get()
                .ok()
                .filter(|_| state.catalog_state.get().is_none()),
        );
        spawn(async move {
            browser.sleep(A_FRAME).await;
            settled.set(plan);
        });
    });
    settled
}

fn start(state: Shared) -> AnyView {
    let catalog = state.catalog.get();
    let suite = |name: &String| {
        let name = name.clone();
        button(
            "primary",
            format!("Start from the {name} suite"),
            move || state.set("suite", &name),
        )
    };
    let hint = "Each model runs with its configs on each device. You will see every job here, and why any other combination is out.";
    empty(
        "Pick a model to see its matrix",
        hint,
        vec![group(
            "row",
            catalog.suites.keys().take(3).map(suite).collect(),
        )],
    )
}

fn matrix(state: Shared, request: Memo<Result<Request>>, plan: Planned) -> Views {
    let (all, rows) = (RwSignal::new(false), RwSignal::new(MAX_JOBS + 64));
    let drawn = move |draw: fn(Shared, &Plan) -> AnyView| {
        live(move || {
            plan.get()
                .map_or_else(|_| nothing(), |plan| draw(state, &plan))
        })
    };
    let size = drawn(|_, plan| {
        heading(if plan.refusal().is_some() {
            "This request can't run yet".into()
        } else {
            plan.size()
        })
    });
    let table = move || match plan.get() {
        Ok(plan) if plan.cells.is_empty() && plan.excluded.is_empty() => nothing(),
        Ok(plan) => grid::grid(
            state,
            "The matrix",
            Grid::of_plan(&state.catalog.get(), &plan, all.get()),
            rows,
            None,
        ),
        Err(error) => problem(&error),
    };
    let command = move || command(state, &request.get_untracked().unwrap_or_default());
    let json = move || {
        plan.get_untracked()
            .map(|plan| plan.matrix().to_string())
            .unwrap_or_default()
    };
    let is_sound = Memo::new(move |_| plan.get().is_ok_and(|plan| plan.refusal().is_none()));
    let copies = move || match is_sound.get() {
        true => group(
            "row",
            vec![
                copy_button(state, "Copy as command", Box::new(command)),
                copy_button(state, "Copy matrix JSON", Box::new(json)),
            ],
        ),
        false => nothing(),
    };
    vec![
        group("bar", vec![announced(size), live(copies)]),
        drawn(notes),
        live(table),
        checkbox(
            "check",
            "Show every combination that is out".into(),
            all.into(),
            Box::new(move |on| all.set(on)),
        ),
    ]
}

fn notes(state: Shared, plan: &Plan) -> AnyView {
    const MAX_NOTES: usize = 12;
    let note = |note: &Note| match note.level {
        Severity::Error => problem(&Error::new(&note.message, note.next.clone())),
        Severity::Warning => text("note warn", note.one_line()),
        Severity::Note => text("note", note.one_line()),
    };
    let mut sorted: Vec<_> = plan.notes.iter().collect();
    sorted.order_by_key(|note| std::cmp::Reverse(note.level as u8));
    let mut all: Views = sorted.into_iter().take(MAX_NOTES).map(note).collect();
    all.extend((plan.notes.len() > MAX_NOTES).then(|| {
        text(
            "muted",
            format!("… and {} more", plan.notes.len() - MAX_NOTES),
        )
    }));
    if plan.repeats() > 0 {
        let catalog = state.catalog.get();
        let reach = state.results.get().and_then(|results| {
            smallest_change_in(
                plan,
                &results,
                MetricRules {
                    catalog: &catalog,
                    tolerance: None,
                },
            )
        });
        all.extend(
            crate::render::plan(plan, false)
                .lines
                .into_iter()
                .take(1)
                .chain(reach)
                .map(|line| text("note", line)),
        );
    }
    group("stack tight", all)
}

/// The command that starts this request once a branch is named, and until then the one that plans it.
fn command(state: Shared, request: &Request) -> String {
    let flag = |key: &str| {
        Some(state.peek(key))
            .filter(|value| !value.is_empty())
            .map(|value| format!(" --{key} {}", shell_word(&value)))
    };
    let catalog = flag("catalog")
        .filter(|_| crate::catalog::bundled_text(&state.peek("catalog")).is_some())
        .unwrap_or_default();
    match flag("branch") {
        None => format!("benchmatrix plan{catalog} {}", request.flags()),
        Some(branch) => {
            let target: String = [flag("repo"), flag("workflow"), Some(branch)]
                .into_iter()
                .flatten()
                .collect();
            format!("benchmatrix dispatch{catalog}{target} {}", request.flags())
        }
    }
}
