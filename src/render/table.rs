//! Rows under a head, before any format is chosen.

use crate::text::web_link;

/// The most characters of one field that a person is shown. CSV has them all.
pub const MAX_FIELD: usize = 400;
/// A report of this many series fits a screen, so none of its tables is folded.
pub const SHORT_REPORT: usize = 12;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Table {
    pub title: String,
    pub head: Vec<&'static str>,
    pub rows: Vec<Vec<String>>,
    /// Closed in Markdown, and left out of text unless all is asked for.
    pub folded: bool,
    /// The column that holds addresses, which Markdown and the page show as links.
    pub link_column: Option<usize>,
}

/// A table as people see it: without the columns that are empty all the way down, and with every
/// field on one line of bounded length.
#[derive(Debug, Clone, PartialEq)]
pub struct TrimmedTable {
    pub head: Vec<&'static str>,
    pub rows: Vec<Vec<TableField>>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum TableField {
    Text(String),
    /// An address that a browser may follow.
    Link(String),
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
            ..Self::default()
        }
    }

    pub fn folded(self) -> Self {
        Self {
            folded: true,
            ..self
        }
    }

    /// Makes the last column the one that holds links.
    pub fn ending_in_links(self) -> Self {
        Self {
            link_column: self.head.len().checked_sub(1),
            ..self
        }
    }

    pub fn trimmed(&self) -> TrimmedTable {
        let is_used = |&column: &usize| self.rows.iter().any(|row| !row[column].is_empty());
        let used: Vec<usize> = (0..self.head.len()).filter(is_used).collect();

        let trim_row = |row: &Vec<String>| {
            used.iter()
                .map(|&column| self.field(column, &row[column]))
                .collect()
        };
        TrimmedTable {
            head: used.iter().map(|&column| self.head[column]).collect(),
            rows: self.rows.iter().map(trim_row).collect(),
        }
    }

    fn field(&self, column: usize, text: &str) -> TableField {
        let text = one_short_line(text);

        if self.link_column == Some(column) && web_link(&text).is_some() {
            TableField::Link(text)
        } else {
            TableField::Text(text)
        }
    }
}

impl TableField {
    pub fn as_str(&self) -> &str {
        match self {
            Self::Text(text) | Self::Link(text) => text,
        }
    }
}

fn one_short_line(text: &str) -> String {
    let line = text.replace('\n', " ");

    match line.char_indices().nth(MAX_FIELD) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}
