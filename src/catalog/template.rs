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
/// The parts of a request that a workflow input can carry, besides `params.KEY`.
pub const OF_REQUEST: [&str; 11] = [
    "models", "devices", "configs", "suite", "os", "exclude", "options", "against", "repeat", "pr",
    "nonce",
];

/// The template as runs of literal text, each with the placeholder that follows it.
pub fn pieces(template: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    template.split_inclusive('}').map(|piece| {
        match piece
            .strip_suffix('}')
            .and_then(|rest| rest.rsplit_once('{'))
        {
            Some((literal, name)) => (literal, Some(name)),
            None => (piece, None),
        }
    })
}

/// The placeholder, if that is all the template is.
pub fn whole(template: &str) -> Option<&str> {
    template
        .strip_prefix('{')?
        .strip_suffix('}')
        .filter(|name| !name.contains(['{', '}']))
}

/// Every placeholder in a value, at any depth.
pub fn names(template: &Value) -> Vec<&str> {
    match template {
        Value::String(text) => pieces(text).filter_map(|piece| piece.1).collect(),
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
    let filled = |name: Option<&str>| {
        name.map(|name| text::plain(&lookup(name)))
            .unwrap_or_default()
    };
    pieces(template).fold(String::new(), |all, (literal, name)| {
        all + literal + &filled(name)
    })
}

/// A placeholder that stands alone keeps its value's type.
pub fn fill(template: &Value, lookup: &dyn Fn(&str) -> Value) -> Value {
    match template {
        Value::String(text) => whole(text).map_or_else(|| fill_text(text, lookup).into(), lookup),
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
