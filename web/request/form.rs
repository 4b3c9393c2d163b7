//! The controls that make a request.

use leptos::prelude::*;

use super::Typing;
use super::picker::{Picker, picker};
use crate::catalog::Catalog;
use crate::text::{items, plain, settings};
use crate::web::catalog_picker;
use crate::web::parts::{checkbox, field, folded, group, input, live, nothing, switch, text};
use crate::web::state::Shared;

const PICKERS: [Picker; 3] = [
    Picker {
        key: "models",
        label: "Models",
        example: "Search, or paste a hub id",
        options: |catalog| {
            catalog
                .known_models()
                .map(|name| (name.into(), String::new()))
                .collect()
        },
        is_name: |catalog, name| catalog.known_model(name).is_some() || catalog.accepts_name(name),
    },
    Picker {
        key: "devices",
        label: "Devices",
        example: "Default: each platform's own",
        options: |catalog| {
            catalog
                .variants
                .iter()
                .map(|v| (v.label(), format!("{} {}", v.about, v.platform)))
                .collect()
        },
        is_name: |catalog, name| catalog.variant(name).is_ok(),
    },
    Picker {
        key: "configs",
        label: "Configs",
        example: "Default: all that a model has",
        options: |catalog| {
            catalog
                .configs
                .iter()
                .map(|config| (config.name.clone(), settings(&config.args)))
                .collect()
        },
        is_name: |catalog, name| catalog.config(name).is_some(),
    },
];

pub fn form(state: Shared, typing: Typing) -> AnyView {
    let flag = |key: &'static str, label: &str| {
        let value = state.value(key);
        let is_on = Signal::derive(move || !matches!(value.get().as_str(), "" | "false" | "0"));
        checkbox(
            "check",
            label.into(),
            is_on,
            Box::new(move |on| state.set(key, if on { "true" } else { "" })),
        )
    };
    let is_set = |keys: &[&str]| keys.iter().any(|key| !state.peek(key).is_empty());
    let more = vec![
        field(state, "delegates", "Only these delegates", "text", ""),
        field(
            state,
            "exclude",
            "Leave out",
            "text",
            "model:config:device, with *",
        ),
        flag("skip-unsupported", "Skip configs that a model can't run"),
        flag("include-disabled", "Include what is disabled or not ready"),
        live(move || {
            group(
                "stack",
                state
                    .catalog
                    .get()
                    .params
                    .iter()
                    .map(|(key, default)| param(state, key, plain(default)))
                    .collect(),
            )
        }),
    ];
    let ab = vec![
        field(state, "against", "Base branch or commit", "text", "main"),
        field(state, "repeat", "Runs a side", "number", "5"),
    ];
    let mut parts = vec![
        catalog_picker::picker(state),
        toggles(state, "suite", "Suites", |catalog| {
            catalog.suites.keys().cloned().collect()
        }),
        toggles(state, "os", "Platforms", |catalog| {
            catalog
                .platforms
                .keys()
                .filter(|_| catalog.platforms.len() > 1)
                .cloned()
                .collect()
        }),
    ];
    parts.extend(PICKERS.map(|own| picker(state, typing, own)));
    parts.push(folded(
        "More options",
        is_set(&[
            "delegates",
            "exclude",
            "skip-unsupported",
            "include-disabled",
            "set",
        ]),
        more,
    ));
    parts.push(folded(
        "Compare with a base (A/B)",
        is_set(&["against"]),
        ab,
    ));
    group("card stack", parts)
}

/// One button for each of a few names, which puts it in a list of the request or takes it out.
fn toggles(
    state: Shared,
    key: &'static str,
    label: &'static str,
    names: fn(&Catalog) -> Vec<String>,
) -> AnyView {
    let value = state.value(key);
    let toggle = move |name: String| {
        let chosen = [value.get()];
        let (own, mut others): (Vec<_>, Vec<_>) =
            items(&chosen).partition(|item| item.eq_ignore_ascii_case(&name));
        others.extend(own.is_empty().then_some(name.as_str()));
        let next = others.join(",");
        switch(
            "chip",
            name.clone(),
            Some(!own.is_empty()),
            Box::new(move || state.set(key, &next)),
        )
    };
    live(move || match names(&state.catalog.get()) {
        none if none.is_empty() => nothing(),
        names => group(
            "field",
            vec![
                text("name", label),
                group("row", names.into_iter().map(toggle).collect()),
            ],
        ),
    })
}

fn param(state: Shared, key: &str, default: String) -> AnyView {
    let (all, prefix) = (state.value("set"), format!("{key}="));
    let own = prefix.clone();
    let value = Signal::derive(move || {
        all.get()
            .lines()
            .find_map(|line| line.strip_prefix(&own))
            .unwrap_or_default()
            .to_owned()
    });
    let set = move |typed: String| {
        let mut lines: Vec<String> = all
            .get_untracked()
            .lines()
            .filter(|line| !line.starts_with(&prefix))
            .map(Into::into)
            .collect();
        lines.extend((!typed.is_empty()).then(|| format!("{prefix}{typed}")));
        state.set("set", &lines.join("\n"));
    };
    input(key.into(), "text", default, value, Box::new(set))
}
