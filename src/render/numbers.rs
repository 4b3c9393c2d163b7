//! Figures as people read them. A figure that is absent gives an empty text.

use std::ops::Range;

use crate::record::ShownUnit;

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

/// A value in a unit that suits its size: `5.000 ms` for 5000 us.
pub fn quantity(value: f64, unit: &str) -> String {
    quantity_in(value, &ShownUnit::suiting(unit, [value]))
}

/// A value in a unit that was chosen for it and for those that it is shown with.
pub fn quantity_in(value: f64, unit: &ShownUnit) -> String {
    let text = format!("{} {}", amount(value * unit.factor), unit.name);
    text.trim_end().into()
}

/// Two values in one unit that suits them: `5.000 → 10.00 ms`.
pub fn before_and_after(values: [Option<f64>; 2], unit: &str) -> String {
    let unit = ShownUnit::suiting(unit, values.into_iter().flatten());
    let side = |value: Option<f64>| value.map_or("none".into(), |it| amount(it * unit.factor));
    let [before, after] = values.map(side);

    format!("{before} → {after} {}", unit.name)
        .trim_end()
        .into()
}

#[test]
fn values_carry_the_unit_that_they_are_shown_in() {
    assert_eq!(
        before_and_after([Some(5e3), Some(1e4)], "us"),
        "5.000 → 10.00 ms"
    );
    assert_eq!(before_and_after([None, Some(0.25)], "s"), "none → 250.0 ms");
    assert_eq!(before_and_after([Some(5e3), None], ""), "5000 → none");

    assert_eq!(quantity(2147483648.0, "B"), "2.147 GB");
    assert_eq!(quantity(2097152.0, "KiB"), "2.000 GiB");
    assert_eq!(quantity(0.0, "ms"), "0 ms");
}
