//! Keeps users' text from being read as a command, by a terminal or by a workflow's runner.

use itertools::Itertools;
use serde::Serialize;

/// Text for a terminal or a workflow's log. The runner obeys a line that starts with `::` or
/// holds `##[`, and a terminal obeys control characters.
pub fn log_safe(text: &str) -> String {
    text.split('\n').map(log_safe_line).join("\n")
}

/// As [`log_safe`], but with tabs and carriage returns, which are data in a field of CSV.
pub fn log_safe_field(field: &str) -> String {
    let of_line = |line: &str| {
        let columns = line.split('\t').map(without_controls).join("\t");
        without_commands(&columns)
    };

    // The runner ends a line at either.
    let lines = field.split('\n');
    lines
        .map(|line| line.split('\r').map(of_line).join("\r"))
        .join("\n")
}

fn log_safe_line(line: &str) -> String {
    without_commands(&without_controls(line))
}

fn without_controls(text: &str) -> String {
    let is_control_or_break = |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}');
    text.replace(is_control_or_break, " ")
}

fn without_commands(line: &str) -> String {
    let line = line.replace("##[", "## [");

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

/// The same JSON, safe in a workflow's log. `##[` can only be inside a string, where an escape
/// means the same.
pub fn log_safe_json(json: String) -> String {
    // The JSON of a large store is many megabytes, which are worth not copying.
    if json.contains("##[") {
        json.replace("##[", "#\\u0023[")
    } else {
        json
    }
}
