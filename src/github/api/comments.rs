//! Comments on pull requests.

use serde::Deserialize;
use serde_json::json;

use crate::github::client::{ApiResult, Client, Transport};

#[derive(Deserialize)]
struct IssueComment {
    id: u64,
    body: Option<String>,
}

impl IssueComment {
    fn starts_with(&self, marker: &str) -> bool {
        let body = self.body.as_deref();
        body.is_some_and(|body| body.starts_with(marker))
    }
}

impl<T: Transport> Client<T> {
    /// Rewrites the last comment that starts with `marker`, or adds one.
    pub async fn keep_comment(&self, issue: u64, marker: &str, text: &str) -> ApiResult<()> {
        let doing = format!("comment on #{issue}");
        let path = format!("/issues/{issue}/comments");
        let body = json!({ "body": format!("{marker}\n{text}") });

        let first_page = format!("{path}?per_page=100");
        let comments = self.list::<Vec<IssueComment>>(&doing, &first_page).await?;

        if let Some(earlier) = comments.iter().rfind(|comment| comment.starts_with(marker)) {
            let path = format!("/issues/comments/{}", earlier.id);
            match self
                .write::<IssueComment>(&doing, "PATCH", &path, Some(&body))
                .await
            {
                Ok(_) => return Ok(()),
                // It is someone else's, or was deleted just now.
                Err(failure) if matches!(failure.status, Some(403 | 404)) => {}
                Err(failure) => return Err(failure),
            }
        }

        self.write::<IssueComment>(&doing, "POST", &path, Some(&body))
            .await?;
        Ok(())
    }
}
