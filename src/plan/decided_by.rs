//! The part of the catalog or the request that put a combination out.

use std::fmt;

use serde::{Deserialize, Serialize};

/// `Display` and JSON give the command line's words. The page's are in `dashboard/remedy.rs`.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub enum DecidedBy {
    /// A key or entry of the catalog, or whatever a stored plan says.
    Words(String),
    Suite,
    Configs,
    Delegates,
    /// This exclusion of the request.
    Exclusion(String),
}

impl fmt::Display for DecidedBy {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Words(words) => f.write_str(words),
            Self::Suite => f.write_str("--suite"),
            Self::Configs => f.write_str("--configs"),
            Self::Delegates => f.write_str("--delegates"),
            Self::Exclusion(exclusion) => write!(f, "--exclude {exclusion}"),
        }
    }
}

/// A stored plan keeps only the words, and must equal the plan that it was written from.
impl PartialEq for DecidedBy {
    fn eq(&self, other: &Self) -> bool {
        self.to_string() == other.to_string()
    }
}

impl From<String> for DecidedBy {
    fn from(words: String) -> Self {
        Self::Words(words)
    }
}

impl From<DecidedBy> for String {
    fn from(rule: DecidedBy) -> Self {
        rule.to_string()
    }
}
