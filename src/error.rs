//! The one error type: a cause, and what to do about it.

use std::fmt::{self, Display};

use crate::remedy::{Problem, Remedy};
use crate::text::cause_and_next;

/// Why something could not be done.
///
/// Its `Display` gives the cause, and then the next step on a line of its own.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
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

    /// Several errors as one, if there are any. Its cause is the first one's.
    pub(crate) fn all(errors: impl IntoIterator<Item = Self>) -> Option<Self> {
        let mut errors = errors.into_iter();
        let first = errors.next()?;
        let others: Vec<_> = errors
            .map(|Self { cause, next }| Problem { cause, next })
            .collect();
        if others.is_empty() {
            return Some(first);
        }

        let next = Remedy::Several {
            first: Box::new(first.next),
            others,
        };
        Some(Self::new(first.cause, next))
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
        let next = Remedy::Extended {
            remedy: Box::new(self.next),
            words: words.into(),
        };
        Self::new(self.cause, next)
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.next {
            // The first of several problems takes one line, like those that follow it.
            Remedy::Several { .. } => write!(f, "{}. {}", self.cause, self.next),
            _ => write!(f, "{}\n{}", self.cause, self.next),
        }
    }
}

#[test]
fn several_errors_take_a_line_each_until_the_last() {
    let shown = |count: usize| {
        let errors = (1..=count).map(|n| Error::new(format!("Cause {n}"), format!("Do {n}.")));
        Error::all(errors).map(|error| error.to_string())
    };

    assert_eq!(shown(0), None);
    assert_eq!(shown(1).unwrap(), "Cause 1\nDo 1.");
    assert_eq!(
        shown(3).unwrap(),
        "Cause 1. Do 1.\nCause 2. Do 2.\nCause 3\nDo 3."
    );
}
