//! What a config or a model needs of a device: a trait, or a comparison with one of the device's args.

use std::cmp::Ordering;

use serde_json::Value;

use super::Variant;
use crate::text;

type Test = fn(Ordering) -> bool;

const OPERATORS: [(&str, Test); 7] = [
    (">=", Ordering::is_ge),
    ("<=", Ordering::is_le),
    ("!=", Ordering::is_ne),
    ("==", Ordering::is_eq),
    (">", Ordering::is_gt),
    ("<", Ordering::is_lt),
    ("=", Ordering::is_eq),
];

/// The key, test and bound of a need such as `memory_gb >= 8`.
pub fn comparison(need: &str) -> Option<(&str, Test, &str)> {
    OPERATORS.iter().find_map(|(sign, test)| {
        need.split_once(sign)
            .map(|(key, bound)| (key.trim(), *test, bound.trim()))
    })
}

pub fn meets(variant: &Variant, need: &str) -> bool {
    match comparison(need) {
        Some((key, test, bound)) => variant
            .args
            .get(key)
            .and_then(|value| order(value, bound))
            .is_some_and(test),
        None => variant
            .traits
            .iter()
            .any(|own| own.eq_ignore_ascii_case(need)),
    }
}

/// Numbers compare as numbers, and strings of digits and dots as versions, so that "17.10" follows "17.9".
pub fn order(value: &Value, bound: &str) -> Option<Ordering> {
    if let Some(number) = value.as_f64() {
        return number.partial_cmp(&text::finite(bound)?);
    }
    let value = text::plain(value);
    match (version(&value), version(bound)) {
        (Some(own), Some(bound)) => Some(own.cmp(&bound)),
        _ => Some(value.to_ascii_lowercase().cmp(&bound.to_ascii_lowercase())),
    }
}

fn version(text: &str) -> Option<Vec<u64>> {
    let mut numbers: Vec<u64> = text
        .split('.')
        .map(|part| part.parse().ok())
        .collect::<Option<_>>()?;
    while numbers.last() == Some(&0) {
        numbers.pop();
    }
    Some(numbers)
}
