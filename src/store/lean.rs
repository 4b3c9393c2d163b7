//! A view of a v3 record that borrows from its text, for reading very many of them.
//!
//! One visitor fills one flat struct in place. Derived readers for the nested form are slower, and several times the code.

use std::borrow::Cow;

use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use crate::error::{Error, Result};
use crate::readers::MAX_DEPTH;
use crate::text::plain;

type Text<'a> = Cow<'a, str>;

/// The parts of a v3 record that statistics need, in their usual types.
#[derive(Default)]
pub struct Lean<'a> {
    pub timestamp: Option<f64>,
    pub workflow_id: Option<u64>,
    pub run_attempt: Option<u64>,
    pub job_id: Option<u64>,
    pub repo: Text<'a>,
    pub branch: Text<'a>,
    pub commit: Text<'a>,
    pub model: Text<'a>,
    pub config: Text<'a>,
    pub device: Text<'a>,
    pub os: Text<'a>,
    pub metric: Text<'a>,
    /// A null reads as NaN.
    pub values: Vec<f64>,
    pub unit: Text<'a>,
    pub better: Text<'a>,
    pub instance_arn: Text<'a>,
    pub instance: Text<'a>,
    pub config_args: Text<'a>,
    pub cell_id: Text<'a>,
    pub side: Text<'a>,
    pub repeat: Text<'a>,
    pub failure_type: Text<'a>,
    pub job_conclusion: Text<'a>,
    pub cause: Text<'a>,
}

impl<'a> Lean<'a> {
    /// Reads the record at the start of the text, and gives its length.
    pub fn fill(&mut self, text: &'a str) -> serde_json::Result<usize> {
        let mut json = serde_json::Deserializer::from_str(text);
        Slot::Part(self, Part::Record).deserialize(&mut json)?;
        Ok(json.into_iter::<IgnoredAny>().byte_offset())
    }

    fn slot(&mut self, part: Part, key: &str) -> Slot<'_, 'a> {
        match (part, key) {
            (Part::Record, "timestamp") => Slot::Number(&mut self.timestamp),
            (Part::Record, "workflow_id") => Slot::Whole(&mut self.workflow_id),
            (Part::Record, "run_attempt") => Slot::Whole(&mut self.run_attempt),
            (Part::Record, "job_id") => Slot::Whole(&mut self.job_id),
            (Part::Record, "repo") => Slot::Text(&mut self.repo),
            (Part::Record, "head_branch") => Slot::Text(&mut self.branch),
            (Part::Record, "head_sha") => Slot::Text(&mut self.commit),
            (Part::Record, "benchmark") => Slot::Part(self, Part::Benchmark),
            (Part::Record, "model") => Slot::Part(self, Part::Model),
            (Part::Record, "metric") => Slot::Part(self, Part::Metric),
            (Part::Record, "runners") => Slot::Runners(self),
            (Part::Model, "name") => Slot::Text(&mut self.model),
            (Part::Model, "backend") => Slot::Text(&mut self.config),
            (Part::Runner, "name") => Slot::Text(&mut self.device),
            (Part::Runner, "type") => Slot::Text(&mut self.os),
            (Part::Metric, "name") => Slot::Text(&mut self.metric),
            (Part::Metric, "benchmark_values") => Slot::Values(&mut self.values),
            (Part::Metric, "extra_info") => Slot::Part(self, Part::MetricInfo),
            (Part::MetricInfo, "unit") => Slot::Text(&mut self.unit),
            (Part::MetricInfo, "better") => Slot::Text(&mut self.better),
            (Part::Benchmark, "extra_info") => Slot::Part(self, Part::Info),
            (Part::Info, "instance_arn") => Slot::Text(&mut self.instance_arn),
            (Part::Info, "instance") => Slot::Text(&mut self.instance),
            (Part::Info, "config_args") => Slot::Text(&mut self.config_args),
            (Part::Info, "cell_id") => Slot::Text(&mut self.cell_id),
            (Part::Info, "side") => Slot::Text(&mut self.side),
            (Part::Info, "repeat") => Slot::Text(&mut self.repeat),
            (Part::Info, "failure_type") => Slot::Text(&mut self.failure_type),
            (Part::Info, "job_conclusion") => Slot::Text(&mut self.job_conclusion),
            (Part::Info, "cause") => Slot::Text(&mut self.cause),
            (Part::Record, _) => Slot::Unused(1),
            (Part::Benchmark | Part::Model | Part::Metric, _) => Slot::Unused(2),
            (Part::Info | Part::MetricInfo | Part::Runner, _) => Slot::Unused(3),
        }
    }
}

/// The objects of a record.
#[derive(Clone, Copy)]
enum Part {
    Record,
    Benchmark,
    Info,
    Model,
    Metric,
    MetricInfo,
    Runner,
}

