//! Checks parsed TOML against the format, and keeps what fits so that later checks can still run.

use serde_json::{Value, json};
use toml::Spanned;
use toml::de::DeValue;

use super::format::Field;
use super::{Args, Finding};
use crate::text;

pub enum Shape {
    Text,
    /// A list of strings, or one string.
    Texts,
    Flag,
    Whole,
    Share,
    Any,
    OneOf(&'static [&'static str]),
    List(&'static Shape),
    /// A table whose keys the author chooses.
    Named(&'static Shape),
    Table(&'static [Field]),
}

impl Shape {
    /// The value as JSON, less every part that doesn't fit. Each such part adds a finding.
    pub fn keep(
        &self,
        key: &str,
        node: &Spanned<DeValue>,
        findings: &mut Vec<Finding>,
    ) -> Option<Value> {
        let kept = match (self, node.get_ref()) {
            (Self::Text | Self::Any, DeValue::String(text)) => Some(json!(text)),
            (Self::Texts, DeValue::String(text)) => Some(json!([text])),
            (Self::Flag | Self::Any, DeValue::Boolean(flag)) => Some(json!(flag)),
            (Self::Whole | Self::Any, DeValue::Integer(whole)) => {
                i64::from_str_radix(whole.as_str(), whole.radix())
                    .ok()
                    .map(Value::from)
            }
            (Self::Any, DeValue::Float(number)) => text::finite(number.as_str()).map(Value::from),
            (Self::Share, DeValue::Float(number)) => text::share(number.as_str()).map(Value::from),
            (Self::Share, DeValue::String(share)) => text::share(share).map(Value::from),
            (Self::OneOf(choices), DeValue::String(text)) => choices
                .iter()
                .find(|choice| choice.eq_ignore_ascii_case(text))
                .map(|choice| json!(choice)),
            (Self::Texts | Self::List(_) | Self::Any, DeValue::Array(items)) => {
                let item = self.item();
                // A misfit among tables leaves an empty one, so that positions in later findings stay right.
                let gap = || matches!(item, Self::Table(_)).then(|| json!({}));
                Some(
                    items
                        .iter()
                        .filter_map(|node| item.keep(key, node, findings).or_else(gap))
                        .collect(),
                )
            }
            (Self::Named(_) | Self::Table(_) | Self::Any, DeValue::Table(table)) => {
                let mut kept = Args::new();
                for (name, node) in table {
                    if let Some(value) = self
                        .member(name, findings)
                        .and_then(|s| s.keep(name.get_ref(), node, findings))
                    {
                        kept.insert(name.get_ref().to_string(), value);
                    }
                }
                Some(kept.into())
            }
            _ => None,
        };
        if kept.is_none() {
            let cause = format!("'{key}' can't take this {}", node.get_ref().type_str());
            findings.push(Finding::error(
                node.span(),
                cause,
                format!("Write {}.", self.wanted(key)),
            ));
        }
        kept
    }

    fn item(&self) -> &Self {
        match self {
            Self::List(item) | Self::Named(item) => item,
            Self::Texts => &Self::Text,
            _ => &Self::Any,
        }
    }

    fn member(
        &self,
        name: &Spanned<std::borrow::Cow<str>>,
        findings: &mut Vec<Finding>,
    ) -> Option<&Self> {
        let Self::Table(fields) = self else {
            return Some(self.item());
        };
        let key = name.get_ref();
        let field = fields.iter().find(|field| field.0 == key);
        if field.is_none() {
            let next = text::suggest(key, fields.iter().map(|field| field.0));
            findings.push(Finding::error(
                name.span(),
                format!("Unknown key '{key}'"),
                next,
            ));
        }
        field.map(|field| &field.1)
    }

    fn wanted(&self, key: &str) -> String {
        match self {
            Self::Text => "a string in quotes".into(),
            Self::Texts => "a list of strings, like [\"a\", \"b\"]".into(),
            Self::Flag => "true or false".into(),
            Self::Whole => "a whole number".into(),
            Self::Share => "a share between 0 and 1, like \"5%\" or 0.05".into(),
            Self::Any => "a string, a finite number, true, false, a list or a table".into(),
            Self::OneOf(choices) => format!("one of: {}", choices.join(", ")),
            Self::List(Self::Table(_)) => format!("each entry under a [[{key}]] heading"),
            Self::List(_) => "a list, like [4, 8]".into(),
            Self::Named(_) | Self::Table(_) => "a table, like { key = value }".into(),
        }
    }
}
