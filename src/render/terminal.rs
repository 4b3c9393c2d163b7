//! Documents and tables as plain text, for a terminal or a log.

use itertools::Itertools;

use super::document::{Document, NextCommand};
use super::escape::log_safe;
use super::table::{Table, TableField};

/// What becomes of the tables that are marked as folded.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Folds {
    Open,
    /// Only their titles are shown, with the flag that opens them.
    Closed,
}

impl Document {
    pub fn plain_text(&self, folds: Folds) -> String {
        log_safe(&ended(self.text_lines(folds)))
    }

    /// The lines are not yet safe for a log.
    pub(super) fn text_lines(&self, folds: Folds) -> Vec<String> {
        let mut lines = vec![self.title.clone()];
        lines.extend_from_slice(&self.lines);

        for table in self.tables_with_rows() {
            lines.push(String::new());
            if table.folded && folds == Folds::Closed {
                lines.push(format!("{}: --all shows them", table.title));
                continue;
            }
            if !table.title.is_empty() {
                lines.push(table.title.clone());
            }
            lines.extend(table.text_lines());
        }

        if let Some(NextCommand { purpose, line }) = &self.command {
            lines.extend([String::new(), purpose.clone()]);
            lines.extend(line.lines().map(|line| format!("  {line}")));
        }
        lines
    }
}

impl Table {
    /// The head and rows in aligned columns, without the title.
    pub fn text(&self) -> String {
        log_safe(&ended(self.text_lines()))
    }

    fn text_lines(&self) -> Vec<String> {
        let table = self.trimmed();
        let head = table.head.iter().map(|name| name.to_ascii_uppercase());
        let head = head.collect_vec();

        let mut rows = vec![head.iter().map(String::as_str).collect_vec()];
        for row in &table.rows {
            rows.push(row.iter().map(TableField::as_str).collect());
        }

        let mut widths = vec![0; head.len()];
        for row in &rows {
            for (width, field) in widths.iter_mut().zip(row) {
                *width = field.chars().count().max(*width);
            }
        }

        rows.iter().map(|row| aligned(row, &widths)).collect()
    }
}

fn aligned(row: &[&str], widths: &[usize]) -> String {
    let fields = row.iter().zip(widths);
    let mut padded = fields.map(|(field, width)| format!("{field:width$}"));

    padded.join("  ").trim_end().to_owned()
}

fn ended(lines: Vec<String>) -> String {
    lines.into_iter().map(|line| line + "\n").collect()
}
