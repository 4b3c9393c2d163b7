//! Why a file gave no records.

use crate::error::Error;

#[derive(Debug, Clone, PartialEq)]
pub enum Unread {
    /// It is of no known format, or holds no measurement. Folders and archives often have such
    /// files beside the results.
    Foreign(Error),
    /// It is a result file, and something is wrong with it.
    Broken(Error),
}

impl From<Error> for Unread {
    fn from(error: Error) -> Self {
        Self::Broken(error)
    }
}

impl From<Unread> for Error {
    fn from(unread: Unread) -> Self {
        let (Unread::Foreign(error) | Unread::Broken(error)) = unread;
        error
    }
}

pub fn unreadable(error: std::io::Error) -> Error {
    Error::new(
        format!("it can't be read ({error})"),
        "Check the file, or get it again.",
    )
}
