//! Errors, warnings and notes as the page words them.

use super::remedy::page_words;
use crate::error::Error;
use crate::plan::{Note, Severity};
use crate::text::cause_and_next;

#[derive(Debug, Clone, PartialEq)]
pub enum Remark {
    /// Something could not be done.
    Alert {
        cause: String,
        next: String,
    },
    Warning(String),
    Info(String),
    /// Small print, such as how many remarks were left out.
    Aside(String),
}

impl Remark {
    /// For an error that stops nothing yet, or only a part.
    pub fn warning_of(error: &Error) -> Self {
        Self::Warning(cause_and_next(&error.cause, page_words(&error.next)))
    }

    pub fn warnings(sentences: impl IntoIterator<Item = String>) -> Vec<Self> {
        sentences.into_iter().map(Self::Warning).collect()
    }
}

impl From<&Error> for Remark {
    fn from(error: &Error) -> Self {
        Self::Alert {
            cause: error.cause.clone(),
            next: page_words(&error.next),
        }
    }
}

impl From<&Note> for Remark {
    fn from(note: &Note) -> Self {
        let cause = note.message.clone();
        let next = page_words(&note.next);
        let line = cause_and_next(&cause, &next);

        match note.severity {
            Severity::Error => Self::Alert { cause, next },
            Severity::Warning => Self::Warning(line),
            Severity::Note => Self::Info(line),
        }
    }
}

#[test]
fn notes_and_errors_carry_the_words_of_the_page() {
    use crate::remedy::Remedy;

    let note = |severity, next| Note {
        severity,
        message: "No models".into(),
        next,
    };
    let words = page_words(&Remedy::NameModels);

    assert_eq!(
        Remark::from(&note(Severity::Warning, Remedy::NameModels)),
        Remark::Warning(format!("No models. {words}"))
    );
    assert_eq!(
        Remark::from(&note(Severity::Note, "".into())),
        Remark::Info("No models.".into())
    );

    let alert = Remark::Alert {
        cause: "No models".into(),
        next: words,
    };
    let error = Error::new("No models", Remedy::NameModels);
    assert_eq!(Remark::from(&error), alert);
    assert_eq!(Remark::from(&note(Severity::Error, error.next)), alert);
}
