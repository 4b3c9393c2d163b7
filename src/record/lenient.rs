//! Reads a member in whichever JSON type its writer chose, for `#[serde(deserialize_with)]`.

use indexmap::IndexMap;
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_json::{Number, Value};

use crate::text::{self, plain};

/// A number, or a string that holds one.
pub fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| text::finite(value.as_str()?))
}

/// Null reads as if the member were left out.
pub fn or_default<'de, D, T>(json: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de> + Default,
{
    Ok(Option::deserialize(json)?.unwrap_or_default())
}

/// Any value as text, so that a version may be `14` or `"14"`.
pub fn text<'de, D: Deserializer<'de>>(json: D) -> Result<String, D::Error> {
    Value::deserialize(json).map(into_text)
}

/// As [`text`], with None for no text.
pub fn optional_text<'de, D: Deserializer<'de>>(json: D) -> Result<Option<String>, D::Error> {
    let text = text(json)?;
    Ok((!text.is_empty()).then_some(text))
}

/// An object with each value as text.
pub fn texts<'de, D: Deserializer<'de>>(json: D) -> Result<IndexMap<String, String>, D::Error> {
    let members: IndexMap<String, Value> = or_default(json)?;
    let as_text = |(key, value)| (key, into_text(value));

    Ok(members.into_iter().map(as_text).collect())
}

/// An id written as `7`, `7.0` or `"7"`.
pub fn id<'de, D: Deserializer<'de>>(json: D) -> Result<Option<u64>, D::Error> {
    let Some(text) = optional_text(json)? else {
        return Ok(None);
    };

    match text.trim().trim_end_matches(".0").parse() {
        Ok(id) => Ok(Some(id)),
        Err(_) => Err(D::Error::custom(format!(
            "'{text}' can't be an id, which is a whole number"
        ))),
    }
}

/// A time in any spelling that [`crate::time::parse`] knows.
pub fn time<'de, D: Deserializer<'de>>(json: D) -> Result<Option<i64>, D::Error> {
    let Some(text) = optional_text(json)? else {
        return Ok(None);
    };

    match crate::time::parse(&text) {
        Some(seconds) => Ok(Some(seconds)),
        None => Err(D::Error::custom(format!(
            "'{text}' can't be a timestamp, which is epoch seconds or like 2026-01-31T12:00:00Z"
        ))),
    }
}

/// A list of samples, or a single one. None stands for null, which is also how NaN reads.
pub fn samples<'de, D: Deserializer<'de>>(json: D) -> Result<Vec<Option<Number>>, D::Error> {
    let values = match Value::deserialize(json)? {
        Value::Array(values) => values,
        Value::Null => Vec::new(),
        single => vec![single],
    };

    let sample = |value: Value| match value {
        Value::Null => Ok(None),
        Value::Number(number) => Ok(Some(number)),
        other => match number(&other) {
            Some(number) => Ok(Number::from_f64(number)),
            None => Err(D::Error::custom(format!(
                "it has the value {other}, which is no number"
            ))),
        },
    };
    values.into_iter().map(sample).collect()
}

fn into_text(value: Value) -> String {
    match value {
        Value::String(text) => text,
        other => plain(&other),
    }
}
