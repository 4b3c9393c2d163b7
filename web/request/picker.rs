//! A searchable list of names, as an ARIA combobox with a chip for each that is chosen.

use leptos::prelude::*;
use web_sys::{KeyboardEvent, MouseEvent};

use super::Typing;
use crate::catalog::Catalog;
use crate::order::{Order, unique};
use crate::text::items;
use crate::web::parts::{Views, group, live, text};
use crate::web::state::Shared;

const MAX_OPTIONS: usize = 100;

#[derive(Clone, Copy)]
pub struct Picker {
    pub key: &'static str,
    pub label: &'static str,
    pub example: &'static str,
    /// Each name, with a line about it.
    pub options: fn(&Catalog) -> Vec<(String, String)>,
    /// Whether typed text is a whole name, and so counts before it is entered.
    pub is_name: fn(&Catalog, &str) -> bool,
}

pub fn picker(
    state: Shared,
    typing: Typing,
    Picker {
        key,
        label,
        example,
        options,
        is_name,
    }: Picker,
) -> AnyView {
    let (value, id) = (state.value(key), StoredValue::new(state.new_id()));
    let (typed, is_open, active) = (
        RwSignal::new(String::new()),
        RwSignal::new(false),
        RwSignal::new(None::<usize>),
    );
    let chosen = move || unique(items(&[value.get()]).map(String::from));
    let found = Memo::new(move |_| {
        let (search, chosen) = (typed.get().trim().to_ascii_lowercase(), chosen());
        let fits = |(name, about): &(String, String)| {
            !chosen.contains(name)
                && format!("{name} {about}")
                    .to_ascii_lowercase()
                    .contains(&search)
        };
        let mut found: Vec<_> = options(&state.catalog.get())
            .into_iter()
            .filter(fits)
            .collect();
        found.order_by_key(|(name, _)| !name.to_ascii_lowercase().starts_with(&search));
        found.truncate(MAX_OPTIONS);
        found
    });
    let is_whole = move |text: &str| is_name(&state.catalog.get_untracked(), text.trim());
    let add = move |names: &str| {
        state.set(
            key,
            &unique(items(&[value.get_untracked(), names.into()])).join(","),
        );
        typed.set(String::new());
        typing.set(Default::default());
        active.set(None);
        is_open.set(false);
    };
    let on_input = move |event| {
        let text = event_target_value(&event);
        if text.contains([',', ';']) {
            return add(&text);
        }
        typing.set(if is_whole(&text) {
            (key, text.clone())
        } else {
            Default::default()
        });
        typed.set(text);
        active.set(None);
        is_open.set(true);
    };
    let on_key = move |event: KeyboardEvent| {
        let (found, text) = (found.get_untracked(), typed.get_untracked());
        let step = |by: usize, first: usize| {
            (!found.is_empty()).then(|| {
                active
                    .get_untracked()
                    .map_or(first, |at| (at + by) % found.len())
            })
        };
        let last = found.len().saturating_sub(1);
        match event.key().as_str() {
            "ArrowDown" => active.set(step(1, 0)),
            "ArrowUp" => active.set(step(last, last)),
            "Escape" => return is_open.set(false),
            "Enter" => {
                let searched = (!text.trim().is_empty() && !is_whole(&text)).then_some(0);
                return add(active
                    .get_untracked()
                    .or(searched)
                    .and_then(|at| found.get(at))
                    .map_or(&text, |option| &option.0));
            }
            _ => return,
        }
        event.prevent_default();
        is_open.set(true);
    };
    // Leaving the field keeps a whole name or a pasted one, and drops half a search.
    let on_blur = move |_| match typed.try_get_untracked() {
        Some(text) if is_whole(&text) || found.get_untracked().is_empty() => add(&text),
        Some(_) => add(""),
        None => {}
    };
    let option = move |(index, (name, about)): (usize, (String, String))| {
        let (own, is_active) = (name.clone(), active.get() == Some(index));
        // The field keeps the focus, so that its blur doesn't close the list under the pointer.
        let keep_focus = |event: MouseEvent| event.prevent_default();
        view! {
            <li role="option" id=format!("{}-{index}", id.get_value()) aria-selected=is_active.to_string()
                on:mousedown=keep_focus on:click=move |_| add(&own)>{name}" "<small>{about}</small></li>
        }
        .into_any()
    };
    // The list is a window onto the options that keeps the active one in sight.
    let list = move || {
        found
            .get()
            .into_iter()
            .enumerate()
            .skip(active.get().unwrap_or(0).saturating_sub(3))
            .map(option)
            .collect::<Views>()
    };
    let chip = move |name: String| {
        let own = name.clone();
        let remove = move |_| {
            let rest: Vec<_> = untrack(chosen)
                .into_iter()
                .filter(|other| *other != own)
                .collect();
            state.set(key, &rest.join(","));
        };
        view! { <button type="button" class="chip chosen" aria-label=format!("Remove {name}") on:click=remove>{name.clone()}</button> }.into_any()
    };
    let is_shown = move || is_open.get() && !found.with(Vec::is_empty);
    let combobox = view! {
        <div class="combo">
            <input type="text" role="combobox" aria-label=label placeholder=example aria-autocomplete="list" aria-controls=id.get_value()
                autocomplete="off" spellcheck="false" autocapitalize="none" aria-expanded=move || is_shown().to_string()
                aria-activedescendant=move || active.get().map(|index| format!("{}-{index}", id.get_value()))
                prop:value=move || typed.get() on:input=on_input on:keydown=on_key on:blur=on_blur on:click=move |_| is_open.set(true) />
            <ul role="listbox" id=id.get_value() aria-label=format!("Known {key}") tabindex="-1" hidden=move || !is_shown()>{live(move || if is_shown() { list().into_any() } else { ().into_any() })}</ul>
        </div>
    };
    group(
        "field",
        vec![
            text("name", label),
            combobox.into_any(),
            live(move || group("row", chosen().into_iter().map(chip).collect())),
        ],
    )
}
