//! Commands for the GitHub Actions runner.

use crate::plan::{Note, Severity};

/// The runner shows no more of one type in a step, and no longer ones.
const MAX_ANNOTATIONS: usize = 10;
const MAX_MESSAGE: usize = 4000;

fn escaped(message: &str) -> String {
    message
        .replace('%', "%25")
        .replace('\r', "%0D")
        .replace('\n', "%0A")
}

/// The older way to set an output, for where `GITHUB_OUTPUT` can't be written.
pub fn set_output(name: &str, value: &str) -> String {
    format!("::set-output name={name}::{}\n", escaped(value))
}

/// The notes as annotations. Where a level has too many, its last annotation holds the rest.
pub fn annotations(notes: &[Note]) -> String {
    let mut out = String::new();
    for (level, command) in [
        (Severity::Error, "error"),
        (Severity::Warning, "warning"),
        (Severity::Note, "notice"),
    ] {
        let mut messages: Vec<String> = notes
            .iter()
            .filter(|note| note.level == level)
            .map(Note::one_line)
            .collect();
        if messages.len() > MAX_ANNOTATIONS {
            let rest = messages.split_off(MAX_ANNOTATIONS - 1);
            messages.push(format!("{} more:\n{}", rest.len(), rest.join("\n")));
        }
        let cut = |message: &String| {
            super::log_safe(message)
                .chars()
                .take(MAX_MESSAGE)
                .collect::<String>()
        };
        out.extend(
            messages
                .iter()
                .map(|message| format!("::{command}::{}\n", escaped(&cut(message)))),
        );
    }
    out
}
