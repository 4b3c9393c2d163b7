//! What it takes to measure a pull request: who may ask, and from which commit it branched off.

use serde::Deserialize;

use crate::github::client::{ApiResult, Client, Transport, path_segment, unless_missing};
use crate::text::url_value;

#[derive(Deserialize)]
struct Access {
    /// GitHub gives `write` for the role `maintain` too, and `read` for `triage`.
    permission: String,
}

#[derive(Deserialize)]
struct Divergence {
    merge_base_commit: Commit,
}

#[derive(Deserialize)]
struct Commit {
    sha: String,
}

#[derive(Deserialize)]
struct ListedPull {
    number: u64,
    head: Commit,
    #[serde(default)]
    labels: Vec<Label>,
}

#[derive(Deserialize)]
struct Label {
    name: String,
}

impl<T: Transport> Client<T> {
    pub async fn has_write_access(&self, login: &str) -> ApiResult<bool> {
        let doing = format!("look up what {login} may do");
        let path = format!("/collaborators/{}/permission", path_segment(login)?);

        let access = unless_missing(self.get::<Access>(&doing, &path).await)?;
        Ok(access.is_some_and(|it| matches!(it.permission.as_str(), "admin" | "write")))
    }

    /// The last commit that the two have in common.
    pub async fn merge_base(&self, base: &str, head: &str) -> ApiResult<String> {
        let range = format!("{}...{}", path_segment(base)?, path_segment(head)?);
        let path = format!("/compare/{range}?per_page=1");

        let found: Divergence = self.get("find where the branch began", &path).await?;
        Ok(found.merge_base_commit.sha)
    }

    /// The open pull request of `OWNER:BRANCH` that has this label. Of several, one that is still
    /// at this commit.
    pub async fn pull_request_from(
        &self,
        branch: &str,
        commit: &str,
        label: &str,
    ) -> ApiResult<Option<u64>> {
        let path = format!("/pulls?state=open&per_page=100&head={}", url_value(branch));
        let pulls = self
            .list::<Vec<ListedPull>>("list pull requests", &path)
            .await?;

        let has_label = |pull: &&ListedPull| {
            pull.labels
                .iter()
                .any(|it| it.name.eq_ignore_ascii_case(label))
        };
        let nearest = pulls
            .iter()
            .filter(has_label)
            .max_by_key(|pull| pull.head.sha == commit);
        Ok(nearest.map(|pull| pull.number))
    }
}
