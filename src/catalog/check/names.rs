//! The names that a catalog gives: what one may hold, and that none is given twice.

use std::collections::HashSet;

use crate::catalog::finding::Findings;
use crate::catalog::model_names::MAX_NAME;
use crate::text;

/// Names reach paths and command lines, where a leading dot or dash would mean something.
pub fn is_name(name: &str) -> bool {
    !name.is_empty()
        && !name.starts_with(['-', '.'])
        && name.len() <= MAX_NAME
        && name.chars().all(text::is_name_char)
}

pub fn check_name(name: &str, path: &[&str], findings: &mut Findings) {
    if !is_name(name) {
        let cause = format!("'{name}' can't be a name");
        findings.error(path, cause, "Use letters, digits and . _ - only.");
    }
}

/// The names of one kind that have been given so far, in lower case.
#[derive(Default)]
pub struct TakenNames(HashSet<String>);

impl TakenNames {
    pub fn claim(&mut self, name: &str, path: &[&str], findings: &mut Findings) {
        let Self(taken) = self;

        if !taken.insert(name.to_ascii_lowercase()) {
            let cause = format!("The name '{name}' is used twice");
            findings.error(path, cause, "Rename one; letter case is ignored.");
        }
    }
}
