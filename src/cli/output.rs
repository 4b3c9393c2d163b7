//! Data goes to stdout; progress, warnings and errors to stderr.

use std::fs::OpenOptions;
use std::io::{ErrorKind, Write};

use serde::Serialize;

use super::environment::env;
use super::exit::Exit;
use crate::error::{Error, Result};
use crate::plan::{Note, Severity};
use crate::render::html::Chart;
use crate::render::{self, Document, Folds, SUMMARY_LIMIT, Table, log_safe};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    Table,
    Json,
    Csv,
    Markdown,
    /// One file that needs nothing else
    Html,
    /// The table in the log, and Markdown in the step summary
    Github,
}

impl Format {
    /// Prints a value in this format. Only the form that is needed gets built.
    pub fn print(
        self,
        value: &impl Serialize,
        document: impl FnOnce() -> Document,
        csv: impl FnOnce() -> Table,
        folds: Folds,
    ) -> Result<Exit> {
        self.print_with_charts(value, document, Vec::new, csv, folds)
    }

    /// The same for a value that has charts, which only HTML shows.
    pub fn print_with_charts(
        self,
        value: &impl Serialize,
        document: impl FnOnce() -> Document,
        charts: impl FnOnce() -> Vec<Chart>,
        csv: impl FnOnce() -> Table,
        folds: Folds,
    ) -> Result<Exit> {
        match self {
            Self::Table => print(&document().plain_text(folds)),
            Self::Json => json(value),
            Self::Csv => print(&csv().csv()),
            Self::Markdown => print(&document().markdown(SUMMARY_LIMIT)),
            Self::Html => print(&document().html(&charts(), folds)),
            Self::Github => {
                let document = document();
                summarize(&document);
                print(&document.plain_text(Folds::Open))
            }
        }
    }
}

pub fn print(text: &str) -> Result<Exit> {
    let mut stdout = std::io::stdout().lock();

    match stdout
        .write_all(text.as_bytes())
        .and_then(|()| stdout.flush())
    {
        Ok(()) => Ok(Exit::Done),
        // A reader that has closed the pipe, as `head` does, has all that it wants.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(Exit::Done),
        Err(error) => Err(Error::new(
            format!("The output can't be written ({error})"),
            "Check where it goes.",
        )),
    }
}

pub fn json(value: &impl Serialize) -> Result<Exit> {
    print(&(render::pretty_json(value) + "\n"))
}

/// Writes a line to stderr.
pub fn say(text: &str) {
    // With stderr gone there is nowhere left to complain.
    let _ = writeln!(std::io::stderr(), "{}", log_safe(text));
}

pub fn warn(text: &str) {
    say(&format!("warning: {text}"));
}

pub fn error(error: &Error) {
    let indented = error.to_string().trim_end().replace('\n', "\n  ");
    say(&format!("error: {indented}"));
}

pub fn notes(notes: &[Note]) {
    for note in notes {
        match note.severity {
            Severity::Note => say(&format!("note: {}", note.one_line())),
            Severity::Warning => warn(&note.one_line()),
            Severity::Error => error(&note.to_error()),
        }
    }
}

/// Adds a document to the step's summary, if this is a step of a workflow.
pub fn summarize(document: &Document) {
    let Some(path) = env("GITHUB_STEP_SUMMARY") else {
        return;
    };

    let markdown = document.markdown(SUMMARY_LIMIT) + "\n";
    if append(&path, &markdown).is_err() {
        warn("The step summary can't be written");
    }
}

/// Sets a step's outputs from their names and values. Each value must be one line.
pub fn set_outputs(outputs: &[(&str, String)]) -> Result<Exit> {
    let lines: String = outputs
        .iter()
        .map(|(name, value)| format!("{name}={value}\n"))
        .collect();
    if env("GITHUB_OUTPUT").is_some_and(|path| append(&path, &lines).is_ok()) {
        return Ok(Exit::Done);
    }

    let commands: String = outputs
        .iter()
        .map(|(name, value)| render::workflow::set_output(name, value))
        .collect();
    print(&commands)
}

/// The runner's files may hold what the step has written before, so they are only added to.
fn append(path: &str, text: &str) -> std::io::Result<()> {
    let mut file = OpenOptions::new().append(true).create(true).open(path)?;
    file.write_all(text.as_bytes())
}
