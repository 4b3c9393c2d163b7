//! The card that starts a run: where, with which token, what will be sent, and what came of it.

use std::sync::Arc;

use leptos::prelude::*;

use super::preview::Preview;
use super::sender::{Phase, Sender};
use crate::dashboard::grid::Hyperlink;
use crate::dashboard::key;
use crate::dashboard::link::Link;
use crate::dashboard::remark::Remark;
use crate::dashboard::request::preview::DispatchPreview;
use crate::dashboard::request::progress::StartedNote;
use crate::plan::Plan;
use crate::web::components::{ConnectionFields, ErrorAlert, ExternalLink};
use crate::web::components::{LinkField, Loading, RemarkList};
use crate::web::state::use_shared;

/// What the user can do next.
#[derive(Clone, PartialEq)]
enum NextMove {
    Wait { can_stop: bool },
    Answer(Vec<String>),
    PrepareAnother,
    Start(Option<String>),
}

#[component]
pub fn SendCard(sender: Sender, plan: ReadSignal<Option<Arc<Plan>>>) -> impl IntoView {
    let state = use_shared();
    let notice = move || state.catalog.read().notice.clone();

    // The plan follows the request a frame late. Until it has, the preview stays as it was.
    let preview = Memo::new(move |earlier: Option<&DispatchPreview>| {
        let draft = sender.draft;
        match (plan.get(), draft.submission.get(), earlier) {
            (Some(plan), Ok(submission), _) if draft.plan.get().is_ok_and(|it| it == plan) => {
                DispatchPreview::new(&submission, &plan)
            }
            (Some(_), Ok(_), Some(earlier)) => earlier.clone(),
            _ => DispatchPreview::NoJobs,
        }
    });

    view! {
        <div class="card stack">
            <h2>"Start it on GitHub"</h2>
            <Show when=move || !notice().is_empty()>
                <p class="note">{notice}</p>
            </Show>
            <ConnectionFields>
                <LinkField name=key::BRANCH label="Branch" placeholder="name, or #12 for a PR" />
                <LinkField name=key::WORKFLOW label="Workflow" placeholder="the catalog's" />
            </ConnectionFields>
            <Preview sender preview />
            <div role="status" class="stack start">
                <Outcome sender />
                <Buttons sender preview />
            </div>
        </div>
    }
    .into_any()
}

#[component]
fn Outcome(sender: Sender) -> impl IntoView {
    move || {
        let progress = sender.progress.get()?;
        let started = progress
            .started_notes()
            .into_iter()
            .map(|note| view! { <Started note /> });
        let error = progress.error().map(|error| view! { <ErrorAlert error /> });

        let outcome = view! {
            <RemarkList remarks=Remark::warnings(progress.warnings.clone()) />
            {started.collect_view()}
            {error}
        };
        Some(outcome.into_any())
    }
}

#[component]
fn Buttons(sender: Sender, preview: Memo<DispatchPreview>) -> impl IntoView {
    let is_started = use_shared().derive(Link::is_started);
    let next_move = Memo::new(move |_| {
        let dangers = sender.progress.get().and_then(|it| it.dangers());

        match (sender.phase.get(), dangers) {
            (Phase::Checking(_), _) => NextMove::Wait { can_stop: true },
            (Phase::Sending, _) => NextMove::Wait { can_stop: false },
            _ if is_started.get() => NextMove::PrepareAnother,
            (_, Some(dangers)) => NextMove::Answer(dangers),
            (_, None) => NextMove::Start(preview.read().start_label()),
        }
    });

    move || match next_move.get() {
        NextMove::Wait { can_stop } => view! {
            <div class="row">
                <Loading what="Starting" progress=sender.waiting_for />
                <Show when=move || can_stop>
                    <button type="button" on:click=move |_| sender.stop()>"Stop"</button>
                </Show>
            </div>
        }
        .into_any(),
        NextMove::Answer(dangers) => view! { <DangerQuestion sender dangers /> }.into_any(),
        NextMove::PrepareAnother => view! {
            <button type="button" on:click=move |_| sender.prepare_another()>
                "Prepare another run"
            </button>
        }
        .into_any(),
        NextMove::Start(Some(label)) => view! {
            <button type="button" class="primary" on:click=move |_| sender.start(Vec::new())>
                {label}
            </button>
        }
        .into_any(),
        NextMove::Start(None) => ().into_any(),
    }
}

#[component]
fn DangerQuestion(sender: Sender, dangers: Vec<String>) -> impl IntoView {
    view! {
        <RemarkList remarks=Remark::warnings(dangers.clone()) />
        <div class="row">
            <button type="button" class="primary" on:click=move |_| sender.progress.clear()>
                "Don't start"
            </button>
            <button type="button" class="danger" on:click=move |_| sender.start(dangers.clone())>
                "Start anyway"
            </button>
        </div>
    }
    .into_any()
}

#[component]
fn Started(note: StartedNote) -> impl IntoView {
    let Hyperlink { label, url } = note.link;

    view! {
        <div class=format!("note {}", note.tone.class())>
            <p>{note.text}</p>
            <ExternalLink label url />
        </div>
    }
    .into_any()
}
