//! The one error type: a cause, and what to do about it.

use std::fmt::Display;

use crate::remedy::Remedy;
use crate::text::cause_and_next;

/// Why something could not be done.
///
/// Its `Display` gives the cause, and then the next step on a line of its own.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{cause}\n{next}")]
pub struct Error {
    pub(crate) cause: String,
    pub(crate) next: Remedy,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn new(cause: impl Into<String>, next: impl Into<Remedy>) -> Self {
        Self {
            cause: cause.into(),
            next: next.into(),
        }
    }

    /// Several errors as one, if there are any.
    pub(crate) fn all(errors: impl IntoIterator<Item = Self>) -> Option<Self> {
        errors.into_iter().reduce(|earlier, last| Self {
            cause: format!("{}. {}\n{}", earlier.cause, earlier.next, last.cause),
            next: last.next,
        })
    }

    pub(crate) fn one_line(&self) -> String {
        cause_and_next(&self.cause, &self.next)
    }

    /// Names the file or thing that the cause is about.
    pub(crate) fn about(self, subject: impl Display) -> Self {
        Self::new(format!("{subject}: {}", self.cause), self.next)
    }

    /// Adds words to the end of the next step.
    pub(crate) fn adding(self, words: &str) -> Self {
        Self::new(self.cause, format!("{}{words}", self.next))
    }
}
