//! Cuts a table's lines into rows and cells.

use crate::error::{Error, Result};
use crate::readers::log::Findings;
use crate::text::count;

/// A comma comes after those that are seldom anything else.
pub const SEPARATORS: [u8; 4] = [b'\t', b';', b',', b'|'];

/// In bytes. A table is held whole, since its last row can settle how its first is read.
const LARGEST: usize = 16 << 20;

pub struct Table {
    pub names: Vec<String>,
    pub separator: u8,
    pub rows: Vec<Row>,

    /// The start of a row whose quotes are still open, and its line.
    open: Option<(usize, String)>,
    size: usize,
    /// The lines that are no rows.
    others: Vec<usize>,
}

pub struct Row {
    pub line: usize,
    /// As many as the table has names.
    pub cells: Vec<String>,
}

/// One row's cells, without their quotes or the space around them.
pub fn cells(row: &str, separator: u8) -> Vec<String> {
    let separator_text = char::from(separator);

    // Setting up a parser takes longer than reading a row.
    if !row.contains('"') {
        return row
            .split(separator_text)
            .map(|cell| cell.trim().into())
            .collect();
    }

    // `a, "b"` has its quotes after a space, where they would count as text.
    let row = row.replace(
        &format!("{separator_text} \""),
        &format!("{separator_text}\""),
    );

    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .buffer_capacity(row.len() + 1)
        .from_reader(row.trim_start_matches(' ').as_bytes());
    let first = reader.records().next().and_then(Result::ok);

    first
        .iter()
        .flatten()
        .map(|cell| cell.trim().into())
        .collect()
}

impl Table {
    pub fn new(names: Vec<String>, separator: u8) -> Self {
        Self {
            names,
            separator,
            rows: Vec::new(),
            open: None,
            size: 0,
            others: Vec::new(),
        }
    }

    pub fn read_line(&mut self, text: &str, found: &mut Findings) -> Result<()> {
        self.size += text.len() + self.names.len();
        if self.size > LARGEST {
            let cause = format!("the table is over the limit of {} MiB", LARGEST >> 20);
            return Err(Error::new(cause, "Split it into several files."));
        }
        if text.contains(char::REPLACEMENT_CHARACTER) {
            return Err(not_utf8());
        }

        let has_odd_quotes = text.matches('"').count() % 2 == 1;
        match self.open.take() {
            Some((line, start)) if has_odd_quotes => {
                self.add_row(line, &(start + " " + text), found)
            }
            Some((line, start)) => {
                self.open = Some((line, start + " " + text));
                Ok(())
            }
            None if has_odd_quotes && self.opens_a_quote(text) => {
                self.open = Some((found.line, text.into()));
                Ok(())
            }
            None => self.add_row(found.line, text, found),
        }
    }

    pub fn end(&self, found: &mut Findings) -> Result<()> {
        if let Some((line, _)) = self.open {
            let cause = format!("line {line}: a quote is opened and never closed");
            return Err(Error::new(cause, "Close it, or get the file again."));
        }

        if let Some(first) = self.others.first() {
            let lines = count(self.others.len(), "line");
            let mention = format!("passed over {lines} beside the table, from line {first}");
            found.mentions.push(mention);
        }
        Ok(())
    }

    pub fn column(&self, index: usize) -> impl Iterator<Item = &str> + Clone {
        self.rows.iter().map(move |row| row.cells[index].as_str())
    }

    /// A quote within a cell, as in `13" laptop`, opens nothing.
    fn opens_a_quote(&self, text: &str) -> bool {
        let mut parts = text.split(char::from(self.separator));
        parts.any(|part| part.trim_start().starts_with('"') && part.matches('"').count() % 2 == 1)
    }

    fn add_row(&mut self, line: usize, text: &str, found: &mut Findings) -> Result<()> {
        let mut cells = cells(text, self.separator);
        let width = self.names.len();
        let filled = cells
            .iter()
            .rposition(|it| !it.is_empty())
            .map_or(0, |last| last + 1);

        // Files that were joined have the header again.
        if filled == 0 || text.starts_with('#') || cells.starts_with(&self.names) {
            return Ok(());
        }
        if filled == 1 && width > 1 {
            self.others.push(line);
            return Ok(());
        }

        // A line loses the tabs at its end, as any white space there.
        let is_short = cells.len() < width && self.separator != b'\t';
        if is_short && found.is_unended {
            found.cut();
        } else if is_short || filled > width {
            return Err(Error::new(
                format!(
                    "the row has {}, and the header {width}",
                    count(cells.len(), "cell")
                ),
                "Give it one for each column, with quotes around any that holds the separator.",
            ));
        } else {
            cells.resize(width, String::new());
            self.rows.push(Row { line, cells });
        }
        Ok(())
    }
}

pub fn not_utf8() -> Error {
    Error::new("the table is not in UTF-8", "Save it as \"CSV UTF-8\".")
}
