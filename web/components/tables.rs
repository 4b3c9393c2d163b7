//! Tables, and the button that shows more of a long one.

use leptos::prelude::*;

use super::buttons::ExternalLink;
use crate::render::{Table, TableField, TrimmedTable};

/// Five presses lead from 30 rows to 30,000.
const GROWTH_PER_PRESS: usize = 4;

/// How many rows are drawn. Drawing thousands at once would keep the first view waiting.
#[derive(Clone, Copy)]
pub struct RowLimit {
    rows: RwSignal<usize>,
}

impl RowLimit {
    pub fn new(rows: usize) -> Self {
        Self {
            rows: RwSignal::new(rows),
        }
    }

    pub fn get(self) -> usize {
        self.rows.get()
    }

    fn raise(self) {
        self.rows.update(|rows| *rows *= GROWTH_PER_PRESS);
    }
}

/// A button that raises the limit, for as long as there are more rows than that.
#[component]
pub fn ShowMore(
    limit: RowLimit,
    total: Signal<usize>,
    #[prop(default = "Show more".into())] label: Signal<String>,
) -> impl IntoView {
    let has_more = move || total.get() > limit.get();

    view! {
        <Show when=has_more>
            <button type="button" on:click=move |_| limit.raise()>{move || label.get()}</button>
        </Show>
    }
    .into_any()
}

/// A table that scrolls by itself where it is too wide, also by keyboard. The children are its
/// rows.
#[component]
pub fn ScrollingTable(
    #[prop(default = "list")] class: &'static str,
    #[prop(into)] title: String,
    head: Vec<String>,
    children: Children,
) -> impl IntoView {
    let head = head
        .into_iter()
        .map(|name| view! { <th scope="col">{name}</th> })
        .collect_view();

    view! {
        <div class="scroll" tabindex="0" role="group" aria-label=title>
            <table class=class>
                <thead>
                    <tr>{head}</tr>
                </thead>
                <tbody>{children()}</tbody>
            </table>
        </div>
    }
    .into_any()
}

/// One of the library's tables, under its title.
#[component]
pub fn TitledTable(table: Table) -> impl IntoView {
    let TrimmedTable { head, rows } = table.trimmed();
    let head = head.into_iter().map(String::from).collect();
    let rows = rows
        .into_iter()
        .map(|fields| view! { <TableRow fields /> })
        .collect_view();

    view! {
        <div class="stack">
            <h3>{table.title.clone()}</h3>
            <ScrollingTable title=table.title head>{rows}</ScrollingTable>
        </div>
    }
    .into_any()
}

#[component]
fn TableRow(fields: Vec<TableField>) -> impl IntoView {
    let cell = |field| match field {
        TableField::Text(text) => view! { <td>{text}</td> }.into_any(),
        TableField::Link(url) => view! { <td><ExternalLink label="log" url /></td> }.into_any(),
    };

    view! { <tr>{fields.into_iter().map(cell).collect_view()}</tr> }.into_any()
}
