//! JSON values as text, and numbers from text.

use itertools::Itertools;
use serde_json::Value;

/// A value as a person reads it: a string without its quotes, and null as nothing.
pub fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

/// An object's members. Any other value has none.
pub fn members(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

/// `key=value key=value`.
pub fn settings<'a>(args: impl IntoIterator<Item = (&'a String, &'a Value)>) -> String {
    args.into_iter()
        .map(|(key, value)| format!("{key}={}", plain(value)))
        .join(" ")
}

/// The number in a text. `NaN` and `inf` are none.
pub fn finite(text: &str) -> Option<f64> {
    let number: f64 = text.trim().parse().ok()?;
    number.is_finite().then_some(number)
}

/// A share written as `5%`, `0.05` or `0,05`. A bare `5` could be either kind, so it is none.
pub fn share(text: &str) -> Option<f64> {
    let text = text.trim().replace(',', ".");
    let share = match text.strip_suffix('%') {
        Some(percent) => finite(percent)? / 100.0,
        None => finite(&text)?,
    };

    (share > 0.0 && share < 1.0).then_some(share)
}

#[test]
fn numbers_are_finite_and_shares_lie_between_nothing_and_all() {
    let numbers = [" +1.5e3 ", "-.5", "007", "1e999", "NaN", "inf", "1,5", ""].map(finite);
    assert_eq!(numbers[..3], [Some(1500.0), Some(-0.5), Some(7.0)]);
    assert_eq!(numbers[3..], [None; 5]);

    assert_eq!(["5%", "0.05", "0,05", " 5 % "].map(share), [Some(0.05); 4]);
    assert_eq!(["5", "0", "100%"].map(share), [None; 3]);
}
