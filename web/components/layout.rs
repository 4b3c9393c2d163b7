//! Containers.

use leptos::html;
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
    /// It opens whenever this turns true. Only the user closes it.
    #[prop(optional, into)]
    opens_when: Signal<bool>,
    children: Children,
) -> impl IntoView {
    let is_wanted = Memo::new(move |_| opens_when.get());
    let details = NodeRef::<html::Details>::new();

    Effect::new(move || {
        if let Some(details) = details.get().filter(|_| is_wanted.get()) {
            details.set_open(true);
        }
    });

    view! {
        <details node_ref=details open=is_wanted.get_untracked()>
            <summary>{title}</summary>
            <div class="stack">{children()}</div>
        </details>
    }
    .into_any()
}
