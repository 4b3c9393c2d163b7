//! Errors, notes and progress.

use leptos::prelude::*;

use crate::dashboard::remark::Remark;
use crate::error::Error;
use crate::web::state::use_shared;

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
pub fn Loading(what: &'static str) -> impl IntoView {
    let progress = use_shared().progress;

    view! {
        <div role="status">
            <p class="loading">{move || format!("{what}… {}", progress.get())}</p>
        </div>
    }
    .into_any()
}
