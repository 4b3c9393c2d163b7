//! YAML as JSON whose scalars are all strings, within limits of depth and size.
//!
//! The library's own loader recurses and copies aliases without bound, so the tree is built here from its events.

use serde_json::Value;
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

use crate::catalog::Args;

const MAX_DEPTH: usize = 64;
/// With every alias written out, and with the copy that is kept of each anchor.
const MAX_SIZE: usize = 4 << 20;

/// A list or a mapping that hasn't ended yet. A mapping's items are its keys and values in turn.
struct Open {
    anchor: usize,
    size_before: usize,
    items: Vec<Value>,
}

/// The first document.
pub fn parse(yaml: &str) -> Result<Value, String> {
    let (mut parser, mut size) = (Parser::new_from_str(yaml), 0);
    // The parser numbers anchors from 1, in their order.
    let (mut open, mut anchored) = (Vec::<Open>::new(), Vec::<(Value, usize)>::new());
    loop {
        size += 8;
        if open.len() > MAX_DEPTH || size > MAX_SIZE {
            return Err(format!(
                "it is over the limit of {MAX_DEPTH} levels, or of 4 MiB with its aliases"
            ));
        }
        let (value, anchor, own_size) =
            match parser.next_token().map_err(|error| error.to_string())?.0 {
                Event::StreamEnd => return Ok(Value::Null),
                Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                    open.push(Open {
                        anchor,
                        size_before: size,
                        items: Vec::new(),
                    });
                    continue;
                }
                end @ (Event::SequenceEnd | Event::MappingEnd) => {
                    let Some(Open {
                        anchor,
                        size_before,
                        items,
                    }) = open.pop()
                    else {
                        continue;
                    };
                    let value = if matches!(end, Event::MappingEnd) {
                        mapping(items)
                    } else {
                        items.into()
                    };
                    (value, anchor, size - size_before)
                }
                Event::Scalar(text, style, anchor, _) => {
                    let is_null =
                        style == TScalarStyle::Plain && matches!(text.as_str(), "" | "~" | "null");
                    let length = text.len();
                    size += length;
                    (
                        if is_null { Value::Null } else { text.into() },
                        anchor,
                        length,
                    )
                }
                Event::Alias(anchor) => {
                    let (value, own_size) = anchored.get(anchor).cloned().unwrap_or_default();
                    // What it holds may lie deeper here than where it was written.
                    size += if open.len() + depth(&value) > MAX_DEPTH {
                        MAX_SIZE
                    } else {
                        own_size
                    };
                    (value, 0, 0)
                }
                _ => continue,
            };
        if anchor > 0 {
            size += own_size;
            anchored.resize_with(anchored.len().max(anchor + 1), Default::default);
            anchored[anchor] = (value.clone(), own_size);
        }
        match open.last_mut() {
            Some(parent) => parent.items.push(value),
            None => return Ok(value),
        }
    }
}

fn mapping(items: Vec<Value>) -> Value {
    let (mut items, mut members) = (items.into_iter(), Args::new());
    while let Some((key, value)) = items.next().zip(items.next()) {
        members.insert(key.as_str().unwrap_or_default().into(), value);
    }
    members.into()
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(members) => 1 + members.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}
