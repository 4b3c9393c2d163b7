//! Which way is better for a metric.

use crate::catalog::Better;

/// Which way is better, by a metric's name or unit alone.
pub fn direction(name: &str) -> Better {
    let name = name.to_ascii_lowercase();
    let words: Vec<_> = name
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '/')
        .collect();
    let is_rate = |word: &&str| {
        ["/s", "/sec", "/second"]
            .iter()
            .any(|end| word.ends_with(end))
            || matches!(*word, "tps" | "fps" | "qps")
    };
    let marks = [
        "throughput",
        "per_sec",
        "persec",
        "per sec",
        "speedup",
        "accuracy",
        "flops",
    ];
    if marks.iter().any(|mark| name.contains(mark)) || words.iter().any(is_rate) {
        Better::Higher
    } else {
        Better::Lower
    }
}
