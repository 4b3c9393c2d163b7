//! Kinds of value that several tables of a catalog use.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use crate::text;

/// Key-value settings, in the order they were written.
pub type Args = serde_json::Map<String, Value>;

/// Whether a rule's glob covers a name. A glob that is left out covers every name.
pub fn covers(pattern: &str, name: &str) -> bool {
    pattern.is_empty() || text::glob(pattern, name)
}

/// A list of strings, which may be written as one string.
///
/// Put `#[serde(with = "OneOrMany")]` on a `Vec<String>`.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a string or a list of strings")]
pub enum OneOrMany {
    One(String),
    Many(Vec<String>),
}

impl OneOrMany {
    pub fn into_vec(self) -> Vec<String> {
        match self {
            Self::One(item) => vec![item],
            Self::Many(items) => items,
        }
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
        Deserialize::deserialize(from).map(Self::into_vec)
    }

    pub fn serialize<S: Serializer>(items: &[String], to: S) -> Result<S::Ok, S::Error> {
        items.serialize(to)
    }
}

impl JsonSchema for OneOrMany {
    fn schema_name() -> Cow<'static, str> {
        "OneOrMany".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": ["array", "string"], "items": { "type": "string" } })
    }
}

/// A share from 0 to below 1, written as `"5%"` or `0.05`.
///
/// Put `#[serde(with = "Share")]` on an `Option<f64>`.
pub struct Share;

impl Share {
    /// The `title` of a share's schema. Its types alone don't tell which values are allowed.
    pub const TITLE: &str = "Share";

    pub fn read(written: &Value) -> Option<f64> {
        let written = text::plain(written);
        let is_zero = text::finite(written.trim().trim_end_matches('%')) == Some(0.0);

        text::share(&written).or(is_zero.then_some(0.0))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Option<f64>, D::Error> {
        let written = Value::deserialize(from)?;

        match Self::read(&written) {
            Some(share) => Ok(Some(share)),
            None => Err(D::Error::custom(format!("{written} is not a share"))),
        }
    }

    pub fn serialize<S: Serializer>(share: &Option<f64>, to: S) -> Result<S::Ok, S::Error> {
        share.serialize(to)
    }
}

impl JsonSchema for Share {
    fn schema_name() -> Cow<'static, str> {
        Self::TITLE.into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "title": Self::TITLE, "type": ["number", "string"] })
    }
}
