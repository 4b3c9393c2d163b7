//! Inputs with their labels.

use leptos::prelude::*;
use web_sys::SubmitEvent;

use crate::dashboard::choice::{Choice, Menu};
use crate::web::state::use_shared;

#[component]
pub fn TextField(
    #[prop(into)] label: String,
    /// The input's `type`.
    #[prop(default = "text")]
    kind: &'static str,
    #[prop(optional, into)] placeholder: Signal<String>,
    #[prop(into)] value: Signal<String>,
    on_input: Callback<String>,
) -> impl IntoView {
    view! {
        <label class="field">
            <span>{label}</span>
            <input
                type=kind
                placeholder=move || placeholder.get()
                autocomplete="off"
                spellcheck="false"
                autocapitalize="none"
                prop:value=move || value.get()
                on:input=move |event| on_input.run(event_target_value(&event))
            />
        </label>
    }
    .into_any()
}

/// A text field for one value of the link.
#[component]
pub fn LinkField(
    /// The value's name in the link.
    name: &'static str,
    label: &'static str,
    #[prop(default = "text")] kind: &'static str,
    #[prop(optional, into)] placeholder: Signal<String>,
) -> impl IntoView {
    let state = use_shared();
    let on_input = Callback::new(move |value: String| state.set(name, &value));

    view! { <TextField label kind placeholder value=state.value(name) on_input /> }
}

/// A text field whose value counts only once it is sent, by its button or by Enter.
#[component]
pub fn Entry(
    label: &'static str,
    placeholder: &'static str,
    /// The words on its button.
    action: &'static str,
    on_enter: Callback<String>,
    /// What it holds at first.
    #[prop(optional)]
    value: String,
) -> impl IntoView {
    let typed = RwSignal::new(value);
    let on_input = Callback::new(move |text| typed.set(text));

    let submit = move |event: SubmitEvent| {
        event.prevent_default();

        let text = typed.get_untracked();
        if !text.trim().is_empty() {
            on_enter.run(text.trim().into());
        }
    };

    view! {
        <form class="entry" on:submit=submit>
            <TextField label placeholder value=typed on_input />
            <button type="submit">{action}</button>
        </form>
    }
    .into_any()
}

#[component]
pub fn Checkbox(
    #[prop(default = "check")] class: &'static str,
    #[prop(into)] label: String,
    #[prop(into)] is_checked: Signal<bool>,
    on_change: Callback<bool>,
) -> impl IntoView {
    view! {
        <label class=class>
            <input
                type="checkbox"
                prop:checked=move || is_checked.get()
                on:change=move |event| on_change.run(event_target_checked(&event))
            />
            <span>{label}</span>
        </label>
    }
    .into_any()
}

/// A drop-down list for one value of the link.
#[component]
pub fn Dropdown(
    /// The value's name in the link.
    name: &'static str,
    label: &'static str,
    menu: Signal<Menu>,
) -> impl IntoView {
    let state = use_shared();

    let options = move || {
        let Menu { choices, chosen } = menu.get();
        let option = |Choice { value, label }| {
            let is_chosen = value == chosen;
            view! { <option prop:selected=is_chosen value=value>{label}</option> }
        };
        choices.into_iter().map(option).collect_view()
    };

    view! {
        <label class="field">
            <span>{label}</span>
            <select on:change=move |event| state.set(name, &event_target_value(&event))>
                {options}
            </select>
        </label>
    }
    .into_any()
}
