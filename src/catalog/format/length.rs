//! A length of time, as people write it.

use std::borrow::Cow;
use std::time::Duration;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::{text, time};

/// Such as `"90s"`, `"10m"` or `"1h 30m"`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Length(pub Duration);

impl Length {
    /// The `title` of a length's schema. Its type alone doesn't tell which values are allowed.
    pub const TITLE: &str = "Length of time";

    pub fn read(written: &Value) -> Option<Self> {
        time::parse_length(&text::plain(written)).map(Self)
    }
}

impl<'de> Deserialize<'de> for Length {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let written = Value::deserialize(from)?;
        Self::read(&written)
            .ok_or_else(|| D::Error::custom(format!("{written} is not a length of time")))
    }
}

impl JsonSchema for Length {
    fn schema_name() -> Cow<'static, str> {
        Self::TITLE.into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "title": Self::TITLE, "type": "string" })
    }
}
