//! Numbers as tools print them.

use crate::record::Unit;
use crate::text;

/// A time in nanoseconds, for a tool that picks a unit for each figure. None if it is no time.
pub fn nanoseconds(value: f64, unit: &str) -> Option<f64> {
    let factor = Unit::parse(unit)?.factor_to(&Unit::parse("ns")?)?;
    Some(scaled(value, factor))
}

/// The product, without the error in its last digits: 1.145 × 1000 is not 1144.9999999999998.
pub fn scaled(value: f64, factor: f64) -> f64 {
    let product = value * factor;
    text::finite(&format!("{product:.14e}")).unwrap_or(product)
}

pub fn is_count(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}
