//! What the environment's variables, and other programs on the machine, can tell.

use std::path::Path;
use std::process::{Command, Stdio};

use super::files;
use crate::error::{Error, Result};
use crate::github::Event;

/// A variable's value. A blank one counts as unset, since workflows pass unset inputs that way.
pub fn env(name: &str) -> Option<String> {
    std::env::var(name)
        .ok()
        .filter(|value| !value.trim().is_empty())
}

/// Whether this is a step of a GitHub Actions job.
pub fn in_actions() -> bool {
    env("GITHUB_OUTPUT").is_some() || env("GITHUB_ACTIONS").as_deref() == Some("true")
}

/// What started this workflow's run. `elsewhere` is the next step for someone who is in none.
pub fn event(elsewhere: &str) -> Result<Event> {
    let (name, path) = env("GITHUB_EVENT_NAME")
        .zip(env("GITHUB_EVENT_PATH"))
        .ok_or_else(|| Error::new("This command is for a step of a workflow", elsewhere))?;

    Event::parse(&name, &files::text(Path::new(&path))?)
}

/// What a program prints, if it is installed and succeeds.
pub fn output_of(program: &str, args: &[&str]) -> Option<String> {
    let output = Command::new(program)
        .args(args)
        .stdin(Stdio::null())
        .stderr(Stdio::null())
        .output()
        .ok()?;

    let printed = String::from_utf8_lossy(&output.stdout);
    output.status.success().then(|| printed.trim().to_owned())
}
