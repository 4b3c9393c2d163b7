//! Containers.

use leptos::prelude::*;

/// Stands in for content that isn't there yet, and says how to get some.
#[component]
pub fn EmptyState(
    title: &'static str,
    hint: &'static str,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    view! {
        <div class="empty">
            <h2>{title}</h2>
            <p class="muted">{hint}</p>
            {children.map(|children| children())}
        </div>
    }
    .into_any()
}

#[component]
pub fn Folded(
    title: &'static str,
    #[prop(optional)] starts_open: bool,
    children: Children,
) -> impl IntoView {
    view! {
        <details open=starts_open>
            <summary>{title}</summary>
            <div class="stack">{children()}</div>
        </details>
    }
    .into_any()
}
