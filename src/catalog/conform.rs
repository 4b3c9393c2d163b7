//! Walks parsed TOML beside the format's schema, and keeps what fits.
//!
//! Serde stops at its first error. This walk reports every unknown key and wrong type with its
//! place, and leaves a value that serde can read, so that the later checks run too.

use itertools::Itertools;
use serde_json::{Value, json};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::finding::Finding;
use super::format::{Args, Length, Limit, Share};
use crate::text;

/// The table as JSON, less every part that doesn't fit the schema. Each such part adds a finding.
pub fn conform(table: &DeTable, schema: &Value, misfits: &mut Vec<Finding>) -> Value {
    let mut kept = Args::new();

    for (spanned_key, node) in table {
        let key = spanned_key.get_ref().as_ref();
        let member_schema = match schema["properties"].as_object() {
            None => &schema["additionalProperties"],
            Some(known) if known.contains_key(key) => &known[key],
            Some(known) => {
                let cause = format!("Unknown key '{key}'");
                let next = text::suggest(key, known.keys());
                misfits.push(Finding::error(spanned_key.span(), cause, next));
                continue;
            }
        };

        if let Some(value) = conform_value(key, node, member_schema, misfits) {
            kept.insert(key.into(), value);
        }
    }

    kept.into()
}

fn conform_value(
    key: &str,
    node: &Spanned<DeValue>,
    schema: &Value,
    misfits: &mut Vec<Finding>,
) -> Option<Value> {
    let kept = match node.get_ref() {
        DeValue::Table(table) if allows(schema, "object") => Some(conform(table, schema, misfits)),
        DeValue::Array(items) if allows(schema, "array") => {
            Some(conform_items(key, items, &schema["items"], misfits))
        }
        other => scalar(other).and_then(|value| conform_scalar(value, schema)),
    };

    if kept.is_none() {
        let cause = format!("'{key}' can't take this {}", node.get_ref().type_str());
        let next = format!("Write {}.", wanted(key, schema));
        misfits.push(Finding::error(node.span(), cause, next));
    }
    kept
}

fn conform_items(
    key: &str,
    items: &[Spanned<DeValue>],
    item_schema: &Value,
    misfits: &mut Vec<Finding>,
) -> Value {
    let mut kept = Vec::new();

    for item in items {
        match conform_value(key, item, item_schema, misfits) {
            Some(value) => kept.push(value),
            // Later findings name a table by its position, so an empty one holds the place.
            None if is_struct(item_schema) => kept.push(json!({})),
            None => {}
        }
    }

    kept.into()
}

/// A single value as JSON, which has no dates and no infinite numbers.
fn scalar(value: &DeValue) -> Option<Value> {
    match value {
        DeValue::String(text) => Some(json!(text)),
        DeValue::Boolean(flag) => Some(json!(flag)),
        DeValue::Integer(whole) => {
            let whole = i64::from_str_radix(whole.as_str(), whole.radix()).ok()?;
            Some(whole.into())
        }
        DeValue::Float(number) => text::finite(number.as_str()).map(Value::from),
        DeValue::Datetime(_) | DeValue::Array(_) | DeValue::Table(_) => None,
    }
}

fn conform_scalar(value: Value, schema: &Value) -> Option<Value> {
    if is_share(schema) {
        return Share::read(&value).map(Value::from);
    }
    if is_limit(schema) {
        return Limit::read(&value).map(|_| value);
    }
    if is_length(schema) {
        return Length::read(&value).map(|_| value);
    }

    // A word may be typed in any letter case. Serde gets the schema's spelling.
    if let Some(words) = schema["enum"].as_array() {
        let typed = value.as_str()?;
        let is_typed = |word: &&Value| text::plain(word).eq_ignore_ascii_case(typed);
        return words.iter().find(is_typed).cloned();
    }

    let fits = match &value {
        Value::String(_) => allows(schema, "string"),
        Value::Bool(_) => allows(schema, "boolean"),
        number => allows_number(schema, number),
    };
    fits.then_some(value)
}

fn allows_number(schema: &Value, number: &Value) -> bool {
    let has_type = allows(schema, "number") || (number.is_i64() && allows(schema, "integer"));
    let minimum = schema["minimum"].as_f64().unwrap_or(f64::MIN);

    has_type && number.as_f64().is_some_and(|number| number >= minimum)
}

/// Whether the schema takes a JSON type. One that names no type takes them all.
fn allows(schema: &Value, json_type: &str) -> bool {
    match &schema["type"] {
        Value::Null => true,
        Value::Array(types) => types.iter().any(|name| name == json_type),
        name => name == json_type,
    }
}

/// Whether the schema is of a table with fixed keys.
fn is_struct(schema: &Value) -> bool {
    schema["properties"].is_object()
}

fn is_share(schema: &Value) -> bool {
    schema["title"] == Share::TITLE
}

fn is_limit(schema: &Value) -> bool {
    schema["title"] == Limit::TITLE
}

fn is_length(schema: &Value) -> bool {
    schema["title"] == Length::TITLE
}

/// What the key takes, in words that follow "Write".
fn wanted(key: &str, schema: &Value) -> String {
    if is_share(schema) {
        return r#"a share between 0 and 1, like "5%" or 0.05"#.into();
    }
    if is_limit(schema) {
        return r#"a number, or one with a unit in quotes, like 0.75 or "50 MB""#.into();
    }
    if is_length(schema) {
        return r#"a length of time with its unit, in quotes, like "90s" or "1h 30m""#.into();
    }
    if let Some(words) = schema["enum"].as_array() {
        return format!("one of: {}", words.iter().map(text::plain).join(", "));
    }
    if is_struct(&schema["items"]) && !is_struct(schema) {
        return format!("each entry under a [[{key}]] heading");
    }
    if schema["items"]["type"] == "string" {
        return r#"a list of strings, like ["a", "b"]"#.into();
    }

    let kind = match schema["type"].as_str() {
        Some("string") => "a string in quotes",
        Some("boolean") => "true or false",
        Some("integer") => "a whole number",
        Some("number") => "a number",
        Some("array") => "a list, like [4, 8]",
        Some("object") => "a table, like { key = value }",
        None if is_struct(schema) => "a table, like { key = value }",
        _ => "a string, a finite number, true, false, a list or a table",
    };
    match schema.get("minimum") {
        Some(minimum) => format!("{kind}, {minimum} or more"),
        None => kind.into(),
    }
}
