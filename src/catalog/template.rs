//! Values with `{placeholders}`: matrix rows, paths, artifact names and workflow inputs.

use serde_json::Value;

use crate::text;

/// Placeholders whose value is the same on every device.
pub const OF_EXPORT: [&str; 6] = [
    "model",
    "model_safe",
    "config",
    "config_id",
    "export_id",
    "args",
];
/// Placeholders that depend on the device.
pub const OF_CELL: [&str; 5] = ["cell_id", "device", "variant", "platform", "pool"];
/// Placeholders for how long a job may take. Only a matrix row can have them.
pub const OF_JOB: [&str; 2] = ["timeout_minutes", "budget_minutes"];
/// The parts of a request that a workflow input can carry, besides `params.KEY`.
pub const OF_REQUEST: [&str; 12] = [
    "models", "devices", "configs", "suite", "os", "exclude", "options", "against", "head",
    "repeat", "pr", "nonce",
];

/// A run of literal text, and the placeholder that follows it.
pub struct TemplatePiece<'a> {
    pub literal: &'a str,
    pub placeholder: Option<&'a str>,
}

/// `a{b}c` is the pieces `a{b}` and `c`. A brace without its partner is literal text.
pub fn pieces(template: &str) -> impl Iterator<Item = TemplatePiece<'_>> {
    template.split_inclusive('}').map(|piece| {
        let unclosed = piece.strip_suffix('}');

        match unclosed.and_then(|text| text.rsplit_once('{')) {
            Some((literal, name)) => TemplatePiece {
                literal,
                placeholder: Some(name),
            },
            None => TemplatePiece {
                literal: piece,
                placeholder: None,
            },
        }
    })
}

/// The placeholder, if that is all the template is.
pub fn whole(template: &str) -> Option<&str> {
    let name = template.strip_prefix('{')?.strip_suffix('}')?;
    (!name.contains(['{', '}'])).then_some(name)
}

/// Every placeholder in a text.
pub fn names_in_text(template: &str) -> Vec<&str> {
    pieces(template)
        .filter_map(|piece| piece.placeholder)
        .collect()
}

/// Every placeholder in a value, at any depth.
pub fn names(template: &Value) -> Vec<&str> {
    match template {
        Value::String(text) => names_in_text(text),
        Value::Array(items) => items.iter().flat_map(names).collect(),
        Value::Object(members) => members.values().flat_map(names).collect(),
        _ => Vec::new(),
    }
}

pub fn depends_on_device(template: &Value) -> bool {
    names(template)
        .iter()
        .any(|name| OF_CELL.contains(name) || name.starts_with("device."))
}

pub fn fill_text(template: &str, lookup: &dyn Fn(&str) -> Value) -> String {
    let mut filled = String::new();

    for piece in pieces(template) {
        filled += piece.literal;
        if let Some(name) = piece.placeholder {
            filled += &text::plain(&lookup(name));
        }
    }
    filled
}

/// Fills a value at any depth. A placeholder that stands alone keeps its value's type.
pub fn fill(template: &Value, lookup: &dyn Fn(&str) -> Value) -> Value {
    match template {
        Value::String(text) => match whole(text) {
            Some(name) => lookup(name),
            None => fill_text(text, lookup).into(),
        },
        Value::Array(items) => items.iter().map(|item| fill(item, lookup)).collect(),
        Value::Object(members) => members
            .iter()
            .map(|(key, item)| (key.clone(), fill(item, lookup)))
            .collect(),
        other => other.clone(),
    }
}

/// The template as a glob that every filling of it fits.
pub fn as_glob(template: &str) -> String {
    fill_text(template, &|_| "*".into())
}
