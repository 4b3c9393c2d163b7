//! About how many bytes of memory a value takes.
//!
//! A small text can stand for many copies of a value. Weighing it once and multiplying tells what
//! the copies would cost, before any is made.

use serde_json::Value;

use super::format::Args;

/// What a value or a key takes besides its text: its slot, and the allocator's overhead.
const SLOT: usize = 64;

pub fn of_text(text: &str) -> usize {
    SLOT + text.len()
}

pub fn of_texts(texts: &[String]) -> usize {
    texts.iter().map(|text| of_text(text)).sum()
}

pub fn of_value(value: &Value) -> usize {
    match value {
        Value::String(text) => of_text(text),
        Value::Array(items) => SLOT + of_values(items),
        Value::Object(members) => SLOT + of_args(members),
        _ => SLOT,
    }
}

pub fn of_values(values: &[Value]) -> usize {
    values.iter().map(of_value).sum()
}

pub fn of_args(args: &Args) -> usize {
    let of_member = |(key, value): (&String, &Value)| of_text(key) + of_value(value);
    args.iter().map(of_member).sum()
}
