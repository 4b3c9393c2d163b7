//! Figures as people read them. A figure that is absent gives an empty text.

use std::ops::Range;

/// Enough to show a change of a tenth of a percent, which is the smallest that is ever printed.
const SIGNIFICANT_DIGITS: usize = 4;
/// Outside of these sizes a figure would be mostly zeros, so it gets an exponent.
const WRITTEN_OUT: Range<f64> = 1e-4..1e12;

/// A change with its sign: `+12.5%`.
pub fn percent(change: Option<f64>) -> String {
    let Some(change) = change else {
        return String::new();
    };

    let rounded = (1000.0 * change).round() / 10.0;
    // A tiny fall rounds to negative zero, which would print as `-0.0%`.
    let rounded = if rounded == 0.0 { 0.0 } else { rounded };
    format!("{rounded:+.1}%")
}

/// `12.5%`.
pub fn share(share: Option<f64>) -> String {
    share
        .map(|share| format!("{:.1}%", 100.0 * share))
        .unwrap_or_default()
}

/// Every digit, for a spreadsheet.
pub fn number(value: Option<f64>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// `-1.0% to +2.5%`.
pub fn interval(ends: Option<[f64; 2]>) -> String {
    ends.map(|[low, high]| format!("{} to {}", percent(Some(low)), percent(Some(high))))
        .unwrap_or_default()
}

/// Four significant digits, or a whole number: `0.01235`, `12.35`, `123457`.
pub fn amount(value: f64) -> String {
    let size = value.abs();
    if size == 0.0 {
        return "0".into();
    }

    let after_first_digit = SIGNIFICANT_DIGITS - 1;
    if !WRITTEN_OUT.contains(&size) {
        return format!("{value:.after_first_digit$e}");
    }

    let exponent = size.log10().floor();
    let decimals = (after_first_digit as f64 - exponent).max(0.0) as usize;
    format!("{value:.decimals$}")
}
