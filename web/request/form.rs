//! The controls that make a request.

use leptos::prelude::*;

use super::picker::NamePicker;
use crate::catalog::Catalog;
use crate::dashboard::key;
use crate::dashboard::remedy;
use crate::dashboard::request::form::{self, ParamField};
use crate::dashboard::request::picker::NameList;
use crate::web::catalog::CatalogPicker;
use crate::web::components::{Checkbox, Folded, LinkField, TextField, Toggle};
use crate::web::state::use_shared;

#[component]
pub fn RequestForm() -> impl IntoView {
    let pickers = NameList::ALL.map(|list| view! { <NamePicker list /> });

    view! {
        <div class="card stack">
            <CatalogPicker />
            <ToggleList name=key::SUITE label=remedy::SUITES offered=form::suites />
            <ToggleList name=key::OS label=remedy::PLATFORMS offered=form::platforms />
            {pickers}
            <MoreOptions />
            <AbOptions />
        </div>
    }
    .into_any()
}

#[component]
fn AbOptions() -> impl IntoView {
    let state = use_shared();
    let usual = Signal::derive(move || form::usual_repeats(&state.catalog.read()));

    view! {
        <Folded title="Compare with a base (A/B)" opens_when=state.derive(form::uses_ab_options)>
            <LinkField name=key::AGAINST label=remedy::BASE placeholder="main" />
            <LinkField name=key::HEAD label=remedy::HEAD placeholder="the branch's latest" />
            <LinkField name=key::REPEAT label=remedy::RUNS_A_SIDE placeholder=usual />
            <Switch name=key::BISECT label=remedy::BISECT />
        </Folded>
    }
    .into_any()
}

/// One button for each of a few names, which puts it in a list of the request or takes it out.
#[component]
fn ToggleList(
    /// The list's name in the link.
    name: &'static str,
    label: &'static str,
    offered: fn(&Catalog) -> Vec<String>,
) -> impl IntoView {
    let state = use_shared();
    let list = state.value(name);
    let items = move || form::with_listed(offered(&state.catalog.read()), &list.get());

    let toggle = move |item: String| {
        let label = item.clone();
        let item = StoredValue::new(item);
        let is_pressed = Signal::derive(move || form::is_listed(&list.get(), &item.get_value()));
        let on_press = move || {
            let toggled = form::toggled(&list.get_untracked(), &item.get_value());
            state.set(name, &toggled);
        };

        view! { <Toggle class="chip" label is_pressed on_press /> }
    };

    view! {
        <Show when=move || !items().is_empty()>
            <div class="field">
                <p class="name">{label}</p>
                <div class="row">
                    <For each=items key=String::clone children=toggle />
                </div>
            </div>
        </Show>
    }
    .into_any()
}

#[component]
fn MoreOptions() -> impl IntoView {
    let state = use_shared();
    let settings = state.value(key::SET);
    let params = move || form::param_fields(&state.catalog.read(), &settings.read());
    // Only a link gives these, but they must be there to be cleared.
    let has_options = state.derive(|link| link.has(key::OPTIONS));

    view! {
        <Folded title=remedy::MORE_OPTIONS opens_when=state.derive(form::uses_more_options)>
            <LinkField name=key::DELEGATES label=remedy::DELEGATES />
            <LinkField
                name=key::EXCLUDE
                label=remedy::LEAVE_OUT
                placeholder="model:config:device, with *"
            />
            <Switch name=key::SKIP_UNSUPPORTED label=remedy::SKIP_UNSUPPORTED />
            <Switch name=key::INCLUDE_DISABLED label=remedy::INCLUDE_DISABLED />
            <Switch name=key::STRICT label=remedy::STRICT />
            <Switch name=key::OVER_BUDGET label=remedy::OVER_BUDGET />
            <Show when=move || has_options.get()>
                <LinkField name=key::OPTIONS label=remedy::OPTIONS />
            </Show>
            <div class="stack">
                <For each=params key=ParamField::clone let:param>
                    <ParamInput param />
                </For>
            </div>
        </Folded>
    }
    .into_any()
}

/// A checkbox for one of the request's switches.
#[component]
fn Switch(name: &'static str, label: &'static str) -> impl IntoView {
    let state = use_shared();
    let is_checked = state.derive(move |link| form::is_switched_on(link.get(name)));
    let on_change = Callback::new(move |is_on| state.set(name, if is_on { "true" } else { "" }));

    view! { <Checkbox label is_checked on_change /> }
}

#[component]
fn ParamInput(param: ParamField) -> impl IntoView {
    let state = use_shared();
    let name = StoredValue::new(param.name.clone());

    let value = state.derive(move |link| form::param_value(link.get(key::SET), &name.get_value()));
    let on_input = Callback::new(move |typed: String| {
        let settings = form::with_param(&state.peek(key::SET), &name.get_value(), &typed);
        state.set(key::SET, &settings);
    });

    view! { <TextField label=param.name placeholder=param.default value on_input /> }
}
