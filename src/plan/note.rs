//! What the planner has to say about a request.

use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::remedy::Remedy;
use crate::text::cause_and_next;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Note {
    #[serde(rename = "level")]
    pub severity: Severity,
    pub message: String,
    pub next: Remedy,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Note,
    Warning,
    /// The request is refused.
    Error,
}

impl Note {
    pub fn one_line(&self) -> String {
        cause_and_next(&self.message, &self.next)
    }

    pub fn to_error(&self) -> Error {
        Error::new(&self.message, self.next.clone())
    }
}

/// The notes so far. Planning goes on after a refusal, so that every mistake is shown at once.
#[derive(Default)]
pub struct Notes {
    all: Vec<Note>,
}

impl Notes {
    pub fn add(&mut self, severity: Severity, message: impl Into<String>, next: impl Into<Remedy>) {
        self.all.push(Note {
            severity,
            message: message.into(),
            next: next.into(),
        });
    }

    pub fn refuse(&mut self, message: impl Into<String>, next: impl Into<Remedy>) {
        self.add(Severity::Error, message, next);
    }

    pub fn refuse_with(&mut self, error: Error) {
        self.refuse(error.cause, error.next);
    }

    pub fn has_refusal(&self) -> bool {
        self.all.iter().any(|note| note.severity == Severity::Error)
    }

    pub fn into_vec(self) -> Vec<Note> {
        self.all
    }
}
