//! YAML as JSON whose scalars are all strings, within limits of depth and size.
//!
//! The library's loader recurses and copies aliases without bound, so a small file could exhaust
//! the stack or the memory. The tree is built here from the parser's events instead.

use std::collections::HashMap;

use itertools::Itertools;
use serde_json::Value;
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

/// A real workflow is under ten levels deep.
const MAX_DEPTH: usize = 64;
/// Four times the largest file that GitHub's API hands out. It counts every alias written out, and
/// the copy that is kept of each anchor.
const MAX_SIZE: usize = 4 << 20;
/// What each event adds to the size, so that empty values aren't free.
const EVENT_SIZE: usize = 8;
/// The parser numbers anchors from 1.
const NO_ANCHOR: usize = 0;

/// The first document.
pub fn parse(yaml: &str) -> Result<Value, String> {
    let mut parser = Parser::new_from_str(yaml);
    let mut tree = YamlTree::default();

    loop {
        tree.size += EVENT_SIZE;
        if tree.open.len() > MAX_DEPTH || tree.size > MAX_SIZE {
            return Err(over_the_limit());
        }

        let (event, _position) = parser.next_token().map_err(|error| error.to_string())?;
        let Some(value) = tree.take(event)? else {
            continue;
        };

        match tree.open.last_mut() {
            Some(parent) => parent.items.push(value),
            None => return Ok(value),
        }
    }
}

#[derive(Default)]
struct YamlTree {
    /// The lists and mappings that haven't ended yet, outermost first.
    open: Vec<OpenCollection>,
    anchors: HashMap<usize, AnchoredValue>,
    size: usize,
}

struct OpenCollection {
    anchor: usize,
    size_before: usize,
    /// For a mapping, its keys and values in turn.
    items: Vec<Value>,
}

struct AnchoredValue {
    value: Value,
    size: usize,
}

impl YamlTree {
    /// The value that this event completes, if it completes one.
    fn take(&mut self, event: Event) -> Result<Option<Value>, String> {
        Ok(match event {
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                self.open.push(OpenCollection {
                    anchor,
                    size_before: self.size,
                    items: Vec::new(),
                });
                None
            }
            Event::SequenceEnd => self.close(Value::Array),
            Event::MappingEnd => self.close(mapping),
            Event::Scalar(text, style, anchor, _) => Some(self.scalar(text, style, anchor)),
            Event::Alias(anchor) => Some(self.alias(anchor)?),
            Event::StreamEnd => Some(Value::Null),
            _ => None,
        })
    }

    fn close(&mut self, build: fn(Vec<Value>) -> Value) -> Option<Value> {
        let collection = self.open.pop()?;
        let value = build(collection.items);

        let size = self.size - collection.size_before;
        self.remember(collection.anchor, &value, size);
        Some(value)
    }

    fn scalar(&mut self, text: String, style: TScalarStyle, anchor: usize) -> Value {
        let size = text.len();
        let is_null = style == TScalarStyle::Plain && matches!(text.as_str(), "" | "~" | "null");
        let value = if is_null { Value::Null } else { text.into() };

        self.size += size;
        self.remember(anchor, &value, size);
        value
    }

    fn alias(&mut self, anchor: usize) -> Result<Value, String> {
        let Some(anchored) = self.anchors.get(&anchor) else {
            return Ok(Value::Null);
        };

        // The value may lie deeper here than where it was written.
        if self.open.len() + depth(&anchored.value) > MAX_DEPTH {
            return Err(over_the_limit());
        }
        self.size += anchored.size;
        Ok(anchored.value.clone())
    }

    fn remember(&mut self, anchor: usize, value: &Value, size: usize) {
        if anchor != NO_ANCHOR {
            let value = value.clone();
            self.anchors.insert(anchor, AnchoredValue { value, size });
            self.size += size;
        }
    }
}

fn mapping(items: Vec<Value>) -> Value {
    let members = items.into_iter().tuples();
    members
        .map(|(key, value): (Value, Value)| (key.as_str().unwrap_or_default().to_owned(), value))
        .collect()
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(members) => 1 + members.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

fn over_the_limit() -> String {
    let mebibytes = MAX_SIZE >> 20;
    format!("it is over the limit of {MAX_DEPTH} levels, or of {mebibytes} MiB with its aliases")
}
