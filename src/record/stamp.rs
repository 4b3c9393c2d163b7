//! Where records came from.

use serde_json::Value;

use super::v3::Record;
use crate::text::plain;

/// Where records came from.
#[derive(Debug, Clone, Default)]
pub struct Stamp {
    pub repo: Option<String>,
    pub branch: Option<String>,
    pub commit: Option<String>,
    pub run: Option<u64>,
    pub attempt: Option<u64>,
    pub time: Option<i64>,
}

impl Stamp {
    /// Fills in what a record doesn't say itself.
    pub fn apply(&self, record: &mut Record) {
        let branch = self
            .branch
            .as_deref()
            .map(|name| name.strip_prefix("refs/heads/").unwrap_or(name));
        let fields: [(&str, Value); 6] = [
            ("timestamp", self.time.into()),
            ("repo", self.repo.clone().into()),
            ("head_branch", branch.into()),
            ("head_sha", self.commit.clone().into()),
            ("workflow_id", self.run.into()),
            ("run_attempt", self.attempt.into()),
        ];
        for (key, value) in fields {
            if !value.is_null() && plain(&record.0[key]).is_empty() {
                record.0[key] = value;
            }
        }
    }
}
