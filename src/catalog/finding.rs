//! Problems in a catalog, each tied to its place in the text.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::text::cause_and_next;

/// Where a problem is shown that has no place of its own.
pub const START_OF_TEXT: Range<usize> = 0..0;

#[derive(Debug, Clone, PartialEq)]
pub struct Finding {
    /// Otherwise it is a warning, and the catalog can still be used.
    pub is_error: bool,
    /// Bytes of the catalog's text.
    pub span: Range<usize>,
    pub cause: String,
    pub next: String,
}

impl Finding {
    pub fn error(span: Range<usize>, cause: impl Into<String>, next: impl Into<String>) -> Self {
        Self {
            is_error: true,
            span,
            cause: cause.into(),
            next: next.into(),
        }
    }

    pub fn one_line(&self, toml: &str) -> String {
        let before = toml.bytes().take(self.span.start);
        let line = 1 + before.filter(|&byte| byte == b'\n').count();

        format!("line {line}: {}", cause_and_next(&self.cause, &self.next))
    }
}

/// Gathers findings, and works out where each one is from a path of keys.
///
/// In a list, a step of a path is one of its strings, or a position:
/// `["families", "0", "models", "mv3"]`.
pub struct Findings<'a> {
    root: DeValue<'a>,
    all: Vec<Finding>,
}

impl<'a> Findings<'a> {
    pub fn new(root: DeTable<'a>) -> Self {
        Self {
            root: DeValue::Table(root),
            all: Vec::new(),
        }
    }

    pub fn error(&mut self, path: &[&str], cause: impl Into<String>, next: impl Into<String>) {
        self.all.push(Finding::error(self.span(path), cause, next));
    }

    pub fn warning(&mut self, path: &[&str], cause: impl Into<String>, next: impl Into<String>) {
        self.all.push(Finding {
            is_error: false,
            ..Finding::error(self.span(path), cause, next)
        });
    }

    pub fn extend(&mut self, findings: Vec<Finding>) {
        self.all.extend(findings);
    }

    pub fn into_vec(self) -> Vec<Finding> {
        self.all
    }

    /// The place of the deepest part of the path that the text has.
    fn span(&self, path: &[&str]) -> Range<usize> {
        let mut node = &self.root;
        let mut span = START_OF_TEXT;

        for step in path {
            let Some(found) = child(node, step) else {
                break;
            };
            node = found.get_ref();
            span = found.span();
        }
        span
    }
}

/// A path with one more step at its end.
pub fn below<'a>(path: &[&'a str], step: &'a str) -> Vec<&'a str> {
    [path, &[step]].concat()
}

fn child<'n, 'a>(node: &'n DeValue<'a>, step: &str) -> Option<&'n Spanned<DeValue<'a>>> {
    let DeValue::Array(items) = node else {
        return node.get(step);
    };

    items
        .iter()
        .find(|item| item.get_ref().as_str() == Some(step))
        .or_else(|| items.get(step.parse::<usize>().ok()?))
}
