//! Why a file gave no records, or not all that it might have.

use crate::error::Error;

#[derive(Debug, Clone, PartialEq)]
pub enum Unread {
    /// It is of no known format, or holds no measurement. Folders and archives often have such
    /// files beside the results.
    Foreign(Error),
    /// It is a result file, and something is wrong with it.
    Broken(Error),
}

/// What there is to say of a file that was read.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Caveats {
    pub cut: Option<Error>,
    /// What was left out though nothing is wrong, such as a test that skipped itself.
    pub mentions: Vec<String>,
}

impl Caveats {
    pub fn new(cut_at_line: Option<usize>, mentions: Vec<String>) -> Self {
        let cut = cut_at_line.map(|line| {
            Error::new(
                format!("it was cut short at line {line}, so only its finished tests are read"),
                "Check why the benchmark stopped, or get the file again.",
            )
        });
        Self { cut, mentions }
    }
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
