//! The endpoints that benchmatrix uses, and the parts of their replies that it reads.

use base64::Engine;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{ApiFailure, Client, Transport};
use crate::catalog::Args;
use crate::error::{Error, Result};
use crate::text::{self, url_value};

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
pub struct Run {
    pub id: u64,
    pub status: Option<String>,
    pub conclusion: Option<String>,
    pub run_attempt: Option<u64>,
    pub display_title: Option<String>,
    pub html_url: Option<String>,
    pub head_branch: Option<String>,
    pub head_sha: Option<String>,
    pub event: Option<String>,
    pub path: Option<String>,
    pub created_at: Option<String>,
    #[serde(default)]
    pub actor: Value,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
pub struct Job {
    pub name: String,
    pub status: Option<String>,
    pub conclusion: Option<String>,
    pub html_url: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Artifact {
    pub id: u64,
    pub name: String,
    pub size_in_bytes: u64,
    pub expired: bool,
}

/// Status and conclusion in one. Where states are combined, the greatest stands for all.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum RunState {
    Passed,
    Skipped,
    Cancelled,
    Failed,
    Queued,
    Running,
}

impl RunState {
    /// Both sets are open: an unknown status isn't finished, and an unknown conclusion isn't success.
    fn of(status: Option<&str>, conclusion: Option<&str>) -> Self {
        match (status, conclusion) {
            (Some("in_progress"), _) => Self::Running,
            (Some("completed"), _) | (None, Some(_)) => match conclusion {
                Some("success" | "neutral") => Self::Passed,
                Some("skipped") => Self::Skipped,
                Some("cancelled") => Self::Cancelled,
                _ => Self::Failed,
            },
            _ => Self::Queued,
        }
    }

    pub fn is_done(self) -> bool {
        self < Self::Queued
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Skipped => "skipped",
            Self::Cancelled => "cancelled",
            Self::Failed => "failed",
            Self::Queued => "queued",
            Self::Running => "running",
        }
    }
}

/// The state's label, with GitHub's own word where that says more.
fn describe(state: RunState, status: Option<&str>, conclusion: Option<&str>) -> String {
    match if state.is_done() { conclusion } else { status } {
        None | Some("success" | "failure" | "in_progress" | "queued" | "skipped" | "cancelled") => {
            state.label().into()
        }
        Some(word) => format!("{} ({word})", state.label()),
    }
}

impl Job {
    pub fn state(&self) -> RunState {
        RunState::of(self.status.as_deref(), self.conclusion.as_deref())
    }

    pub fn describe(&self) -> String {
        describe(
            self.state(),
            self.status.as_deref(),
            self.conclusion.as_deref(),
        )
    }

    pub fn link(&self) -> Option<&str> {
        text::web_link(self.html_url.as_deref()?)
    }
}

impl Run {
    pub fn state(&self) -> RunState {
        RunState::of(self.status.as_deref(), self.conclusion.as_deref())
    }

    pub fn describe(&self) -> String {
        describe(
            self.state(),
            self.status.as_deref(),
            self.conclusion.as_deref(),
        )
    }

    pub fn attempt(&self) -> u64 {
        self.run_attempt.unwrap_or(1)
    }

    pub fn owner(&self) -> &str {
        self.actor["login"].as_str().unwrap_or("someone")
    }

    pub fn workflow_file(&self) -> Option<&str> {
        self.path.as_deref()?.split('@').next()?.rsplit('/').next()
    }

    pub fn created(&self) -> Option<i64> {
        crate::time::parse(self.created_at.as_deref()?)
    }
}

fn found<R>(outcome: Result<R, ApiFailure>) -> Result<Option<R>, ApiFailure> {
    match outcome {
        Err(failure) if failure.status == 404 => Ok(None),
        other => other.map(Some),
    }
}

/// A name as part of a URL's path, where `..` would lead elsewhere.
fn in_path(name: &str) -> Result<String> {
    if name.split('/').any(|part| matches!(part, "" | "." | "..")) {
        return Err(Error::new(
            format!("'{name}' can't be the name of a branch or a file"),
            "Check the spelling.",
        ));
    }
    Ok(url_value(name))
}

