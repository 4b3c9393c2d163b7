//! Branches, tags, pull requests and files.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::error::Error;
use crate::github::client::{ApiResult, Client, Transport, path_segment, unless_missing};
use crate::text::url_value;

#[derive(Debug, Clone, Copy)]
pub enum RefKind {
    Branch,
    Tag,
}

impl RefKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Branch => "branch",
            Self::Tag => "tag",
        }
    }

    /// What follows `refs/` in its full name.
    pub fn namespace(self) -> &'static str {
        match self {
            Self::Branch => "heads",
            Self::Tag => "tags",
        }
    }
}

/// What a name turned out to be, and the commit that it points to.
#[derive(Debug)]
pub struct Tip {
    pub kind: RefKind,
    pub commit: String,
}

#[derive(Deserialize)]
pub struct PullRequest {
    pub head: PullRequestEnd,
    pub base: PullRequestEnd,
}

#[derive(Deserialize)]
pub struct PullRequestEnd {
    #[serde(rename = "ref", default)]
    pub branch: String,
    pub sha: Option<String>,
    repo: Option<RepositoryName>,
}

impl PullRequestEnd {
    /// `OWNER/NAME`. None for a fork that has been deleted.
    pub fn repo(&self) -> Option<&str> {
        Some(&self.repo.as_ref()?.full_name)
    }
}

#[derive(Deserialize)]
struct RepositoryName {
    full_name: String,
}

#[derive(Deserialize)]
struct RepositorySettings {
    default_branch: String,
}

/// A ref or an annotated tag. Both point to an object.
#[derive(Deserialize)]
struct GitPointer {
    object: GitObject,
}

#[derive(Deserialize)]
struct GitObject {
    #[serde(rename = "type", default)]
    kind: String,
    sha: String,
}

#[derive(Deserialize)]
struct GitRef {
    #[serde(rename = "ref")]
    full_name: String,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum PathContents {
    File {
        content: String,
        encoding: Option<String>,
    },
    /// A folder, a submodule or a link.
    Other(IgnoredAny),
}

impl PathContents {
    fn bytes(self) -> Option<Vec<u8>> {
        match self {
            // GitHub leaves out the content of a file over 1 MiB, and calls its encoding `none`.
            Self::File { content, encoding } if encoding.as_deref() != Some("none") => {
                BASE64_STANDARD
                    .decode(content.replace(['\r', '\n'], ""))
                    .ok()
            }
            _ => None,
        }
    }
}

impl<T: Transport> Client<T> {
    /// Succeeds if the repository is there and the token may see it.
    pub async fn reach_repository(&self) -> ApiResult<()> {
        let doing = format!("read the repository {}", self.repo);
        self.get::<IgnoredAny>(&doing, "").await?;
        Ok(())
    }

    pub async fn default_branch(&self) -> ApiResult<String> {
        let doing = format!("read the repository {}", self.repo);
        let settings: RepositorySettings = self.get(&doing, "").await?;
        Ok(settings.default_branch)
    }

    /// The full hash that a short one stands for. GitHub takes a branch or a tag here too.
    pub async fn commit(&self, name: &str) -> ApiResult<String> {
        let path = format!("/commits/{}?per_page=1", path_segment(name)?);
        let commit: GitObject = self.get(&format!("look up '{name}'"), &path).await?;
        Ok(commit.sha)
    }

    /// The commit of a branch, or else of a tag.
    pub async fn tip_of(&self, name: &str) -> ApiResult<Option<Tip>> {
        let doing = format!("look up '{name}'");

        for kind in [RefKind::Branch, RefKind::Tag] {
            let tip = |commit| Ok(Some(Tip { kind, commit }));
            let path = format!("/git/ref/{}/{}", kind.namespace(), path_segment(name)?);
            let Some(GitPointer { object }) = unless_missing(self.get(&doing, &path).await)? else {
                continue;
            };
            if object.kind != "tag" {
                return tip(object.sha);
            }

            let path = format!("/git/tags/{}", path_segment(&object.sha)?);
            let annotated_tag: GitPointer = self.get(&doing, &path).await?;
            return tip(annotated_tag.object.sha);
        }
        Ok(None)
    }

    pub async fn branches_starting_with(&self, prefix: &str) -> ApiResult<Vec<String>> {
        let path = format!("/git/matching-refs/heads/{}", path_segment(prefix)?);
        let refs: Vec<GitRef> = self.get("list branches", &path).await?;

        let branches = refs
            .iter()
            .filter_map(|git_ref| git_ref.full_name.strip_prefix("refs/heads/"));
        Ok(branches.map(String::from).collect())
    }

    pub async fn pull_request(&self, number: u64) -> ApiResult<PullRequest> {
        let doing = format!("read pull request {number}");
        self.get(&doing, &format!("/pulls/{number}")).await
    }

    /// A file's text at a branch or commit, or else on the default branch.
    pub async fn file(&self, file: &str, at: Option<&str>) -> ApiResult<Option<String>> {
        let mut path = format!("/contents/{}", path_segment(file)?);
        if let Some(at) = at {
            path += &format!("?ref={}", url_value(at));
        }

        let lookup = self
            .get::<PathContents>(&format!("read {file}"), &path)
            .await;
        let Some(contents) = unless_missing(lookup)? else {
            return Ok(None);
        };

        let bytes = contents.bytes().ok_or_else(|| {
            let cause = format!("{file} is not a file of at most 1 MiB");
            Error::new(cause, "Make it one.")
        })?;
        Ok(Some(String::from_utf8_lossy(&bytes).into_owned()))
    }
}
