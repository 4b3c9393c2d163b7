//! What started a workflow's run, from the file that `GITHUB_EVENT_PATH` names.

use serde_json::Value;

use crate::error::{Error, Result};
use crate::text::plain;

/// The events whose commit is a branch's own. Any other may be about a pull request's code.
const OF_A_BRANCH: [&str; 3] = ["push", "schedule", "workflow_dispatch"];

pub struct Event {
    pub name: String,
    payload: Value,
}

/// A pull request, as it was at the event.
pub struct EventPull {
    pub number: u64,
    pub head: String,
    pub base: String,
    pub base_branch: String,
}

impl Event {
    pub fn parse(name: &str, json: &str) -> Result<Self> {
        let payload = serde_json::from_str(json).map_err(|error| {
            let next = "Leave GITHUB_EVENT_PATH as the runner sets it.";
            Error::new(format!("The event is no JSON: {error}"), next)
        })?;

        Ok(Self {
            name: name.into(),
            payload,
        })
    }

    pub fn is_of_a_branch(&self) -> bool {
        OF_A_BRANCH.contains(&self.name.as_str())
    }

    /// Whether it is about a fork's pull request, or about the run of one.
    pub fn is_of_a_fork(&self) -> bool {
        let own = self.text("/repository/full_name");
        let heads = ["/pull_request/head/repo", "/workflow_run/head_repository"];

        let mut names = heads.iter().map(|it| self.text(&format!("{it}/full_name")));
        names.any(|name| !name.is_empty() && name != own)
    }

    pub fn pull_request(&self) -> Option<EventPull> {
        Some(EventPull {
            number: self.number("/pull_request/number")?,
            head: self.text("/pull_request/head/sha"),
            base: self.text("/pull_request/base/sha"),
            base_branch: self.text("/pull_request/base/ref"),
        })
    }

    /// A member by its JSON pointer. It is empty where there is none.
    pub fn text(&self, pointer: &str) -> String {
        self.payload.pointer(pointer).map(plain).unwrap_or_default()
    }

    pub fn number(&self, pointer: &str) -> Option<u64> {
        self.payload.pointer(pointer)?.as_u64()
    }
}

#[test]
fn a_fork_is_told_by_where_the_head_is() {
    let is_of_a_fork = |member: &str| {
        let json = format!(r#"{{"repository": {{"full_name": "a/b"}}, {member}}}"#);
        Event::parse("any", &json).unwrap().is_of_a_fork()
    };

    assert!(is_of_a_fork(
        r#""workflow_run": {"head_repository": {"full_name": "c/b"}}"#
    ));
    assert!(!is_of_a_fork(
        r#""pull_request": {"head": {"repo": {"full_name": "a/b"}}}"#
    ));
    assert!(!is_of_a_fork(r#""inputs": {}"#));
}
