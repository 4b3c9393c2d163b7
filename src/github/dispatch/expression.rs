//! Evaluates the `${{ … }}` in a workflow's text, as far as their contexts are known.
//!
//! It parses by recursive descent. What it doesn't understand can be anything.

use super::partial::{ANYTHING, are_equal, is_filled, is_known};

/// Far more than any real expression has, and far less than would overflow the stack.
const MOST_DEPTH: usize = 32;

/// Gives the value of a name such as `github.ref`, which is in lower case.
pub type Context<'a> = &'a dyn Fn(&str) -> String;

/// Null is empty text, and a number is its digits.
#[derive(Clone)]
pub enum Term {
    Text(String),
    Truth(bool),
}

impl Term {
    fn of(truth: Option<bool>) -> Self {
        truth.map_or_else(Self::unknown, Self::Truth)
    }

    fn unknown() -> Self {
        Self::Text(ANYTHING.into())
    }

    pub fn truth(&self) -> Option<bool> {
        match self {
            Self::Text(text) => is_filled(text),
            Self::Truth(truth) => Some(*truth),
        }
    }

    pub fn text(&self) -> &str {
        match self {
            Self::Text(text) => text,
            Self::Truth(true) => "true",
            Self::Truth(false) => "false",
        }
    }

    fn equals(&self, other: &Self) -> Option<bool> {
        match (self, other) {
            (Self::Text(a), Self::Text(b)) => are_equal(a, b),
            (Self::Truth(a), Self::Truth(b)) => Some(a == b),
            _ => None,
        }
    }
}

/// The template's stretches of plain text and its expressions' values, in order.
pub fn evaluate(template: &str, context: Context) -> Vec<Term> {
    let mut terms = Vec::new();
    let mut rest = template.trim();

    while let Some((plain, expression)) = rest.split_once("${{") {
        if !plain.is_empty() {
            terms.push(Term::Text(plain.into()));
        }

        let mut parser = Parser {
            rest: expression,
            context,
            depth: 0,
        };
        let term = parser.either().filter(|_| parser.take("}}"));
        rest = match term {
            Some(_) => parser.rest,
            None => parser.rest.split_once("}}").map_or("", |(_, after)| after),
        };
        terms.push(term.unwrap_or_else(Term::unknown));
    }

    if !rest.is_empty() {
        terms.push(Term::Text(rest.into()));
    }
    terms
}

/// Each of its rules gives None for text that doesn't fit.
struct Parser<'a> {
    rest: &'a str,
    context: Context<'a>,
    depth: usize,
}

impl Parser<'_> {
    fn take(&mut self, token: &str) -> bool {
        let after = self.rest.trim_start().strip_prefix(token);
        self.rest = after.unwrap_or(self.rest);
        after.is_some()
    }

    fn either(&mut self) -> Option<Term> {
        self.chain("||", true, Self::both)
    }

    fn both(&mut self) -> Option<Term> {
        self.chain("&&", false, Self::comparison)
    }

    /// The value is the first operand whose truth is `decisive`, or else the last.
    fn chain(
        &mut self,
        operator: &str,
        decisive: bool,
        operand: fn(&mut Self) -> Option<Term>,
    ) -> Option<Term> {
        let mut value = operand(self)?;

        while self.take(operator) {
            let next = operand(self)?;
            match value.truth() {
                Some(truth) if truth == decisive => {}
                Some(_) => value = next,
                None => value = Term::unknown(),
            }
        }
        Some(value)
    }

    fn comparison(&mut self) -> Option<Term> {
        let left = self.operand()?;

        for (operator, wanted) in [("==", true), ("!=", false)] {
            if self.take(operator) {
                let is_equal = left.equals(&self.operand()?);
                return Some(Term::of(is_equal.map(|is_equal| is_equal == wanted)));
            }
        }
        Some(left)
    }

    fn operand(&mut self) -> Option<Term> {
        if self.depth == MOST_DEPTH {
            return None;
        }

        self.depth += 1;
        let term = if self.take("!") {
            Term::of(self.operand()?.truth().map(|truth| !truth))
        } else if self.take("(") {
            self.either().filter(|_| self.take(")"))?
        } else if self.take("'") {
            self.string()?
        } else {
            self.word()?
        };
        self.depth -= 1;
        Some(term)
    }

    /// What follows the opening quote. Two quotes in a row stand for one.
    fn string(&mut self) -> Option<Term> {
        let mut text = String::new();

        loop {
            let (part, after) = self.rest.split_once('\'')?;
            text += part;
            self.rest = after.strip_prefix('\'').unwrap_or(after);

            if !after.starts_with('\'') {
                return Some(Term::Text(text));
            }
            text.push('\'');
        }
    }

    fn word(&mut self) -> Option<Term> {
        let start = self.rest.trim_start();
        self.rest =
            start.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "._-".contains(c));
        let word = start[..start.len() - self.rest.len()].to_ascii_lowercase();

        if self.take("(") {
            return Some(call(&word, &self.arguments()?));
        }
        Some(match word.as_str() {
            "" => return None,
            "true" | "false" => Term::Truth(word == "true"),
            "null" => Term::Text(String::new()),
            _ if word.parse::<u64>().is_ok_and(|number| number > 0) => Term::Text(word),
            name => Term::Text((self.context)(name)),
        })
    }

    fn arguments(&mut self) -> Option<Vec<Term>> {
        let mut arguments = Vec::new();

        while !self.take(")") {
            arguments.push(self.either()?);
            self.take(",");
        }
        Some(arguments)
    }
}

fn call(function: &str, arguments: &[Term]) -> Term {
    match (function, arguments) {
        ("format", [pattern, values @ ..]) => {
            format(pattern.text(), values).map_or_else(Term::unknown, Term::Text)
        }
        (_, [whole, part]) if is_known(whole.text()) && is_known(part.text()) => {
            let whole = whole.text().to_ascii_lowercase();
            let part = part.text().to_ascii_lowercase();

            Term::of(match function {
                "startswith" => Some(whole.starts_with(&part)),
                "endswith" => Some(whole.ends_with(&part)),
                "contains" => Some(whole.contains(&part)),
                _ => None,
            })
        }
        _ => Term::unknown(),
    }
}

fn format(pattern: &str, values: &[Term]) -> Option<String> {
    /// Calls within calls could otherwise make text of any length.
    const MOST_BYTES: usize = 4096;

    let mut pieces = pattern.split('{');
    let mut text = String::from(pieces.next()?);

    for piece in pieces {
        let (index, plain) = piece.split_once('}').filter(|_| text.len() < MOST_BYTES)?;
        text += values.get(index.parse::<usize>().ok()?)?.text();
        text += plain;
    }
    Some(text)
}