impl<T: Transport> Client<T> {
    pub fn run_link(&self, run: &Run) -> String {
        let own = run.html_url.as_deref().and_then(text::web_link);
        own.map_or_else(
            || self.page(&format!("/actions/runs/{}", run.id)),
            Into::into,
        )
    }

    pub async fn repository(&self) -> Result<Value, ApiFailure> {
        self.get(&format!("read the repository {}", self.repo), "")
            .await
    }

    /// The commit of a branch or else a tag.
    pub async fn commit_of(&self, name: &str) -> Result<Option<String>, ApiFailure> {
        let doing = format!("look up '{name}'");
        for kind in ["heads", "tags"] {
            let path = format!("/git/ref/{kind}/{}", in_path(name)?);
            let Some(mut reply) = found(self.get::<Value>(&doing, &path).await)? else {
                continue;
            };
            if reply["object"]["type"] == "tag" {
                reply = self
                    .get(
                        &doing,
                        &format!(
                            "/git/tags/{}",
                            in_path(&text::plain(&reply["object"]["sha"]))?
                        ),
                    )
                    .await?;
            }
            return Ok(reply["object"]["sha"].as_str().map(Into::into));
        }
        Ok(None)
    }

    pub async fn branches_from(&self, prefix: &str) -> Result<Vec<String>, ApiFailure> {
        let refs: Vec<Value> = self
            .get(
                "list branches",
                &format!("/git/matching-refs/heads/{}", in_path(prefix)?),
            )
            .await?;
        Ok(refs
            .iter()
            .filter_map(|entry| entry["ref"].as_str()?.strip_prefix("refs/heads/"))
            .map(Into::into)
            .collect())
    }

    pub async fn pull_request(&self, number: u64) -> Result<Value, ApiFailure> {
        self.get(
            &format!("read pull request {number}"),
            &format!("/pulls/{number}"),
        )
        .await
    }

    /// A file's text at a branch or commit, or on the default branch.
    pub async fn file(&self, path: &str, at: Option<&str>) -> Result<Option<String>, ApiFailure> {
        let query = at
            .map(|at| format!("?ref={}", url_value(at)))
            .unwrap_or_default();
        let url = format!("/contents/{}{query}", in_path(path)?);
        let Some(reply) = found(self.get::<Value>(&format!("read {path}"), &url).await)? else {
            return Ok(None);
        };
        let content = reply["content"]
            .as_str()
            .filter(|_| reply["encoding"] != "none")
            .map(|text| text.replace(['\r', '\n'], ""));
        let bytes =
            content.and_then(|content| base64::prelude::BASE64_STANDARD.decode(content).ok());
        let unreadable = || {
            Error::new(
                format!("{path} is not a file of at most 1 MiB"),
                "Make it one.",
            )
        };
        Ok(Some(
            String::from_utf8_lossy(&bytes.ok_or_else(unreadable)?).into_owned(),
        ))
    }

    pub async fn workflow(&self, file: &str) -> Result<Option<Value>, ApiFailure> {
        found(
            self.get(
                &format!("read the workflow {file}"),
                &format!("/actions/workflows/{}", in_path(file)?),
            )
            .await,
        )
    }

    /// The newest hundred dispatches of a workflow, on one branch or on all.
    pub async fn dispatches(
        &self,
        file: &str,
        branch: Option<&str>,
    ) -> Result<Vec<Run>, ApiFailure> {
        #[derive(Deserialize)]
        struct Page {
            workflow_runs: Vec<Run>,
        }
        let branch = branch
            .map(|name| format!("&branch={}", url_value(name)))
            .unwrap_or_default();
        let path = format!(
            "/actions/workflows/{}/runs?event=workflow_dispatch{branch}&per_page=100",
            in_path(file)?
        );
        Ok(self
            .get::<Page>(&format!("list the runs of {file}"), &path)
            .await?
            .workflow_runs)
    }

