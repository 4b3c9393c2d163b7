//! A view of a v3 record that borrows from its text, for reading very many of them.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::Value;

use crate::error::{Error, Result};
use crate::results::MAX_DEPTH;
use crate::text::plain;

/// The parts of a v3 record that statistics need, in their usual types.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Lean<'a> {
    pub timestamp: Option<f64>,
    pub workflow_id: Option<u64>,
    pub run_attempt: Option<u64>,
    pub job_id: Option<u64>,
    #[serde(borrow)]
    pub repo: Cow<'a, str>,
    #[serde(borrow)]
    pub head_branch: Cow<'a, str>,
    #[serde(borrow)]
    pub head_sha: Cow<'a, str>,
    #[serde(borrow)]
    pub benchmark: Part<'a>,
    #[serde(borrow)]
    pub model: Part<'a>,
    #[serde(borrow)]
    pub metric: Part<'a>,
    #[serde(borrow)]
    pub runners: Vec<Runner<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Part<'a> {
    #[serde(borrow)]
    pub name: Cow<'a, str>,
    #[serde(borrow)]
    pub backend: Cow<'a, str>,
    pub benchmark_values: Vec<Option<f64>>,
    #[serde(borrow)]
    pub extra_info: Option<Box<Info<'a>>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Runner<'a> {
    #[serde(borrow)]
    pub name: Cow<'a, str>,
    #[serde(borrow, rename = "type")]
    pub os: Cow<'a, str>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Info<'a> {
    #[serde(borrow)]
    pub instance_arn: Cow<'a, str>,
    pub instance: String,
    pub config_args: String,
    pub cell_id: String,
    pub side: String,
    pub repeat: String,
    pub failure_type: String,
    pub job_conclusion: String,
    pub cause: String,
    pub unit: String,
    pub better: String,
}

impl<'a> Lean<'a> {
    /// The record at the start of the text, and its length. None for one that needs a closer look.
    pub fn leading(text: &'a str) -> Option<(Self, usize)> {
        let mut stream = serde_json::Deserializer::from_str(text).into_iter::<Self>();
        let lean = stream.next()?.ok().filter(|lean| !lean.metric.name.is_empty())?;
        // `[` and `{` differ in one bit. With this few of them, the record can't be nested past the limit.
        let opened = text.as_bytes()[..stream.byte_offset()].iter().filter(|&&byte| byte | 0x20 == b'{').count();
        (opened <= MAX_DEPTH).then_some((lean, stream.byte_offset()))
    }
}

/// Ids as numbers, a date as seconds, names as strings and no nulls, however the writer had them.
pub fn usual_types(mut record: Value) -> Result<Value> {
    for key in ["timestamp", "workflow_id", "run_attempt", "job_id"] {
        let text = plain(&record[key]);
        let number = match key {
            "timestamp" => crate::time::parse(&text).map(Value::from),
            _ => text.trim().trim_end_matches(".0").parse::<u64>().ok().map(Value::from),
        };
        if number.is_none() && !text.is_empty() {
            let next = if key == "timestamp" {
                "Write epoch seconds, or a date like 2026-01-31T12:00:00Z."
            } else {
                "Write a whole number."
            };
            return Err(Error::new(format!("'{text}' can't be a {key}"), next));
        }
        record[key] = number.into();
    }
    let names = [
        "/repo",
        "/head_branch",
        "/head_sha",
        "/benchmark/name",
        "/model/name",
        "/model/backend",
        "/runners/0/name",
        "/runners/0/type",
    ];
    for path in names {
        if let Some(value) = record.pointer_mut(path) {
            *value = plain(value).into();
        }
    }
    record["runners"] = record["runners"].get(0).cloned().into_iter().collect();
    Ok(record)
}
