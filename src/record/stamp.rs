//! Which run a record came from.

use serde::{Deserialize, Serialize};

use super::lenient;

/// The top-level members of a v3 record that tell its run.
///
/// `store/stream.rs` lists them too, to see at a glance whether a stamp is one that it knows.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Stamp {
    /// Seconds since the epoch.
    #[serde(rename = "timestamp", deserialize_with = "lenient::time")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<i64>,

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
    #[serde(rename = "workflow_id", deserialize_with = "lenient::id")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run: Option<u64>,

    #[serde(rename = "run_attempt", deserialize_with = "lenient::id")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attempt: Option<u64>,
}

impl Stamp {
    /// Takes from `other` what this stamp doesn't say itself.
    pub fn fill_from(&mut self, other: &Self) {
        self.time = self.time.or(other.time);
        self.run = self.run.or(other.run);
        self.attempt = self.attempt.or(other.attempt);

        fill(&mut self.repo, other.repo.as_deref());
        fill(&mut self.branch, other.branch_name());
        fill(&mut self.commit, other.commit.as_deref());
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

fn fill(text: &mut Option<String>, other: Option<&str>) {
    if text.is_none() {
        *text = other.map(Into::into);
    }
}
