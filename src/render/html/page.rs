//! The file around a document: its title, notes, charts, tables and next command.

use itertools::Itertools;

use super::markup::{Markup, element};
use crate::render::document::{Document, NextCommand};
use crate::render::table::{Table, TableField};
use crate::render::terminal::Folds;

/// The policy is a second guard: whatever the file holds, a browser runs and fetches nothing.
const HEAD: &str = r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
"#;
const STYLE: &str = include_str!("style.css");

/// A drawing under a title.
#[derive(Debug, Clone, PartialEq)]
pub struct Chart {
    pub(super) title: String,
    pub(super) drawing: Markup,
    /// How to read it.
    pub(super) legend: String,
    /// A folded one comes after the tables.
    pub(super) folded: bool,
}

impl Document {
    pub fn html(&self, charts: &[Chart], folds: Folds) -> String {
        let (folded, open): (Vec<_>, Vec<_>) = charts.iter().partition(|chart| chart.folded);

        let mut parts = vec![element("h1").text(&self.title)];
        parts.extend(self.lines.iter().map(|line| element("p").text(line)));
        parts.extend(open.iter().map(|chart| chart.section(folds)));
        parts.extend(self.command.as_ref().map(command));
        parts.extend(self.tables_with_rows().map(|it| table_section(it, folds)));
        parts.extend(folded.iter().map(|chart| chart.section(folds)));

        let title = element("title").text(&self.title);
        let main = parts.iter().join("\n");
        format!("{HEAD}{title}\n<style>\n{STYLE}</style>\n<main>\n{main}\n</main>\n</html>\n")
    }
}

impl Chart {
    fn section(&self, folds: Folds) -> Markup {
        let legend = element("figcaption").text(&self.legend);
        let figure = element("figure").around([self.drawing.clone(), legend]);

        section(&self.title, figure, self.folded.then_some(folds))
    }
}

/// Without `folds` it can't be closed.
fn section(title: &str, body: Markup, folds: Option<Folds>) -> Markup {
    let summary = element("summary").text(title);

    match folds {
        Some(Folds::Open) => element("details").with("open", "").around([summary, body]),
        Some(Folds::Closed) => element("details").around([summary, body]),
        None if title.is_empty() => element("section").around([body]),
        None => element("section").around([element("h2").text(title), body]),
    }
}

fn command(NextCommand { purpose, line }: &NextCommand) -> Markup {
    element("section").around([element("p").text(purpose), element("pre").text(line)])
}

fn table_section(table: &Table, folds: Folds) -> Markup {
    let trimmed = table.trimmed();
    let names = trimmed.head.iter().map(|name| element("th").text(name));
    let row = |fields: &Vec<TableField>| {
        let named = trimmed.head.iter().zip(fields);
        element("tr").around(named.map(|(name, field)| table_field(name, field)))
    };

    let head = element("thead").around([element("tr").around(names)]);
    let body = element("tbody").around(trimmed.rows.iter().map(row));
    let rows = element("table").around([head, body]);

    // A wide table scrolls sideways, which a keyboard can do only where it has the focus.
    let frame = element("div").class("scroll").with("tabindex", 0);
    let markup = frame.around([rows]);
    section(&table.title, markup, table.folded.then_some(folds))
}

/// On a narrow screen a row is a list, in which each field shows its column's name.
fn table_field(column: &str, field: &TableField) -> Markup {
    let content = match field {
        TableField::Text(text) => Markup::text(text),
        TableField::Link(url) => element("a").with("href", url).text("open"),
    };
    element("td").with("data-name", column).around([content])
}
