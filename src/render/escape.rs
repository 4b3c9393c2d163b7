//! Keeps users' text from being read as a command, markup or a formula.

use serde::Serialize;

/// Text for a terminal or a workflow's log, where a line that starts with `::` or holds `##[` is a command.
pub fn log_safe(text: &str) -> String {
    let line = |line: &str| {
        let line = line
            .replace(
                |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}'),
                " ",
            )
            .replace("##[", "## [");
        if line.trim_start().starts_with("::") {
            line.replacen("::", ": :", 1)
        } else {
            line
        }
    };
    text.split('\n').map(line).collect::<Vec<_>>().join("\n")
}

/// JSON that is safe in a workflow's log: `##[` can only be inside a string, where an escape means the same.
pub fn json(value: &impl Serialize, pretty: bool) -> String {
    let text = if pretty {
        serde_json::to_string_pretty(value)
    } else {
        serde_json::to_string(value)
    };
    let text = text.unwrap_or_default();
    if text.contains("##[") {
        text.replace("##[", "#\\u0023[")
    } else {
        text
    }
}

/// One line of Markdown that shows the text as it is, and mentions nobody.
pub fn markdown(text: &str) -> String {
    let (mut out, chars) = (String::new(), text.chars().collect::<Vec<_>>());
    for (index, &c) in chars.iter().enumerate() {
        let in_word = || {
            index > 0
                && chars[index - 1].is_alphanumeric()
                && chars.get(index + 1).is_some_and(|c| c.is_alphanumeric())
        };
        match c {
            '<' => out += "&lt;",
            '>' => out += "&gt;",
            '&' => out += "&amp;",
            '@' => out += "@&#8203;",
            '_' if in_word() => out.push(c),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' => out.extend(['\\', c]),
            _ if c.is_control() => out.push(' '),
            _ => out.push(c),
        }
    }
    out
}

/// Quoted as RFC 4180 has it. The `csv` crate would bring Rust's number reader into the wasm module.
pub fn csv_field(field: &str) -> String {
    let field = spreadsheet(field);
    if field.contains([',', '"', '\r', '\n']) {
        format!("\"{}\"", field.replace('"', "\"\""))
    } else {
        field
    }
}

/// A field that a spreadsheet shows as text, where it would otherwise run it. Numbers stay numbers.
fn spreadsheet(field: &str) -> String {
    let is_formula = field
        .trim_start_matches(' ')
        .starts_with(['=', '+', '-', '@', '\t', '\r', '\n']);
    if is_formula && (field.trim() != field || crate::text::finite(field).is_none()) {
        format!("'{field}")
    } else {
        field.into()
    }
}

#[test]
fn a_csv_field_is_quoted_only_where_it_must_be() {
    let fields = ["a b", "a,b", "5\" x", "a\nb", "=A1,B1", "-1.5e3", "\t1"].map(csv_field);
    assert_eq!(
        fields,
        [
            "a b",
            "\"a,b\"",
            "\"5\"\" x\"",
            "\"a\nb\"",
            "\"'=A1,B1\"",
            "-1.5e3",
            "'\t1"
        ]
    );
}
