//! Errors, notes and progress.

use leptos::prelude::*;

use crate::dashboard::remark::Remark;
use crate::error::Error;
use crate::web::state::{TaskControl, TaskState};

#[component]
pub fn ErrorAlert(error: Error) -> impl IntoView {
    view! { <RemarkNote remark=Remark::from(&error) /> }
}

#[component]
pub fn RemarkList(remarks: Vec<Remark>) -> impl IntoView {
    remarks
        .into_iter()
        .map(|remark| view! { <RemarkNote remark /> })
        .collect_view()
}

#[component]
fn RemarkNote(remark: Remark) -> impl IntoView {
    match remark {
        Remark::Alert { cause, next } => view! {
            <div class="note bad" role="alert">
                <strong>{cause}</strong>
                <p>{next}</p>
            </div>
        }
        .into_any(),
        Remark::Warning(text) => view! { <p class="note warn">{text}</p> }.into_any(),
        Remark::Info(text) => view! { <p class="note">{text}</p> }.into_any(),
        Remark::Aside(text) => view! { <p class="muted">{text}</p> }.into_any(),
    }
}

/// A spinner, with what the present request is waiting for.
#[component]
pub fn Loading(
    what: &'static str,
    #[prop(optional, into)] progress: Signal<String>,
) -> impl IntoView {
    view! {
        <div role="status">
            <p class="loading">{move || format!("{what}… {}", progress.get())}</p>
        </div>
    }
    .into_any()
}

/// A task that is under way, with the button that stops it. One that is done shows nothing.
#[component]
pub fn TaskStatus(what: &'static str, task: TaskControl) -> impl IntoView {
    let state = Memo::new(move |_| task.state());

    move || match state.get() {
        TaskState::Working => view! {
            <div class="row">
                <Loading what progress=task.progress />
                <button type="button" on:click=move |_| task.stop()>"Stop"</button>
            </div>
        }
        .into_any(),
        TaskState::Stopped => view! {
            <div class="row">
                <p class="muted">{format!("{what} was stopped.")}</p>
                <button type="button" on:click=move |_| task.again()>"Try again"</button>
            </div>
        }
        .into_any(),
        TaskState::Done => ().into_any(),
    }
}
