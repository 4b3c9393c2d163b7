//! The bodies that a start will send, or has sent.

use leptos::prelude::*;

use super::sender::Sender;
use crate::dashboard::remark::Remark;
use crate::dashboard::request::preview::{DispatchPreview, sending_text};
use crate::dashboard::request::submission::Submission;
use crate::github::Sending;
use crate::web::components::{ErrorAlert, Folded, RemarkList};
use crate::web::state::{Slot, Task, use_shared};

const NOT_LOOKED_UP: &str = "A branch and a token let GitHub be asked what the names in it stand \
                             for. Until it has answered, they show as you typed them.";

#[component]
pub fn Preview(sender: Sender, preview: Memo<DispatchPreview>) -> impl IntoView {
    let state = use_shared();
    let to_look_up = Memo::new(move |_| {
        let is_needed = preview.read().needs_lookup() && !state.link.read().is_started();
        let submission = sender.draft.submission.get().ok()?;
        (is_needed && submission.has_token()).then_some(submission)
    });
    let look_up = |submission: Option<Submission>, browser, slot: Slot<_>| async move {
        if let Some(submission) = submission {
            slot.set(submission.rehearse(browser).await);
        }
    };
    let lookup = Task::after_typing(state.host(), to_look_up, look_up);
    let sent = Memo::new(move |_| {
        sender
            .progress
            .get()
            .map(|it| it.sent())
            .unwrap_or_default()
    });

    move || match preview.get() {
        _ if !sent.read().is_empty() => {
            view! { <Bodies title="What was sent" sendings=sent.get() caveat=None /> }.into_any()
        }
        DispatchPreview::NoJobs => view! {
            <p class="muted">"Once the request has jobs, what will be sent shows here."</p>
        }
        .into_any(),
        DispatchPreview::Impossible(error) => view! { <ErrorAlert error /> }.into_any(),
        DispatchPreview::Ready {
            sendings,
            needs_lookup,
        } => {
            let (sendings, caveat) = match lookup.outcome.get() {
                Some(Ok(looked_up)) => (looked_up, None),
                Some(Err(error)) => (sendings, Some(Remark::warning_of(&error))),
                None => (
                    sendings,
                    needs_lookup.then(|| Remark::Aside(NOT_LOOKED_UP.into())),
                ),
            };

            view! { <Bodies title="What will be sent" sendings caveat /> }.into_any()
        }
    }
}

#[component]
fn Bodies(title: &'static str, sendings: Vec<Sending>, caveat: Option<Remark>) -> impl IntoView {
    let bodies = sendings
        .iter()
        .map(|sending| view! { <p class="code">{sending_text(sending)}</p> })
        .collect_view();
    let caveats = sendings
        .iter()
        .filter_map(|sending| sending.dispatch.caveat())
        .map(|caveat| view! { <p class="muted">{format!("{caveat}.")}</p> })
        .collect_view();

    view! {
        <Folded title opens_when=true>
            {bodies}
            <RemarkList remarks=Vec::from_iter(caveat) />
            {caveats}
        </Folded>
    }
}
