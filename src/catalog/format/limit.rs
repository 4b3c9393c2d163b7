//! The value of `min` and `max`: a number, with or without a unit.

use std::borrow::Cow;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::text;

/// Longer than any number that a person writes, so that a long string is not parsed at every byte.
const LONGEST_NUMBER: usize = 64;

/// A bound on a metric's value, written as `0.75` or `"50 MB"`.
#[derive(Debug, Clone, PartialEq)]
pub struct Limit {
    pub value: f64,
    /// As it was written. Empty for a bare number.
    pub unit: String,
}

impl Limit {
    /// The `title` of a limit's schema. Its types alone don't tell which values are allowed.
    pub const TITLE: &str = "Limit";

    pub fn read(written: &Value) -> Option<Self> {
        let written = text::plain(written);
        let written = written.trim();

        // The longest start that is a number, since the `e` in "1e3 ms" is no unit.
        let number_until = |end: usize| Some((text::finite(written.get(..end)?)?, end));
        let mut ends = (1..=written.len().min(LONGEST_NUMBER)).rev();
        let (value, end) = ends.find_map(number_until)?;

        let unit = written[end..].trim();
        (unit.is_empty() || is_unit(unit)).then(|| Self {
            value,
            unit: unit.into(),
        })
    }
}

/// What is left of "1,500 MB" or "1m30s" is more of the number, and no unit.
fn is_unit(rest: &str) -> bool {
    let starts_well = rest.starts_with(|c: char| c.is_alphabetic() || "%/°$".contains(c));
    starts_well && !rest.contains(|c: char| c.is_ascii_digit())
}

impl fmt::Display for Limit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.unit.as_str() {
            "" => write!(out, "{}", self.value),
            unit => write!(out, "{} {unit}", self.value),
        }
    }
}

impl<'de> Deserialize<'de> for Limit {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let written = Value::deserialize(from)?;
        Self::read(&written).ok_or_else(|| D::Error::custom(format!("{written} is not a limit")))
    }
}

impl JsonSchema for Limit {
    fn schema_name() -> Cow<'static, str> {
        Self::TITLE.into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "title": Self::TITLE, "type": ["number", "string"] })
    }
}
