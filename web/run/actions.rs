//! The buttons of a run's card.

use leptos::prelude::*;

use super::tracker::RunTracker;
use crate::dashboard::run::following::RunAction;
use crate::web::components::{ExternalLink, Loading};
use crate::web::state::use_shared;

#[component]
pub fn RunActions(tracker: RunTracker) -> impl IntoView {
    let state = use_shared();

    // These are memos so that a poll that changes none of them leaves the focus where it is.
    let url = Memo::new(move |_| {
        let seen = tracker.seen.get();
        seen.map(|seen| seen.link.clone()).unwrap_or_default()
    });
    let offered = Memo::new(move |_| RunAction::offered_for(&*tracker.seen.get()?));
    let is_acting = Memo::new(move |_| tracker.is_acting.get());

    let action = move || {
        if is_acting.get() {
            return view! { <Loading what="Asking GitHub" /> }.into_any();
        }
        match offered.get() {
            Some(RunAction::Cancel) => view! { <CancelButtons tracker /> }.into_any(),
            Some(RunAction::RetryFailed) => view! { <RetryButton tracker /> }.into_any(),
            None => ().into_any(),
        }
    };

    let has_ended = move || offered.get() != Some(RunAction::Cancel);
    let see_results = move |_| {
        let url = url.get_untracked();
        state.link.update(|link| link.open_results(&url));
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

/// Cancelling takes two clicks, since a run holds devices that may have been hours in coming. The
/// first button turns into the way back, so that a double click cancels nothing.
#[component]
fn CancelButtons(tracker: RunTracker) -> impl IntoView {
    let is_asking = RwSignal::new(false);
    let label = move || {
        if is_asking.get() {
            "Keep it running"
        } else {
            "Cancel run"
        }
    };

    view! {
        <button type="button" on:click=move |_| is_asking.update(|asking| *asking = !*asking)>
            {label}
        </button>
        <Show when=move || is_asking.get()>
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
