//! Which run a record came from.

use serde::{Deserialize, Serialize};

use super::lenient;
use super::stamp_parts::{Id, Time};
use crate::error::{Error, Result};
use crate::text::plain;

/// The top-level members of a v3 record that tell its run.
///
/// `store/stream.rs` lists them too, to see at a glance whether a stamp is one that it knows.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Stamp {
    #[serde(rename = "timestamp", deserialize_with = "lenient::unless_blank")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<Time>,

    #[serde(deserialize_with = "lenient::optional_text")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repo: Option<String>,

    #[serde(rename = "head_branch", deserialize_with = "lenient::optional_text")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub branch: Option<String>,

    #[serde(rename = "head_sha", deserialize_with = "lenient::optional_text")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,

    /// The id of the workflow's run, whatever the member's name suggests.
    #[serde(rename = "workflow_id", deserialize_with = "lenient::unless_blank")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run: Option<Id>,

    #[serde(rename = "run_attempt", deserialize_with = "lenient::unless_blank")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attempt: Option<Id>,
}

impl Stamp {
    /// Takes from `other` what this stamp doesn't say itself.
    pub fn fill_from(&mut self, other: &Self) {
        fill(&mut self.time, other.time.clone());
        fill(&mut self.run, other.run.clone());
        fill(&mut self.attempt, other.attempt.clone());

        fill(&mut self.repo, other.repo.as_deref());
        fill(&mut self.branch, other.branch_name());
        fill(&mut self.commit, other.commit.as_deref());
    }

    /// Refuses a stamp whose run has no place in the order of runs.
    pub fn check_order(&self) -> Result<()> {
        if let Some(Time::Unclear(written)) = &self.time {
            return Err(Error::new(
                format!("the v3 record's timestamp '{}' is no time", plain(written)),
                "Write it as epoch seconds, or like 2026-01-31T12:00:00Z.",
            ));
        }

        for (member, id) in [("workflow_id", &self.run), ("run_attempt", &self.attempt)] {
            if let Some(id) = id.as_ref().filter(|id| id.number().is_none()) {
                return Err(Error::new(
                    format!("the v3 record's {member} '{id}' is no whole number"),
                    "Runs are put in order by it. Write a number there, or leave it out.",
                ));
            }
        }
        Ok(())
    }

    /// Since the epoch, if it has a time that is clear.
    pub fn seconds(&self) -> Option<i64> {
        match self.time {
            Some(Time::Seconds(seconds)) => Some(seconds),
            _ => None,
        }
    }

    /// From 1, which is also what a stamp without one means.
    pub fn attempt_number(&self) -> u64 {
        self.attempt.as_ref().and_then(Id::number).unwrap_or(1)
    }

    /// The branch without `refs/heads/`.
    pub fn branch_name(&self) -> Option<&str> {
        self.branch.as_deref().map(branch_name)
    }
}

/// `main` for `refs/heads/main`.
pub fn branch_name(reference: &str) -> &str {
    reference.strip_prefix("refs/heads/").unwrap_or(reference)
}

fn fill<T>(member: &mut Option<T>, other: Option<impl Into<T>>) {
    if member.is_none() {
        *member = other.map(Into::into);
    }
}
