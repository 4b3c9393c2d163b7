//! Problems in a catalog, each tied to its place in the text.

use std::ops::Range;

use toml::Spanned;
use toml::de::DeValue;

#[derive(Debug, Clone, PartialEq)]
pub struct Finding {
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

    pub fn line(&self, toml: &str) -> usize {
        1 + toml
            .bytes()
            .take(self.span.start)
            .filter(|&byte| byte == b'\n')
            .count()
    }

    pub fn one_line(&self, toml: &str) -> String {
        format!("line {}: {}. {}", self.line(toml), self.cause, self.next)
    }
}

/// Gathers findings by their path of keys.
pub struct Findings<'a> {
    pub root: &'a Spanned<DeValue<'a>>,
    pub all: Vec<Finding>,
}

impl Findings<'_> {
    pub fn error(&mut self, path: &[&str], cause: impl Into<String>, next: impl Into<String>) {
        self.all.push(Finding::error(self.span(path), cause, next));
    }

    pub fn warning(&mut self, path: &[&str], cause: impl Into<String>, next: impl Into<String>) {
        self.all.push(Finding {
            is_error: false,
            ..Finding::error(self.span(path), cause, next)
        });
    }

    /// The deepest part of the path that the text has. In an array, a step is a string in it or a position.
    fn span(&self, path: &[&str]) -> Range<usize> {
        let (mut node, mut span) = (self.root, 0..0);
        for step in path {
            let child = match node.get_ref() {
                DeValue::Array(items) => items
                    .iter()
                    .find(|item| item.get_ref().as_str() == Some(step))
                    .or_else(|| items.get(step.parse::<usize>().ok()?)),
                other => other.get(*step),
            };
            let Some(child) = child else { break };
            (node, span) = (child, child.span());
        }
        span
    }
}
