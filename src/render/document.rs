//! One shape for everything that is shown, before any format is chosen.

use super::table::Table;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Document {
    pub title: String,
    pub lines: Vec<String>,
    /// One without rows is never shown.
    pub tables: Vec<Table>,
    /// What to do next, and the shell line that does it.
    pub command: Option<NextCommand>,
}

impl Document {
    pub(super) fn tables_with_rows(&self) -> impl Iterator<Item = &Table> {
        self.tables.iter().filter(|table| !table.rows.is_empty())
    }
}

/// A shell line for the reader to run next.
#[derive(Debug, Clone, PartialEq)]
pub struct NextCommand {
    /// What to say before it.
    pub purpose: String,
    pub line: String,
}
