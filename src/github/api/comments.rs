//! Comments on pull requests. Write access can edit anyone's, so ours are told by their author.

use serde::Deserialize;
use serde_json::json;

use super::issues::User;
use crate::github::client::{ApiResult, Client, Transport};
use crate::text::url_value;

/// A comment that is kept up to date. Its first line is a marker, by which it is found again.
pub struct KeptComment {
    marker: String,
    /// Where no comment has the marker, one that has this is taken over.
    earlier_marker: Option<String>,
    /// False leaves a pull request without one as it is.
    pub may_be_added: bool,
}

impl KeptComment {
    /// `kind` is the command that writes it. `key` tells several of a kind apart, and may be empty.
    pub fn new(kind: &str, key: &str) -> Self {
        let name = format!("{kind} {}", url_value(key.trim()));

        Self {
            marker: format!("<!-- benchmatrix {} -->", name.trim_end()),
            earlier_marker: None,
            may_be_added: true,
        }
    }

    /// That of `compare`, which had no key in release 0.1.0.
    pub fn of_comparison(key: &str) -> Self {
        Self {
            earlier_marker: Some(Self::new("compare", "").marker),
            ..Self::new("compare", key)
        }
    }
}

#[derive(Deserialize)]
struct IssueComment {
    id: u64,
    body: Option<String>,
    user: Option<User>,
}

impl IssueComment {
    fn text_after(&self, marker: &str) -> Option<&str> {
        self.body.as_deref()?.strip_prefix(marker)
    }
}

impl<T: Transport> Client<T> {
    /// Rewrites the comment, or adds it.
    pub async fn keep_comment(&self, issue: u64, kept: &KeptComment, text: &str) -> ApiResult<()> {
        let doing = format!("comment on #{issue}");
        let body = json!({ "body": format!("{}\n{text}", kept.marker) });

        if let Some(earlier) = self.own_comment(&doing, issue, kept).await? {
            let path = format!("/issues/comments/{}", earlier.id);
            match self
                .write::<IssueComment>(&doing, "PATCH", &path, Some(&body))
                .await
            {
                Ok(_) => return Ok(()),
                // It was deleted just now.
                Err(failure) if failure.is_not_found() => {}
                Err(failure) => return Err(failure),
            }
        }

        if kept.may_be_added {
            let path = format!("/issues/{issue}/comments");
            self.write::<IssueComment>(&doing, "POST", &path, Some(&body))
                .await?;
        }
        Ok(())
    }

    /// The text that the comment was last given, if there is one.
    pub async fn kept_text(&self, issue: u64, kept: &KeptComment) -> ApiResult<Option<String>> {
        let doing = format!("read the comments on #{issue}");
        let comment = self.own_comment(&doing, issue, kept).await?;

        let text = comment.as_ref().and_then(|it| it.text_after(&kept.marker));
        Ok(text.map(|text| text.trim_start().into()))
    }

    async fn own_comment(
        &self,
        doing: &str,
        issue: u64,
        kept: &KeptComment,
    ) -> ApiResult<Option<IssueComment>> {
        let first_page = format!("/issues/{issue}/comments?per_page=100");
        let mut comments = self.list::<Vec<IssueComment>>(doing, &first_page).await?;

        let markers = || [&kept.marker].into_iter().chain(&kept.earlier_marker);
        comments.retain(|comment| markers().any(|marker| comment.text_after(marker).is_some()));
        if comments.is_empty() {
            return Ok(None);
        }

        let login = self.login().await?;
        comments.retain(|comment| comment.user.as_ref().is_some_and(|it| it.login == login));

        let has_key = |comment: &IssueComment| comment.text_after(&kept.marker).is_some();
        Ok(comments.into_iter().max_by_key(has_key))
    }
}
