//! Reads a member in whichever JSON type its writer chose, for `#[serde(deserialize_with)]`.

use indexmap::IndexMap;
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};
use serde_json::{Number, Value};

use crate::json;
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

/// True for `true`, `"true"` and `1`, and false for anything else.
pub fn flag<'de, D: Deserializer<'de>>(json: D) -> Result<bool, D::Error> {
    let value = Value::deserialize(json)?;
    Ok(plain(&value).eq_ignore_ascii_case("true") || number(&value) == Some(1.0))
}

/// None for null and for an empty string.
pub fn unless_blank<'de, D, T>(json: D) -> Result<Option<T>, D::Error>
where
    D: Deserializer<'de>,
    T: DeserializeOwned,
{
    match Value::deserialize(json)? {
        blank if blank.is_null() || blank == "" => Ok(None),
        value => json::read(&value).map(Some).map_err(D::Error::custom),
    }
}

/// What is no object has no members. Some writers put `[]` for an empty one.
pub fn object<'de, D, T>(json: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: DeserializeOwned + Default,
{
    match Value::deserialize(json)? {
        object @ Value::Object(_) => json::read(&object).map_err(D::Error::custom),
        _ => Ok(T::default()),
    }
}

/// The objects in a list. What is no list has none.
pub fn objects<'de, D, T>(json: D) -> Result<Vec<T>, D::Error>
where
    D: Deserializer<'de>,
    T: DeserializeOwned,
{
    let list = Value::deserialize(json)?;
    let items = list.as_array().into_iter().flatten();

    items
        .filter(|item| item.is_object())
        .map(|object| json::read(object).map_err(D::Error::custom))
        .collect()
}

/// A list of objects of which only the first is used. A later item that is no object is left out.
pub fn first_and_others<'de, D, T>(json: D) -> Result<Vec<T>, D::Error>
where
    D: Deserializer<'de>,
    T: DeserializeOwned + Default,
{
    let mut items = or_default::<D, Vec<Value>>(json)?.into_iter();
    let first = items.next();
    let others = items.filter(Value::is_object);

    let read = |item: Value| json::read(&item).map(Option::unwrap_or_default);
    let items = first.into_iter().chain(others).map(read);
    items.collect::<Result<_, _>>().map_err(D::Error::custom)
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
