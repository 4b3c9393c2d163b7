//! The verdict of an A/B run, on its own card once it has ended.

use std::sync::Arc;

use leptos::prelude::*;

use super::tracker::RunTracker;
use crate::dashboard::link::Link;
use crate::dashboard::results::filter::Filter;
use crate::dashboard::run::verdict::{RunOutcome, load_of_ended_ab_run};
use crate::web::components::{RemarkList, RowAction, TaskStatus, VerdictTable};
use crate::web::state::{Task, use_shared};

#[component]
pub fn RunVerdict(tracker: RunTracker) -> impl IntoView {
    let load = Memo::new(move |_| load_of_ended_ab_run(&tracker.run.get(), &*tracker.seen()?));
    let task = Task::new(
        use_shared().host(),
        load,
        |load, browser, slot| async move {
            if let Some(load) = load {
                slot.set(RunOutcome::read(&load, browser).await);
            }
        },
    );

    let outcome = move || {
        let RunOutcome { verdicts, remarks } = task.outcome.get()?;
        let table = move |(title, verdicts): (String, Arc<_>)| {
            let filter = Filter::of(&Link::default());
            view! {
                <p class="muted">{title}</p>
                <VerdictTable verdicts filter action=RowAction::ShowPairs />
            }
        };
        Some(view! {
            <RemarkList remarks />
            {verdicts.into_iter().map(table).collect_view()}
        })
    };

    view! {
        <Show when=move || load.read().is_some()>
            <TaskStatus what="Reading the verdict" task=task.control />
        </Show>
        {outcome}
    }
    .into_any()
}
