//! Figures as people read them.

/// `+12.5%`, or nothing.
pub fn percent(change: Option<f64>) -> String {
    change
        .map(|change| format!("{:+.1}%", (1000.0 * change).round() / 10.0 + 0.0))
        .unwrap_or_default()
}

/// `12.5%`, or nothing.
pub fn share(share: Option<f64>) -> String {
    share
        .map(|share| format!("{:.1}%", 100.0 * share))
        .unwrap_or_default()
}

/// In full, for a spreadsheet; or nothing.
pub fn number(value: Option<f64>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

pub fn interval(ends: Option<[f64; 2]>) -> String {
    ends.map(|[low, high]| format!("{} to {}", percent(Some(low)), percent(Some(high))))
        .unwrap_or_default()
}

/// Four significant digits, or a whole number.
pub fn amount(value: f64) -> String {
    match value.abs() {
        0.0 => "0".into(),
        size if (1e-4..1e12).contains(&size) => {
            format!("{value:.*}", (3.0 - size.log10().floor()).max(0.0) as usize)
        }
        _ => format!("{value:.3e}"),
    }
}
