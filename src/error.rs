//! The one error type: a cause, and what to do about it.

/// Why something could not be done. Its `Display` gives the cause, then the next step on a line of its own.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{cause}\n{next}")]
pub struct Error {
    pub(crate) cause: String,
    pub(crate) next: String,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn new(cause: impl Into<String>, next: impl Into<String>) -> Self {
        Self {
            cause: cause.into(),
            next: next.into(),
        }
    }

    /// Several errors as one, if there are any.
    pub(crate) fn all(errors: impl IntoIterator<Item = Self>) -> Option<Self> {
        errors.into_iter().reduce(|all, next| Self {
            cause: format!("{}. {}\n{}", all.cause, all.next, next.cause),
            ..next
        })
    }

    /// Names the file or thing that the cause is about.
    pub(crate) fn about(self, subject: impl std::fmt::Display) -> Self {
        Self {
            cause: format!("{subject}: {}", self.cause),
            ..self
        }
    }
}
