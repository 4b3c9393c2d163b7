//! The fields that say where requests to GitHub go, and with which token.

use leptos::prelude::*;

use super::fields::{Checkbox, Entry, TextField};
use super::layout::Folded;
use crate::dashboard::connection::{enter_repository, is_pasted, repo_placeholder};
use crate::dashboard::key;
use crate::dashboard::remedy::REPOSITORY;
use crate::web::state::use_shared;

/// The children are more fields, which go between the repository and the token.
#[component]
pub fn ConnectionFields(#[prop(optional)] children: Option<Children>) -> impl IntoView {
    let state = use_shared();

    view! {
        <div class="stack tight">
            <div class="fields">
                <RepositoryField />
                {children.map(|children| children())}
                <TokenField />
            </div>
            <p class="muted">{move || state.credentials.read().notice()}</p>
            <Show when=move || state.host().is_page()>
                <KeepToken />
            </Show>
            <ApiField />
        </div>
    }
    .into_any()
}

/// The link gets only the repository's name. An address shows as typed until the field is left.
#[component]
fn RepositoryField() -> impl IntoView {
    let state = use_shared();
    let name = state.value(key::REPO);
    let placeholder = Signal::derive(move || repo_placeholder(&state.access.read()));

    // It holds the name that it gave, so that a change from elsewhere outranks it.
    let draft = RwSignal::new(None::<(String, String)>);
    let value = Signal::derive(move || match draft.get() {
        Some((text, gave)) if gave == name.get() => text,
        _ => name.get(),
    });

    let on_input = Callback::new(move |text: String| {
        let is_typed = !is_pasted(&value.get_untracked(), &text);
        state.edit(|link| enter_repository(link, &text));
        draft.set(is_typed.then(|| (text, state.peek(key::REPO))));
    });

    let on_leave = move |_| draft.set(None);

    view! { <TextField label=REPOSITORY placeholder value on_input on:change=on_leave /> }
}

/// A token counts once it is pasted or the field is left. Half of one must not go to GitHub.
#[component]
fn TokenField() -> impl IntoView {
    let state = use_shared();
    let value = RwSignal::new(state.typed_credentials.get_untracked().token);
    let placeholder = Signal::derive(move || {
        let is_lent = state.typed_credentials.read().token.is_empty()
            && !state.credentials.read().token.is_empty();
        String::from(if is_lent { "given by this site" } else { "" })
    });

    let commit = move || {
        if let Some(token) = value.try_get_untracked() {
            state.typed_credentials.write().token = token;
        }
    };
    let on_input = Callback::new(move |text: String| {
        let is_whole = text.is_empty() || is_pasted(&value.get_untracked(), &text);
        value.set(text);
        if is_whole {
            commit();
        }
    });

    let on_leave = move |_| commit();

    view! {
        <TextField label="Token" kind="password" placeholder value on_input on:change=on_leave />
    }
}

#[component]
fn KeepToken() -> impl IntoView {
    let state = use_shared();
    let api_url = move || state.credentials.get().api_url;
    let is_kept = RwSignal::new(!state.host().kept(&untrack(api_url)).is_empty());

    let to_keep = move || {
        let token = state.typed_credentials.get().token;
        (api_url(), if is_kept.get() { token } else { String::new() })
    };
    // Only a change is stored, so that a visit that touches nothing stores nothing.
    Effect::watch(
        to_keep,
        move |(api_url, token), earlier, _| {
            if let Some((earlier_api_url, _)) = earlier {
                state.host().keep(earlier_api_url, "");
            }
            state.host().keep(api_url, token);
        },
        false,
    );

    view! {
        <Checkbox
            label="Keep the token until this tab is closed"
            is_checked=is_kept
            on_change=Callback::new(move |is_ticked| is_kept.set(is_ticked))
        />
    }
}

/// The URL counts only once it is entered. Half a host's name is another host, which must not get
/// the token.
#[component]
fn ApiField() -> impl IntoView {
    let state = use_shared();
    let typed = Memo::new(move |_| state.typed_credentials.read().api_url.clone());
    let is_typed = move || !typed.read().is_empty();

    let set = move |url: String| {
        if state.host().is_page() {
            state.host().keep_api_url(&url);
        }
        state.typed_credentials.write().api_url = url;
    };

    let entry = move || {
        view! {
            <Entry
                label="API URL"
                placeholder="https://HOST/api/v3"
                action="Use"
                value=typed.get()
                on_enter=Callback::new(set)
            />
        }
    };

    view! {
        <Folded title="GitHub Enterprise" opens_when=Signal::derive(is_typed)>
            {entry}
            <Show when=is_typed>
                <button type="button" on:click=move |_| set(String::new())>
                    "Back to the usual API"
                </button>
            </Show>
        </Folded>
    }
    .into_any()
}
