//! The fields that say where requests to GitHub go, and with which token.

use leptos::prelude::*;

use super::fields::{Checkbox, Entry, LinkField, TextField};
use super::layout::Folded;
use crate::dashboard::connection::{repo_placeholder, token_notice};
use crate::dashboard::key;
use crate::dashboard::remedy::REPOSITORY;
use crate::web::state::use_shared;

/// The children are more fields, which go between the repository and the token.
#[component]
pub fn ConnectionFields(#[prop(optional)] children: Option<Children>) -> impl IntoView {
    let state = use_shared();
    let usual_repo = Signal::derive(move || repo_placeholder(&state.catalog.read()));
    let set_token = Callback::new(move |token| state.token.set(token));

    // The URL counts only once it is entered. Half a host's name is another host, which must not
    // get the token.
    let set_api_url = Callback::new(move |url| state.api_url.set(url));

    view! {
        <div class="stack tight">
            <div class="fields">
                <LinkField name=key::REPO label=REPOSITORY placeholder=usual_repo />
                {children.map(|children| children())}
                <TextField label="Token" kind="password" value=state.token on_input=set_token />
            </div>
            <p class="muted">{move || token_notice(&state.api_url.read())}</p>
            <Show when=move || state.host().is_page()>
                <KeepToken />
            </Show>
            <Folded title="GitHub Enterprise">
                <Entry
                    label="API URL"
                    placeholder="https://HOST/api/v3"
                    action="Use"
                    on_enter=set_api_url
                />
            </Folded>
        </div>
    }
    .into_any()
}

#[component]
fn KeepToken() -> impl IntoView {
    let state = use_shared();
    let stored = state.host().kept(&state.api_url.get_untracked());
    let is_kept = RwSignal::new(!stored.is_empty());

    let token_to_keep = move || {
        if is_kept.get() {
            state.token.get()
        } else {
            String::new()
        }
    };
    // Only a change is stored, so that a visit that touches nothing stores nothing.
    Effect::watch(
        token_to_keep,
        move |token: &String, _, _| state.host().keep(&state.api_url.get_untracked(), token),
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
