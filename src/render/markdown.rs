//! Documents as Markdown, for a step summary or a pull request's comment.

use itertools::Itertools;

use super::document::{Document, NextCommand};
use super::escape::log_safe;
use super::table::{MAX_FIELD, Table, TableField};
use crate::text::count;

/// GitHub drops a step summary of over 1 MiB whole. This leaves room for a second document.
pub const SUMMARY_LIMIT: usize = 480_000;
/// GitHub refuses a comment of over 65,536 characters. This leaves room for a marker and a link.
pub const COMMENT_LIMIT: usize = 65_000;
/// About a screenful, so that the lines above the tables never push those out of sight.
const MAX_LINES: usize = 40;
/// The bytes kept free for each table, which are enough for its title, head and closing lines.
const FRAME: usize = 600;

impl Document {
    /// At most `limit` bytes. Earlier tables get the room first.
    pub fn markdown(&self, limit: usize) -> String {
        let heading = format!("### {}\n\n", escaped(&self.title));
        let mut blocks = Vec::new();

        if !self.lines.is_empty() {
            blocks.push(bullets(&self.lines));
        }

        // Half a command would do harm, so one that crowds out the tables is left out whole.
        let command = self.command.iter().filter(|it| it.line.len() < limit / 4);
        blocks.extend(command.map(command_block));

        let reserved = heading.len() + FRAME * self.tables.len();
        for table in self.tables_with_rows() {
            let taken = reserved + blocks.join("\n").len();
            blocks.push(section(table, limit.saturating_sub(taken)));
        }

        heading + &blocks.join("\n")
    }
}

/// Each line is indented, so that none can end the block.
pub(super) fn command_block(NextCommand { purpose, line }: &NextCommand) -> String {
    let code = log_safe(line).replace('\n', "\n    ");
    format!("{}\n\n    {code}\n", escaped(purpose))
}

/// `text` is Markdown already.
pub(super) fn link(text: &str, url: &str) -> String {
    format!("[{text}](<{}>)", link_target(url))
}

fn bullets(lines: &[String]) -> String {
    let mut list = String::new();
    for line in lines.iter().take(MAX_LINES) {
        let start: String = line.chars().take(MAX_FIELD).collect();
        list += &format!("- {}\n", escaped(&start));
    }

    if lines.len() > MAX_LINES {
        list += &format!("- … and {} more\n", lines.len() - MAX_LINES);
    }
    list
}

/// A table under its title.
pub(super) fn section(table: &Table, room: usize) -> String {
    let title = escaped(&table.title);
    let body = rows_that_fit(table, room);

    if table.folded {
        format!("<details><summary>{title}</summary>\n\n{body}\n</details>\n")
    } else if title.is_empty() {
        body
    } else {
        format!("#### {title}\n\n{body}")
    }
}

fn rows_that_fit(table: &Table, room: usize) -> String {
    let table = table.trimmed();
    let mut body = row_line(table.head.iter().map(|name| escaped(name)));
    body += &format!("|{}\n", "---|".repeat(table.head.len()));

    for (shown, row) in table.rows.iter().enumerate() {
        let line = row_line(row.iter().map(field));
        if body.len() + line.len() > room {
            let rest = count(table.rows.len() - shown, "row");
            return format!(
                "{body}\n{rest} left out for room. The JSON and CSV formats have them all.\n"
            );
        }
        body += &line;
    }
    body
}

fn row_line(mut fields: impl Iterator<Item = String>) -> String {
    format!("| {} |\n", fields.join(" | "))
}

fn field(field: &TableField) -> String {
    match field {
        TableField::Text(text) => escaped(text),
        TableField::Link(url) => link("open", url),
    }
}

/// The address without the characters that would end the link or its field, or command a runner.
fn link_target(url: &str) -> String {
    url.replace('<', "%3C")
        .replace('>', "%3E")
        .replace("##[", "##%5B")
        .replace('|', "%7C")
        .replace('\\', "%5C")
}

/// One line of Markdown that shows the text as it is, and mentions nobody.
pub(super) fn escaped(text: &str) -> String {
    let chars: Vec<char> = text.chars().collect();
    let is_letter = |index: usize| chars.get(index).is_some_and(|c| c.is_alphanumeric());
    let is_inside_word = |index: usize| index > 0 && is_letter(index - 1) && is_letter(index + 1);

    let mut line = String::new();
    for (index, &c) in chars.iter().enumerate() {
        match c {
            '<' => line += "&lt;",
            '>' => line += "&gt;",
            '&' => line += "&amp;",
            // A zero-width space keeps GitHub from notifying whoever has that name.
            '@' => line += "@&#8203;",
            '_' if is_inside_word(index) => line.push(c),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' => line.extend(['\\', c]),
            _ if c.is_control() => line.push(' '),
            _ => line.push(c),
        }
    }
    line
}
