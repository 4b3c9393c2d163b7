//! Issues, and whose they are.

use itertools::Itertools;
use serde::Deserialize;
use serde_json::Value;

use crate::github::client::{ApiResult, Client, Transport};
use crate::text::url_value;

/// Only those who may triage can label an issue, so no stranger can pass one off as ours.
pub const LABEL: &str = "benchmatrix";
/// The author of all that a workflow's own token writes.
const WORKFLOW_LOGIN: &str = "github-actions[bot]";

#[derive(Debug, Clone, Deserialize)]
pub struct Issue {
    pub number: u64,
    state: String,
    body: Option<String>,
    user: Option<User>,
    #[serde(default)]
    labels: Vec<Label>,
    /// GitHub lists pull requests among the issues.
    pull_request: Option<Value>,
}

#[derive(Debug, Clone, Deserialize)]
pub(super) struct User {
    pub login: String,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(untagged)]
enum Label {
    Name(String),
    Described { name: String },
}

impl Issue {
    pub fn is_open(&self) -> bool {
        self.state == "open"
    }

    pub fn body(&self) -> &str {
        self.body.as_deref().unwrap_or_default()
    }

    fn is_trusted(&self, login: &str) -> bool {
        let is_ours = |(Label::Name(name) | Label::Described { name }): &Label| {
            name.eq_ignore_ascii_case(LABEL)
        };
        let is_own = self.user.as_ref().is_some_and(|user| user.login == login);

        self.pull_request.is_none() && (is_own || self.labels.iter().any(is_ours))
    }
}

impl<T: Transport> Client<T> {
    /// The name that this token writes under.
    pub(super) async fn login(&self) -> ApiResult<String> {
        match self
            .get_outside::<User>("read whose token this is", "/user")
            .await
        {
            Ok(user) => Ok(user.login),
            // A workflow's token is no user's.
            Err(failure) if matches!(failure.status, Some(403 | 404)) => Ok(WORKFLOW_LOGIN.into()),
            Err(failure) => Err(failure),
        }
    }

    /// Those with the label, and those that this token's owner opened. Oldest first.
    pub async fn trusted_issues(&self) -> ApiResult<Vec<Issue>> {
        let login = self.login().await?;

        let mut issues = Vec::new();
        for filter in [
            format!("labels={LABEL}"),
            format!("creator={}", url_value(&login)),
        ] {
            let path = format!("/issues?state=all&per_page=100&{filter}");
            issues.extend(self.list::<Vec<Issue>>("list issues", &path).await?);
        }

        issues.retain(|issue| issue.is_trusted(&login));
        issues.sort_by_key(|issue| issue.number);
        Ok(issues.into_iter().unique_by(|issue| issue.number).collect())
    }

    /// Gives its number, where GitHub tells it.
    pub async fn open_issue(&self, fields: &Value) -> ApiResult<Option<u64>> {
        let opened = self.write::<Issue>("open an issue", "POST", "/issues", Some(fields));
        Ok(opened.await?.map(|issue| issue.number))
    }

    pub async fn edit_issue(&self, number: u64, fields: &Value) -> ApiResult<()> {
        let doing = format!("edit issue #{number}");
        let path = format!("/issues/{number}");

        self.write::<Issue>(&doing, "PATCH", &path, Some(fields))
            .await?;
        Ok(())
    }
}
