//! Small pieces that every view uses. Each erases its type, so that the module holds its code once.

use leptos::prelude::*;

use super::state::{Shared, spawn};
use crate::error::Error;
use crate::render::Table;

pub type Views = Vec<AnyView>;

/// A part that is drawn again when a signal that it reads changes.
pub fn live(draw: impl Fn() -> AnyView + Send + Sync + 'static) -> AnyView {
    fn erased(draw: Box<dyn Fn() -> AnyView + Send + Sync>) -> AnyView {
        (move || draw()).into_any()
    }
    erased(Box::new(draw))
}

pub fn nothing() -> AnyView {
    ().into_any()
}

pub fn group(class: &'static str, children: Views) -> AnyView {
    view! { <div class=class>{children}</div> }.into_any()
}

pub fn text(class: &'static str, text: impl Into<String>) -> AnyView {
    fn erased(class: &'static str, text: String) -> AnyView {
        view! { <p class=class>{text}</p> }.into_any()
    }
    erased(class, text.into())
}

pub fn heading(text: String) -> AnyView {
    view! { <h2>{text}</h2> }.into_any()
}

/// A region whose changes a screen reader announces.
pub fn announced(content: AnyView) -> AnyView {
    view! { <div role="status">{content}</div> }.into_any()
}

pub fn problem(error: &Error) -> AnyView {
    let (cause, next) = (error.cause.clone(), error.next.to_string());
    view! { <div class="note bad" role="alert"><strong>{cause}</strong><p>{next}</p></div> }
        .into_any()
}

pub fn empty(title: &str, hint: &str, more: Views) -> AnyView {
    group(
        "empty",
        [heading(title.into()), text("muted", hint)]
            .into_iter()
            .chain(more)
            .collect(),
    )
}

pub fn loading(state: Shared, what: &'static str) -> AnyView {
    announced(live(move || {
        text("loading", format!("{what}… {}", state.progress.get()))
    }))
}

pub fn link(label: String, url: String) -> AnyView {
    view! { <a href=url target="_blank" rel="noopener noreferrer">{label}</a> }.into_any()
}

pub fn button(class: &'static str, label: impl Into<String>, act: impl Fn() + 'static) -> AnyView {
    switch(class, label.into(), None, Box::new(act))
}

/// A button that is on or off.
pub fn switch(class: &'static str, label: String, on: Option<bool>, act: Box<dyn Fn()>) -> AnyView {
    view! { <button type="button" class=class aria-pressed=on.map(|on| on.to_string()) on:click=move |_| act()>{label}</button> }.into_any()
}

pub fn folded(title: &'static str, open: bool, children: Views) -> AnyView {
    view! { <details open=open><summary>{title}</summary><div class="stack">{children}</div></details> }.into_any()
}

pub fn input(
    label: String,
    kind: &'static str,
    example: String,
    value: Signal<String>,
    set: Box<dyn Fn(String)>,
) -> AnyView {
    view! {
        <label class="field">
            <span>{label}</span>
            <input type=kind placeholder=example autocomplete="off" spellcheck="false" autocapitalize="none"
                prop:value=move || value.get() on:input=move |event| set(event_target_value(&event)) />
        </label>
    }
    .into_any()
}

/// An input for one value of the link.
pub fn field(
    state: Shared,
    key: &'static str,
    label: &str,
    kind: &'static str,
    example: &str,
) -> AnyView {
    input(
        label.into(),
        kind,
        example.into(),
        state.value(key).into(),
        Box::new(move |value| state.set(key, &value)),
    )
}

/// An input whose value counts only once it is sent, by its button or by Enter.
pub fn entry(
    label: &str,
    example: &str,
    action: &'static str,
    send: Box<dyn Fn(String)>,
) -> AnyView {
    let typed = RwSignal::new(String::new());
    let submit = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        Some(typed.get_untracked().trim().to_owned())
            .filter(|typed| !typed.is_empty())
            .into_iter()
            .for_each(&send);
    };
    let input = input(
        label.into(),
        "text",
        example.into(),
        typed.into(),
        Box::new(move |value| typed.set(value)),
    );
    view! { <form class="entry" on:submit=submit>{input}<button type="submit">{action}</button></form> }.into_any()
}

