//! One shape for everything that is shown: a title, some lines, and tables. It renders as text or Markdown.

use super::escape::{csv_field, log_safe, markdown};
use crate::text::{count, web_link};

/// GitHub drops a larger step summary whole, and refuses a larger comment. Both leave room for what else goes there.
pub const SUMMARY_LIMIT: usize = 480_000;
pub const COMMENT_LIMIT: usize = 65_000;
const MAX_LINES: usize = 40;
const MAX_FIELD: usize = 400;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Document {
    pub title: String,
    pub lines: Vec<String>,
    pub tables: Vec<Table>,
    /// What to do next, and the shell line that does it.
    pub command: Option<(String, String)>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Table {
    pub title: String,
    pub head: Vec<&'static str>,
    pub rows: Vec<Vec<String>>,
    /// Closed in Markdown, and left out of text unless all is asked for.
    pub folded: bool,
}

impl Table {
    pub fn new<const N: usize>(
        title: impl Into<String>,
        head: [&'static str; N],
        rows: impl IntoIterator<Item = [String; N]>,
    ) -> Self {
        Self {
            title: title.into(),
            head: head.into(),
            rows: rows.into_iter().map(Vec::from).collect(),
            folded: false,
        }
    }

    pub fn folded(self, folded: bool) -> Self {
        Self { folded, ..self }
    }

    /// The head and the rows, without the columns that are empty all the way down.
    pub fn filled(&self) -> Vec<Vec<String>> {
        let used: Vec<usize> = (0..self.head.len())
            .filter(|&column| self.rows.iter().any(|row| !row[column].is_empty()))
            .collect();
        let field = |text: &str| match text.char_indices().nth(MAX_FIELD) {
            Some((end, _)) => format!("{}…", &text[..end]).replace('\n', " "),
            None => text.replace('\n', " "),
        };
        let head = used
            .iter()
            .map(|&column| self.head[column].into())
            .collect();
        [head]
            .into_iter()
            .chain(
                self.rows
                    .iter()
                    .map(|row| used.iter().map(|&column| field(&row[column])).collect()),
            )
            .collect()
    }

    pub fn text(&self) -> String {
        let mut rows = self.filled();
        rows[0]
            .iter_mut()
            .for_each(|name| name.make_ascii_uppercase());
        let widths: Vec<usize> = (0..rows[0].len())
            .map(|c| {
                rows.iter()
                    .map(|row| row[c].chars().count())
                    .max()
                    .unwrap_or(0)
            })
            .collect();
        let line = |row: &Vec<String>| {
            let padded: Vec<_> = row
                .iter()
                .zip(&widths)
                .map(|(field, width)| format!("{field:width$}"))
                .collect();
            padded.join("  ").trim_end().to_owned() + "\n"
        };
        log_safe(&rows.iter().map(line).collect::<String>())
    }

    fn markdown(&self, room: usize) -> String {
        let rows = self.filled();
        let field = |(column, text): (usize, &String)| match web_link(text)
            .filter(|_| rows[0][column] == "link")
        {
            Some(url) => format!(
                "[open](<{}>)",
                url.replace('<', "%3C")
                    .replace('>', "%3E")
                    .replace('|', "%7C")
                    .replace('\\', "%5C")
            ),
            None => markdown(text),
        };
        let line = |row: &Vec<String>| {
            format!(
                "| {} |\n",
                row.iter()
                    .enumerate()
                    .map(field)
                    .collect::<Vec<_>>()
                    .join(" | ")
            )
        };
        let mut out = format!("{}|{}\n", line(&rows[0]), "---|".repeat(rows[0].len()));
        for (shown, row) in rows[1..].iter().map(line).enumerate() {
            if out.len() + row.len() > room {
                return out
                    + &format!(
                        "\n{} left out for room. The JSON and CSV formats have them all.\n",
                        count(self.rows.len() - shown, "row")
                    );
            }
            out += &row;
        }
        out
    }

    pub fn csv(&self) -> String {
        let head = self.head.iter().map(|name| name.to_string()).collect();
        let line = |row: &Vec<String>| {
            row.iter()
                .map(|field| csv_field(field))
                .collect::<Vec<_>>()
                .join(",")
                + "\n"
        };
        [&head].into_iter().chain(&self.rows).map(line).collect()
    }
}

impl Document {
    fn shown(&self) -> impl Iterator<Item = &Table> {
        self.tables.iter().filter(|table| !table.rows.is_empty())
    }

    pub fn text(&self, all: bool) -> String {
        let mut out: String = [&self.title]
            .into_iter()
            .chain(&self.lines)
            .map(|line| format!("{line}\n"))
            .collect();
        for table in self.shown() {
            out += &match (table.folded && !all, table.title.as_str()) {
                (true, title) => format!("\n{title}: --all shows them\n"),
                (false, "") => format!("\n{}", table.text()),
                (false, title) => format!("\n{title}\n{}", table.text()),
            };
        }
        out.extend(
            self.command
                .iter()
                .map(|(purpose, command)| format!("\n{purpose}\n  {command}\n")),
        );
        log_safe(&out)
    }

    /// At most `limit` bytes. Earlier tables get the room first.
    pub fn markdown(&self, limit: usize) -> String {
        /// Enough for one table's title, head and closing lines.
        const FRAME: usize = 600;
        let mut out = format!("### {}\n\n", markdown(&self.title));
        out.extend(self.lines.iter().take(MAX_LINES).map(|line| {
            format!(
                "- {}\n",
                markdown(&line.chars().take(MAX_FIELD).collect::<String>())
            )
        }));
        if self.lines.len() > MAX_LINES {
            out += &format!("- … and {} more\n", self.lines.len() - MAX_LINES);
        }
        if let Some((purpose, command)) = self
            .command
            .as_ref()
            .filter(|command| command.1.len() < limit / 4)
        {
            out += &format!(
                "\n{}\n\n    {}\n",
                markdown(purpose),
                command.replace(['\n', '\r'], " ")
            );
        }
        for table in self.shown() {
            let (title, body) = (
                markdown(&table.title),
                table.markdown(limit.saturating_sub(out.len() + FRAME * self.tables.len())),
            );
            out += &match (table.folded, title.as_str()) {
                (true, _) => {
                    format!("\n<details><summary>{title}</summary>\n\n{body}\n</details>\n")
                }
                (false, "") => format!("\n{body}"),
                (false, _) => format!("\n#### {title}\n\n{body}"),
            };
        }
        out.replace("\n\n\n", "\n\n")
    }
}
