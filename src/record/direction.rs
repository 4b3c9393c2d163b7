//! Which way is better for a metric.

use crate::catalog::Better;

/// Parts of a name that mark a rate or a quality, wherever they stand.
const HIGHER_MARKS: [&str; 7] = [
    "throughput",
    "per_sec",
    "persec",
    "per sec",
    "speedup",
    "accuracy",
    "flops",
];

/// Which way is better, by a metric's name or unit alone. Most metrics are costs.
pub fn direction(metric: &str, unit: &str) -> Option<Better> {
    let name = format!("{metric} {unit}").to_ascii_lowercase();
    let mut words = name.split(|c: char| !c.is_ascii_alphanumeric() && c != '/');

    if HIGHER_MARKS.iter().any(|mark| name.contains(mark)) || words.any(is_rate) {
        Some(Better::Higher)
    } else {
        Some(Better::Lower)
    }
}

fn is_rate(word: &str) -> bool {
    let per_second = ["/s", "/sec", "/second"];
    per_second.iter().any(|end| word.ends_with(end)) || matches!(word, "tps" | "fps" | "qps")
}
