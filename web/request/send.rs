//! The card that starts a run: where, with which token, what will be sent, and what came of it.

use std::sync::Arc;

use leptos::prelude::*;

use super::sender::Sender;
use crate::dashboard::key;
use crate::dashboard::remark::Remark;
use crate::dashboard::request::preview::{DispatchPreview, dispatch_text};
use crate::dashboard::request::sending::{SendProgress, SendStep};
use crate::github::{Dispatch, Started};
use crate::plan::Plan;
use crate::web::components::{ConnectionFields, ErrorAlert, ExternalLink, Folded};
use crate::web::components::{LinkField, Loading, RemarkList};
use crate::web::state::use_shared;

#[component]
pub fn SendCard(sender: Sender, plan: ReadSignal<Option<Arc<Plan>>>) -> impl IntoView {
    let state = use_shared();
    let notice = move || state.catalog.read().notice.clone();
    let workflow = state.value(key::WORKFLOW);

    // The plan follows the catalog a frame late, and so a new catalog must not trigger this.
    let preview = Memo::new(move |_| {
        let catalog = state.catalog.get_untracked();
        DispatchPreview::new(&catalog, plan.get().as_deref(), &workflow.get())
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
            <Preview preview />
            <div role="status">
                <SendStatus sender preview />
            </div>
        </div>
    }
    .into_any()
}

#[component]
fn Preview(preview: Memo<DispatchPreview>) -> impl IntoView {
    let branch = use_shared().value(key::BRANCH);

    move || match preview.get() {
        DispatchPreview::NoJobs => view! {
            <p class="muted">"Once the request has jobs, what will be sent shows here."</p>
        }
        .into_any(),
        DispatchPreview::Impossible(error) => view! { <ErrorAlert error /> }.into_any(),
        DispatchPreview::Ready(dispatches) => {
            view! { <DispatchBodies dispatches branch=branch.get() /> }.into_any()
        }
    }
}

#[component]
fn DispatchBodies(dispatches: Vec<Dispatch>, branch: String) -> impl IntoView {
    let bodies = dispatches
        .iter()
        .map(|dispatch| view! { <p class="code">{dispatch_text(dispatch, &branch)}</p> })
        .collect_view();
    let caveats = dispatches
        .iter()
        .filter_map(Dispatch::caveat)
        .map(|caveat| view! { <p class="muted">{format!("{caveat}.")}</p> })
        .collect_view();

    view! {
        <Folded title="What will be sent" starts_open=true>
            {bodies}
            {caveats}
        </Folded>
    }
}

#[component]
fn SendStatus(sender: Sender, preview: Memo<DispatchPreview>) -> impl IntoView {
    let start_label = Memo::new(move |_| preview.read().start_label());

    move || {
        let SendProgress { step, warnings } = sender.progress.get();
        let started = step
            .started()
            .iter()
            .map(|started| view! { <StartedNote started=started.clone() /> })
            .collect_view();

        view! {
            <div class="stack start">
                <RemarkList remarks=as_warnings(warnings) />
                {started}
                {step.error().map(|error| view! { <ErrorAlert error /> })}
                <NextMove sender step start_label />
            </div>
        }
        .into_any()
    }
}

/// What the user can do at this step.
#[component]
fn NextMove(sender: Sender, step: SendStep, start_label: Memo<Option<String>>) -> impl IntoView {
    match step {
        SendStep::Busy => view! { <Loading what="Starting" /> }.into_any(),
        SendStep::Asking(dangers) => view! { <DangerQuestion sender dangers /> }.into_any(),
        _ if step.can_start() => view! {
            <Show when=move || start_label.read().is_some()>
                <button type="button" class="primary" on:click=move |_| sender.start(0)>
                    {move || start_label.get()}
                </button>
            </Show>
        }
        .into_any(),
        _ => view! {
            <button type="button" on:click=move |_| sender.prepare_another()>
                "Prepare another run"
            </button>
        }
        .into_any(),
    }
}

#[component]
fn DangerQuestion(sender: Sender, dangers: Vec<String>) -> impl IntoView {
    let accepted = dangers.len();

    view! {
        <RemarkList remarks=as_warnings(dangers) />
        <div class="row">
            <button type="button" class="primary" on:click=move |_| sender.back_out()>
                "Don't start"
            </button>
            <button type="button" class="danger" on:click=move |_| sender.start(accepted)>
                "Start anyway"
            </button>
        </div>
    }
    .into_any()
}

#[component]
fn StartedNote(started: Started) -> impl IntoView {
    let class = match started.doubt {
        Some(_) => "note warn",
        None => "note good",
    };
    let label = match started.run {
        Some(id) => format!("Open run {id} on GitHub"),
        None => "Open the list of runs".into(),
    };
    let doubt = started.doubt.unwrap_or_default();

    view! {
        <div class=class>
            <p>{format!("Started {}. {doubt}", started.workflow)}</p>
            <ExternalLink label url=started.link />
        </div>
    }
    .into_any()
}

fn as_warnings(sentences: Vec<String>) -> Vec<Remark> {
    sentences.into_iter().map(Remark::Warning).collect()
}