/// Where the next JSON value goes. A null leaves any of them as it is, and another misfit is an error.
enum Slot<'s, 'a> {
    Text(&'s mut Text<'a>),
    Whole(&'s mut Option<u64>),
    Number(&'s mut Option<f64>),
    Values(&'s mut Vec<f64>),
    Runners(&'s mut Lean<'a>),
    Part(&'s mut Lean<'a>, Part),
    /// Takes anything. It lies within this many lists and objects.
    Unused(usize),
}

impl<'a> Slot<'_, 'a> {
    fn text<E: serde::de::Error>(self, text: Text<'a>) -> Result<(), E> {
        let Self::Text(slot) = self else {
            return self.pass("a string");
        };
        *slot = text;
        Ok(())
    }

    fn pass<E: serde::de::Error>(&self, kind: &str) -> Result<(), E> {
        if matches!(self, Self::Unused(_)) {
            Ok(())
        } else {
            Err(E::custom(format!("{kind} is out of place")))
        }
    }

    /// The depth inside a list or an object that is of no use.
    fn enter<E: serde::de::Error>(&self, kind: &str) -> Result<usize, E> {
        match self {
            Self::Unused(depth) if *depth < MAX_DEPTH => Ok(depth + 1),
            _ => Err(E::custom(format!("{kind} is out of place"))),
        }
    }
}

impl<'a> DeserializeSeed<'a> for Slot<'_, 'a> {
    type Value = ();

    fn deserialize<D: Deserializer<'a>>(self, json: D) -> Result<(), D::Error> {
        json.deserialize_any(self)
    }
}

impl<'a> Visitor<'a> for Slot<'_, 'a> {
    type Value = ();

    fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("another type")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_bool<E: serde::de::Error>(self, _: bool) -> Result<(), E> {
        self.pass("true or false")
    }

    fn visit_borrowed_str<E: serde::de::Error>(self, text: &'a str) -> Result<(), E> {
        self.text(text.into())
    }

    fn visit_str<E: serde::de::Error>(self, text: &str) -> Result<(), E> {
        self.text(text.to_owned().into())
    }

    fn visit_u64<E: serde::de::Error>(self, whole: u64) -> Result<(), E> {
        let Self::Whole(slot) = self else {
            return self.visit_f64(whole as f64);
        };
        *slot = Some(whole);
        Ok(())
    }

    fn visit_i64<E: serde::de::Error>(self, negative: i64) -> Result<(), E> {
        self.visit_f64(negative as f64)
    }

    fn visit_f64<E: serde::de::Error>(self, number: f64) -> Result<(), E> {
        let Self::Number(slot) = self else {
            return self.pass("a number");
        };
        *slot = Some(number);
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut items: A) -> Result<(), A::Error> {
        match self {
            Self::Values(values) => {
                let mut value = None;
                values.clear();
                while items.next_element_seed(Slot::Number(&mut value))?.is_some() {
                    values.push(value.take().unwrap_or(f64::NAN));
                }
            }
            // The first runner is the device.
            Self::Runners(lean) => {
                items.next_element_seed(Slot::Part(lean, Part::Runner))?;
                while items.next_element_seed(Slot::Unused(2))?.is_some() {}
            }
            _ => {
                let depth = self.enter("a list")?;
                while items.next_element_seed(Slot::Unused(depth))?.is_some() {}
            }
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'a>>(self, mut members: A) -> Result<(), A::Error> {
        let Self::Part(lean, part) = self else {
            let depth = self.enter("an object")?;
            while members
                .next_entry_seed(Slot::Unused(depth), Slot::Unused(depth))?
                .is_some()
            {}
            return Ok(());
        };
        while let Some(slot) = members.next_key_seed(Key(lean, part))? {
            members.next_value_seed(slot)?;
        }
        Ok(())
    }
}

/// Reads a member's key as the slot for its value.
struct Key<'s, 'a>(&'s mut Lean<'a>, Part);

impl<'s, 'a> DeserializeSeed<'a> for Key<'s, 'a> {
    type Value = Slot<'s, 'a>;

    fn deserialize<D: Deserializer<'a>>(self, json: D) -> Result<Self::Value, D::Error> {
        json.deserialize_str(self)
    }
}

impl<'s, 'a> Visitor<'a> for Key<'s, 'a> {
    type Value = Slot<'s, 'a>;

    fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("a key")
    }

    fn visit_str<E>(self, key: &str) -> Result<Self::Value, E> {
        Ok(self.0.slot(self.1, key))
    }
}

/// Ids as numbers, a date as seconds, names as strings and no nulls, however the writer had them.
pub fn usual_types(mut record: Value) -> Result<Value> {
    for key in ["timestamp", "workflow_id", "run_attempt", "job_id"] {
        let text = plain(&record[key]);
        let number = match key {
            "timestamp" => crate::time::parse(&text).map(Value::from),
            _ => text
                .trim()
                .trim_end_matches(".0")
                .parse::<u64>()
                .ok()
                .map(Value::from),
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
