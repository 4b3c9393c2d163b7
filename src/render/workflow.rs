//! Commands for the GitHub Actions runner.

use super::escape::log_safe;
use crate::plan::{Note, Severity};

/// The runner shows no more annotations of one severity in a step.
const MAX_ANNOTATIONS: usize = 10;
/// The runner cuts an annotation at 4,096 characters.
const MAX_MESSAGE: usize = 4000;

/// The older way to set an output, for where `GITHUB_OUTPUT` can't be written.
pub fn set_output(name: &str, value: &str) -> String {
    format!("::set-output name={name}::{}\n", escaped(value))
}

/// The notes as annotations, errors first.
pub fn annotations(notes: &[Note]) -> String {
    let mut commands = String::new();

    for severity in [Severity::Error, Severity::Warning, Severity::Note] {
        for message in messages_at(severity, notes) {
            let message: String = log_safe(&message).chars().take(MAX_MESSAGE).collect();
            commands += &format!("::{}::{}\n", command_for(severity), escaped(&message));
        }
    }
    commands
}

/// Where a severity has too many messages, its last one holds the rest.
fn messages_at(severity: Severity, notes: &[Note]) -> Vec<String> {
    let notes = notes.iter().filter(|note| note.severity == severity);
    let mut messages: Vec<String> = notes.map(Note::one_line).collect();

    if messages.len() > MAX_ANNOTATIONS {
        let rest = messages.split_off(MAX_ANNOTATIONS - 1);
        messages.push(format!("{} more:\n{}", rest.len(), rest.join("\n")));
    }
    messages
}

fn command_for(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "notice",
    }
}

/// A command's value on one line, in the escapes that the runner undoes.
fn escaped(value: &str) -> String {
    value
        .replace('%', "%25")
        .replace('\r', "%0D")
        .replace('\n', "%0A")
}
