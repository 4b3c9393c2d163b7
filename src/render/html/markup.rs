//! Builds HTML so that text can't become anything else.

use std::fmt::{self, Display};

/// HTML in which every text is escaped already.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Markup(String);

impl Markup {
    pub fn text(text: &str) -> Self {
        Self(escaped(text))
    }
}

impl Display for Markup {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl FromIterator<Self> for Markup {
    fn from_iter<Parts: IntoIterator<Item = Self>>(parts: Parts) -> Self {
        Self(parts.into_iter().map(|part| part.0).collect())
    }
}

/// An element of HTML or SVG, until it is given its content.
pub struct Element {
    name: &'static str,
    attributes: String,
}

pub fn element(name: &'static str) -> Element {
    Element {
        name,
        attributes: String::new(),
    }
}

impl Element {
    pub fn with(mut self, name: &'static str, value: impl Display) -> Self {
        self.attributes += &attribute(name, &value.to_string());
        self
    }

    pub fn class(self, class: &str) -> Self {
        self.with("class", class)
    }

    pub fn around(self, parts: impl IntoIterator<Item = Markup>) -> Markup {
        let Self { name, attributes } = self;
        let content = Markup::from_iter(parts);

        Markup(format!("<{name}{attributes}>{content}</{name}>"))
    }

    pub fn text(self, text: &str) -> Markup {
        self.around([Markup::text(text)])
    }

    pub fn empty(self) -> Markup {
        self.around([])
    }
}

/// ` name="value"`, with the space that parts it from what comes before.
pub fn attribute(name: &'static str, value: &str) -> String {
    format!(r#" {name}="{}""#, escaped(value))
}

/// The file may be printed to a workflow's log, where a new line or `##[` could start a command.
fn escaped(text: &str) -> String {
    let mut html = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '&' => html += "&amp;",
            '<' => html += "&lt;",
            '>' => html += "&gt;",
            '"' => html += "&quot;",
            '#' => html += "&#35;",
            '\n' => html += "&#10;",
            _ if c.is_control() => html.push(' '),
            _ => html.push(c),
        }
    }
    html
}
