//! A run, its jobs and its artifacts, under GitHub's names for their members.

use serde::Deserialize;

use super::state::{RunState, describe};
use crate::{text, time};

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
pub struct Run {
    pub id: u64,
    pub status: Option<String>,
    pub conclusion: Option<String>,
    pub run_attempt: Option<u64>,
    /// The workflow's `run-name`, filled in.
    pub display_title: Option<String>,
    pub html_url: Option<String>,
    pub head_branch: Option<String>,
    pub head_sha: Option<String>,
    pub event: Option<String>,
    /// The workflow's path, at times with a branch: `.github/workflows/bench.yml@main`.
    pub path: Option<String>,
    pub created_at: Option<String>,
    pub actor: Option<Actor>,
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct Actor {
    login: Option<String>,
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
    pub created_at: Option<String>,
}

impl Run {
    pub fn state(&self) -> RunState {
        RunState::of(self.status.as_deref(), self.conclusion.as_deref())
    }

    pub fn describe(&self) -> String {
        describe(self.status.as_deref(), self.conclusion.as_deref())
    }

    /// Whether it is held back by another run of its concurrency group.
    pub fn is_waiting_its_turn(&self) -> bool {
        self.status.as_deref() == Some("pending")
    }

    pub fn attempt(&self) -> u64 {
        self.run_attempt.unwrap_or(1)
    }

    /// Who started it.
    pub fn owner(&self) -> &str {
        let login = self.actor.as_ref().and_then(|actor| actor.login.as_deref());
        login.unwrap_or("someone")
    }

    /// `bench.yml`.
    pub fn workflow_file(&self) -> Option<&str> {
        let path = self.path.as_deref()?.split('@').next()?;
        path.rsplit('/').next()
    }

    /// In seconds since the epoch.
    pub fn created(&self) -> Option<i64> {
        time::parse(self.created_at.as_deref()?)
    }
}

impl Artifact {
    /// In seconds since the epoch.
    pub fn created(&self) -> Option<i64> {
        time::parse(self.created_at.as_deref()?)
    }
}

impl Job {
    pub fn state(&self) -> RunState {
        RunState::of(self.status.as_deref(), self.conclusion.as_deref())
    }

    pub fn describe(&self) -> String {
        describe(self.status.as_deref(), self.conclusion.as_deref())
    }

    /// To its log.
    pub fn link(&self) -> Option<&str> {
        text::web_link(self.html_url.as_deref()?)
    }
}
