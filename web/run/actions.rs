//! The buttons of a run's card.

use leptos::prelude::*;

use super::tracker::{Acting, RunTracker};
use crate::dashboard::run::following::RunAction;
use crate::web::components::{ExternalLink, Loading};
use crate::web::state::use_shared;

#[component]
pub fn RunActions(tracker: RunTracker) -> impl IntoView {
    let state = use_shared();

    // These are memos so that a poll that changes none of them leaves the focus where it is.
    let url = Memo::new(move |_| {
        tracker
            .seen()
            .map(|seen| seen.link.clone())
            .unwrap_or_default()
    });
    let offered = Memo::new(move |_| RunAction::offered_for(&*tracker.seen()?));
    let waiting_for = Memo::new(move |_| match tracker.acting.get()? {
        Acting::Waiting => Some("Asking GitHub"),
        Acting::Cancelling => Some("Cancelling"),
        Acting::ConfirmingCancel | Acting::Failed(_) => None,
    });

    let action = move || match (waiting_for.get(), offered.get()) {
        (Some(what), _) => view! { <Loading what /> }.into_any(),
        (None, Some(RunAction::Cancel)) => view! { <CancelButtons tracker /> }.into_any(),
        (None, Some(RunAction::RetryFailed)) => view! { <RetryButton tracker /> }.into_any(),
        (None, None) => ().into_any(),
    };

    let has_ended = move || offered.get() != Some(RunAction::Cancel);
    let see_results = move |_| {
        let id = tracker.run.get_untracked().id().unwrap_or_default();
        state.edit(|link| link.open_results(&url.get_untracked(), id));
    };

    view! {
        <div class="row">
            {move || view! { <ExternalLink label="Open on GitHub" url=url.get() /> }}
            {action}
            <Show when=move || has_ended() && state.host().is_page()>
                <button type="button" on:click=see_results>"See results"</button>
            </Show>
        </div>
    }
    .into_any()
}

/// Cancelling takes two clicks, since a run holds devices that may have been hours in coming.
#[component]
fn CancelButtons(tracker: RunTracker) -> impl IntoView {
    let is_asking = move || tracker.acting.get() == Some(Acting::ConfirmingCancel);
    let toggle = move |_| match untrack(is_asking) {
        true => tracker.acting.clear(),
        false => tracker.acting.set(Acting::ConfirmingCancel),
    };

    view! {
        <button type="button" on:click=toggle>
            {move || if is_asking() { "Keep it running" } else { "Cancel run" }}
        </button>
        <Show when=is_asking>
            <button type="button" class="danger" on:click=move |_| tracker.act(RunAction::Cancel)>
                "Yes, cancel it"
            </button>
        </Show>
    }
    .into_any()
}

#[component]
fn RetryButton(tracker: RunTracker) -> impl IntoView {
    view! {
        <button type="button" class="primary" on:click=move |_| tracker.act(RunAction::RetryFailed)>
            "Retry failed jobs"
        </button>
    }
    .into_any()
}
