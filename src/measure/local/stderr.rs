//! The few things that are said while commands run.

use std::io::Write;

/// Writes one line, which starts with words of our own and so is no workflow command.
pub fn say(text: &str) {
    let line = text.replace(char::is_control, " ").replace("##[", "## [");
    copy(format!("{line}\n").as_bytes());
}

/// Passes a command's output on as it is, as a plain step of a workflow would.
pub fn copy(bytes: &[u8]) {
    // With stderr gone there is nowhere left to complain.
    let _ = std::io::stderr().write_all(bytes);
}
