//! Data goes to stdout; progress, warnings and errors to stderr.

use std::io::{ErrorKind, Write};

use serde::Serialize;

use super::environment::env;
use super::exit::Exit;
use crate::error::{Error, Result};
use crate::plan::{Note, Severity};
use crate::render::{self, Document, SUMMARY_LIMIT, Table, log_safe};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    Table,
    Json,
    Csv,
    Markdown,
    /// The table in the log, and Markdown in the step summary
    Github,
}

impl Format {
    pub fn show(
        self,
        value: &impl Serialize,
        document: impl FnOnce() -> Document,
        csv: impl FnOnce() -> Table,
        all: bool,
    ) -> Result<Exit> {
        match self {
            Self::Table => print(&document().text(all)),
            Self::Json => json(value),
            Self::Csv => print(&csv().csv()),
            Self::Markdown => print(&document().markdown(SUMMARY_LIMIT)),
            Self::Github => {
                let document = document();
                summarize(&document);
                print(&document.text(true))
            }
        }
    }
}

/// A reader that has closed the pipe, as `head` does, has all that it wants.
pub fn print(text: &str) -> Result<Exit> {
    let mut stdout = std::io::stdout().lock();
    match stdout
        .write_all(text.as_bytes())
        .and_then(|()| stdout.flush())
    {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(Error::new(
            format!("The output can't be written ({error})"),
            "Check where it goes.",
        )),
        _ => Ok(Exit::Done),
    }
}

pub fn json(value: &impl Serialize) -> Result<Exit> {
    print(&(render::json(value, true) + "\n"))
}

pub fn say(text: &str) {
    // With stderr gone there is nowhere left to complain.
    let _ = writeln!(std::io::stderr(), "{}", log_safe(text));
}

pub fn warn(text: &str) {
    say(&format!("warning: {text}"));
}

pub fn error(error: &Error) {
    say(&format!(
        "error: {}",
        error.to_string().trim_end().replace('\n', "\n  ")
    ));
}

pub fn notes(notes: &[Note]) {
    for note in notes {
        match note.level {
            Severity::Note => say(&format!("note: {}", note.one_line())),
            Severity::Warning => warn(&note.one_line()),
            Severity::Error => error(&Error::new(&note.message, note.next.clone())),
        }
    }
}

/// Appends to the file that the runner names in a variable. False where there is none, or it can't be written.
fn append(variable: &str, text: &str) -> bool {
    let open = |path| {
        std::fs::OpenOptions::new()
            .append(true)
            .create(true)
            .open(path)
            .ok()
    };
    env(variable)
        .and_then(open)
        .is_some_and(|mut file| file.write_all(text.as_bytes()).is_ok())
}

pub fn summarize(document: &Document) {
    if !append(
        "GITHUB_STEP_SUMMARY",
        &(document.markdown(SUMMARY_LIMIT) + "\n"),
    ) && env("GITHUB_STEP_SUMMARY").is_some()
    {
        warn("The step summary can't be written");
    }
}

/// Sets a step's outputs, whose values are each one line.
pub fn set_outputs(outputs: &[(&str, String)]) -> Result<Exit> {
    if append(
        "GITHUB_OUTPUT",
        &outputs
            .iter()
            .map(|(name, value)| format!("{name}={value}\n"))
            .collect::<String>(),
    ) {
        return Ok(Exit::Done);
    }
    print(
        &outputs
            .iter()
            .map(|(name, value)| render::workflow::set_output(name, value))
            .collect::<String>(),
    )
}
