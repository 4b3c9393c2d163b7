//! Phrases that messages are made of.

use std::fmt::Display;

use itertools::Itertools;

/// `1 job`, `12 jobs`.
pub fn count(n: usize, noun: &str) -> String {
    if n == 1 || noun.ends_with('s') {
        format!("{n} {noun}")
    } else {
        format!("{n} {noun}s")
    }
}

/// `a, b and 3 more`: a list that stops after `most` items.
pub fn some_of<S: AsRef<str>>(all: impl IntoIterator<Item = S>, most: usize) -> String {
    let all: Vec<S> = all.into_iter().collect();
    let shown = all.iter().take(most).map(AsRef::as_ref).join(", ");

    match all.len().saturating_sub(most) {
        0 => shown,
        rest => format!("{shown} and {rest} more"),
    }
}

/// The first of many lines, and one that counts the rest: `… and 3 more notes`.
pub fn first_few(mut lines: Vec<String>, noun: &str) -> Vec<String> {
    /// More would push what they are about off the screen.
    const MOST_LINES: usize = 8;

    if lines.len() > MOST_LINES {
        let rest = count(lines.len() - MOST_LINES, &format!("more {noun}"));
        lines.truncate(MOST_LINES);
        lines.push(format!("… and {rest}"));
    }
    lines
}

/// `12 series: 1 regressed, 11 unchanged`, from each part's label and size.
pub fn headline(noun: &str, parts: Vec<(&str, usize)>) -> String {
    let total = count(parts.iter().map(|(_, n)| n).sum(), noun);
    if parts.is_empty() {
        return total;
    }

    let mut parts = parts.iter().map(|(label, n)| format!("{n} {label}"));
    format!("{total}: {}", parts.join(", "))
}

/// `No models. Name some.`: a cause and its next step, if it has one, on one line.
pub fn cause_and_next(cause: &str, next: impl Display) -> String {
    format!("{cause}. {next}").trim_end().into()
}
