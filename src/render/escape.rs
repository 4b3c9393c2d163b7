//! Keeps users' text from being read as a command, by a terminal or by a workflow's runner.

use itertools::Itertools;
use serde::Serialize;

/// Text for a terminal or a workflow's log. The runner obeys a line that starts with `::` or
/// holds `##[`, and a terminal obeys control characters.
pub fn log_safe(text: &str) -> String {
    text.split('\n').map(log_safe_line).join("\n")
}

fn log_safe_line(line: &str) -> String {
    let is_control_or_break = |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}');
    let line = line
        .replace(is_control_or_break, " ")
        .replace("##[", "## [");

    if line.trim_start().starts_with("::") {
        line.replacen("::", ": :", 1)
    } else {
        line
    }
}

/// Indented JSON that is safe in a workflow's log.
pub fn pretty_json(value: &impl Serialize) -> String {
    log_safe_json(serde_json::to_string_pretty(value).unwrap_or_default())
}

/// One line of JSON that is safe in a workflow's log.
pub fn compact_json(value: &impl Serialize) -> String {
    log_safe_json(serde_json::to_string(value).unwrap_or_default())
}

/// In JSON, `##[` can only be inside a string, where an escape means the same.
fn log_safe_json(json: String) -> String {
    // The JSON of a large store is many megabytes, which are worth not copying.
    if json.contains("##[") {
        json.replace("##[", "#\\u0023[")
    } else {
        json
    }
}