    /// Starts a workflow. An older server doesn't say which run that made.
    pub async fn dispatch(
        &self,
        file: &str,
        branch: &str,
        inputs: &Args,
    ) -> Result<Option<Run>, ApiFailure> {
        let (doing, path) = (
            format!("start {file}"),
            format!("/actions/workflows/{}/dispatches", in_path(file)?),
        );
        let with_details = json!({ "ref": branch, "inputs": inputs, "return_run_details": true });
        let reply = match self.write(&doing, "POST", &path, Some(&with_details)).await {
            Err(ApiFailure {
                status, message, ..
            }) if status == 400
                || (status == 422
                    && (message.contains("return_run_details")
                        || message.contains("permitted key"))) =>
            {
                self.write(
                    &doing,
                    "POST",
                    &path,
                    Some(&json!({ "ref": branch, "inputs": inputs })),
                )
                .await?
            }
            other => other?,
        };
        let html_url = reply["html_url"].as_str().map(Into::into);
        Ok(reply["workflow_run_id"].as_u64().map(|id| Run {
            id,
            html_url,
            ..Run::default()
        }))
    }

    pub async fn run(&self, id: u64) -> Result<Run, ApiFailure> {
        self.get(&format!("read run {id}"), &format!("/actions/runs/{id}"))
            .await
    }

    pub async fn jobs(&self, run: u64) -> Result<Vec<Job>, ApiFailure> {
        self.list(
            &format!("list the jobs of run {run}"),
            &format!("/actions/runs/{run}/jobs?filter=latest&per_page=100"),
            "jobs",
        )
        .await
    }

    pub async fn artifacts(&self, run: u64) -> Result<Vec<Artifact>, ApiFailure> {
        self.list(
            &format!("list the artifacts of run {run}"),
            &format!("/actions/runs/{run}/artifacts?per_page=100"),
            "artifacts",
        )
        .await
    }

    pub async fn download(&self, artifact: &Artifact, limit: u64) -> Result<Vec<u8>, ApiFailure> {
        self.bytes(
            &format!("download {}", artifact.name),
            &format!("/actions/artifacts/{}/zip", artifact.id),
            limit,
        )
        .await
    }

    pub async fn rerun_failed_jobs(&self, run: u64) -> Result<(), ApiFailure> {
        self.write(
            &format!("retry run {run}"),
            "POST",
            &format!("/actions/runs/{run}/rerun-failed-jobs"),
            None,
        )
        .await
        .map(drop)
    }

    pub async fn cancel(&self, run: u64) -> Result<(), ApiFailure> {
        self.write(
            &format!("cancel run {run}"),
            "POST",
            &format!("/actions/runs/{run}/cancel"),
            None,
        )
        .await
        .map(drop)
    }

    /// Rewrites the comment that starts with `marker`, or adds one.
    pub async fn keep_comment(
        &self,
        issue: u64,
        marker: &str,
        text: &str,
    ) -> Result<(), ApiFailure> {
        let (doing, path) = (
            format!("comment on #{issue}"),
            format!("/issues/{issue}/comments"),
        );
        let comments: Vec<Value> = self
            .list(&doing, &format!("{path}?per_page=100"), "")
            .await?;
        let body = json!({ "body": format!("{marker}\n{text}") });
        let ours = comments.iter().rev().find(|comment| {
            comment["body"]
                .as_str()
                .is_some_and(|body| body.starts_with(marker))
        });
        if let Some(id) = ours.and_then(|comment| comment["id"].as_u64()) {
            match self
                .write(
                    &doing,
                    "PATCH",
                    &format!("/issues/comments/{id}"),
                    Some(&body),
                )
                .await
            {
                // It is someone else's, or was deleted just now.
                Err(ApiFailure {
                    status: 403 | 404, ..
                }) => {}
                outcome => return outcome.map(drop),
            }
        }
        self.write(&doing, "POST", &path, Some(&body))
            .await
            .map(drop)
    }
}
