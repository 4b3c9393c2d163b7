//! Buttons and links.

use leptos::prelude::*;
use web_sys::Event;

use crate::dashboard::grid::Mention;
use crate::render::Table;
use crate::web::state::{Fleeting, use_shared};

/// A button that is on or off.
#[component]
pub fn Toggle(
    class: &'static str,
    #[prop(into)] label: String,
    is_pressed: Signal<bool>,
    #[prop(into)] on_press: Callback<()>,
) -> impl IntoView {
    view! {
        <button
            type="button"
            class=class
            aria-pressed=move || is_pressed.get().to_string()
            on:click=move |_| on_press.run(())
        >
            {label}
        </button>
    }
    .into_any()
}

#[component]
pub fn ExternalLink(#[prop(into)] label: String, url: String) -> impl IntoView {
    view! {
        <a href=url target="_blank" rel="noopener noreferrer">
            {label}
        </a>
    }
    .into_any()
}

#[component]
pub fn MentionLink(mention: Mention) -> impl IntoView {
    match mention.url {
        Some(url) => view! { <ExternalLink label=mention.text url /> }.into_any(),
        None => mention.text.into_any(),
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum FileChoice {
    #[default]
    Files,
    Folder,
}

#[component]
pub fn FileButton(
    label: &'static str,
    #[prop(optional)] choice: FileChoice,
    on_choose: Callback<Event>,
) -> impl IntoView {
    // `view!` doesn't know `webkitdirectory`, though every browser does.
    let input =
        view! { <input type="file" multiple on:change=move |event| on_choose.run(event) /> }
            .attr("webkitdirectory", choice == FileChoice::Folder);

    view! {
        <label class="file">
            {input}
            <span>{label}</span>
        </label>
    }
    .into_any()
}

#[derive(Clone)]
enum CopyOutcome {
    Copied,
    /// The clipboard can't be written, so this text is shown for copying by hand.
    Denied(String),
}

/// `text` is only made when the button is pressed.
#[component]
pub fn CopyButton(label: &'static str, #[prop(into)] text: Callback<(), String>) -> impl IntoView {
    let state = use_shared();
    let browser = state.browser();
    let outcome = Fleeting::new(state.era);

    let copy = move |_| {
        let text = text.run(());
        let copying = state.host().copy(&text);
        let slot = outcome.slot();

        browser.spawn(async move {
            match browser.wait(copying).await {
                Some(_) => slot.set(CopyOutcome::Copied),
                None => slot.set(CopyOutcome::Denied(text)),
            }
        });
    };
    let message = |outcome| match outcome {
        CopyOutcome::Copied => view! { <p class="muted">"Copied"</p> }.into_any(),
        CopyOutcome::Denied(text) => view! { <p class="code">{text}</p> }.into_any(),
    };

    view! {
        <div class="row">
            <button type="button" on:click=copy>{label}</button>
            <div role="status">{move || outcome.get().map(message)}</div>
        </div>
    }
    .into_any()
}

/// `table` is only made when the button is pressed.
#[component]
pub fn CsvButton(
    file_name: &'static str,
    #[prop(into)] table: Callback<(), Table>,
) -> impl IntoView {
    let state = use_shared();
    let save = move |_| state.host().save(file_name, &table.run(()).csv());

    view! { <button type="button" on:click=save>"Export CSV"</button> }.into_any()
}