pub fn checkbox(
    class: &'static str,
    label: String,
    on: Signal<bool>,
    set: Box<dyn Fn(bool)>,
) -> AnyView {
    view! {
        <label class=class>
            <input type="checkbox" prop:checked=move || on.get() on:change=move |event| set(event_target_checked(&event)) />
            <span>{label}</span>
        </label>
    }
    .into_any()
}

/// A choice for one value of the link. Each option is a value and its label.
pub fn select(
    state: Shared,
    key: &'static str,
    label: &'static str,
    chosen: &str,
    mut options: Vec<(String, String)>,
) -> AnyView {
    if !options.iter().any(|option| option.0 == chosen) {
        options.push((chosen.into(), chosen.into()));
    }
    let option = |(value, label): (String, String)| view! { <option prop:selected={value == chosen} value=value.clone()>{label}</option> };
    let options: Vec<_> = options.into_iter().map(option).collect();
    view! {
        <label class="field">
            <span>{label}</span>
            <select on:change=move |event| state.set(key, &event_target_value(&event))>{options}</select>
        </label>
    }
    .into_any()
}

pub fn file_button(
    label: &'static str,
    folder: bool,
    take: Box<dyn Fn(&web_sys::Event)>,
) -> AnyView {
    let input = leptos::html::input()
        .r#type("file")
        .multiple(true)
        .attr("webkitdirectory", folder);
    view! { <label class="file">{input.on(leptos::ev::change, move |event| take(&event))}<span>{label}</span></label> }
        .into_any()
}

/// Where the clipboard can't be written, the text is shown for copying by hand.
pub fn copy_button(state: Shared, label: &'static str, make: Box<dyn Fn() -> String>) -> AnyView {
    let (browser, outcome) = (state.browser(), RwSignal::new(None));
    let copy = move || {
        let text = make();
        spawn(async move {
            outcome.set(Some(
                browser
                    .wait(state.host().copy(&text))
                    .await
                    .map(drop)
                    .ok_or(text),
            ))
        });
    };
    let said = move || match outcome.get() {
        None => nothing(),
        Some(Ok(())) => text("muted", "Copied"),
        Some(Err(by_hand)) => text("code", by_hand),
    };
    group("row", vec![button("", label, copy), announced(live(said))])
}

pub fn csv_button(state: Shared, name: &'static str, make: Box<dyn Fn() -> Table>) -> AnyView {
    button("", "Export CSV", move || {
        state.host().save(&format!("{name}.csv"), &make().csv())
    })
}

pub fn head_cell(name: String) -> AnyView {
    view! { <th scope="col">{name}</th> }.into_any()
}

/// A table that scrolls by itself where it is too wide, also by keyboard.
pub fn scrolling(class: &'static str, title: String, head: Views, rows: Vec<Views>) -> AnyView {
    let rows: Vec<_> = rows
        .into_iter()
        .map(|cells| view! { <tr>{cells}</tr> })
        .collect();
    view! {
        <div class="scroll" tabindex="0" role="group" aria-label=title>
            <table class=class><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table>
        </div>
    }
    .into_any()
}

pub fn cell(device: Option<String>, content: Views) -> AnyView {
    view! { <td data-device=device>{content}</td> }.into_any()
}

pub fn table(table: &Table) -> AnyView {
    let mut rows = table.filled();
    let head = rows.remove(0);
    let field = |(field, name): (String, &String)| match crate::text::web_link(&field)
        .filter(|_| name == "link")
    {
        Some(url) => cell(None, vec![link("log".into(), url.into())]),
        None => cell(None, vec![field.into_any()]),
    };
    let rows = rows
        .into_iter()
        .map(|row| row.into_iter().zip(&head).map(field).collect())
        .collect();
    let title = table.title.clone();
    let body = scrolling(
        "list",
        title.clone(),
        head.iter().cloned().map(head_cell).collect(),
        rows,
    );
    group("stack", vec![view! { <h3>{title}</h3> }.into_any(), body])
}
