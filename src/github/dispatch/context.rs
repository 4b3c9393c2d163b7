//! What a workflow's expressions can see of a run: the one to be started, or one under way.

use super::form::InputForm;
use super::partial::{ANYTHING, CONSTANT, NUMBER, UNIQUE, VARIABLE};
use super::search::nonce_input;
use super::target::Target;
use crate::catalog::Args;
use crate::github::api::{RefKind, Run};
use crate::text;

const DISPATCH: &str = "workflow_dispatch";

/// The run that a dispatch would start.
pub struct NewRun<'a> {
    pub form: &'a InputForm<'a>,
    pub target: &'a Target,
    pub inputs: &'a Args,
}

/// Each part can be partly unknown.
struct Origin<'a> {
    event: &'a str,
    branch: &'a str,
    kind: Option<RefKind>,
    commit: &'a str,
}

impl NewRun<'_> {
    /// The value of a name such as `github.ref` in this run.
    pub fn value(&self, name: &str) -> String {
        let origin = Origin {
            event: DISPATCH,
            branch: &self.target.branch,
            kind: self.target.kind,
            commit: self.target.commit.as_deref().unwrap_or(ANYTHING),
        };

        match (name, input_in(name)) {
            (_, Some(input)) => self.input(input),
            ("github.run_id" | "github.run_number", _) => UNIQUE.into(),
            ("github.run_attempt", _) => "1".into(),
            _ => origin.value(name),
        }
    }

    /// The same in another run of the workflow. GitHub doesn't tell a run's inputs.
    pub fn value_in(&self, run: &Run, name: &str) -> String {
        let event = run.event.as_deref().unwrap_or(ANYTHING);
        let branch = run.head_branch.as_deref().unwrap_or(ANYTHING);
        let origin = Origin {
            event,
            branch,
            kind: match event {
                "schedule" => Some(RefKind::Branch),
                _ => self.target.kind.filter(|_| branch == self.target.branch),
            },
            commit: run.head_sha.as_deref().unwrap_or(ANYTHING),
        };

        match (name, input_in(name)) {
            (_, Some(_)) if matches!(event, DISPATCH | ANYTHING) => ANYTHING.into(),
            (_, Some(_)) => String::new(),
            ("github.run_id" | "github.run_number", _) => NUMBER.into(),
            ("github.run_attempt", _) => run.attempt().to_string(),
            _ => origin.value(name),
        }
    }

    fn input(&self, name: &str) -> String {
        let is_it = |known: &str| known.eq_ignore_ascii_case(name);
        if nonce_input(self.form).is_some_and(is_it) {
            return UNIQUE.into();
        }

        let mut declared = self.form.declared.iter().flat_map(|file| &file.inputs);
        let Some(input) = declared.find(|input| is_it(&input.name)) else {
            return String::new();
        };
        let sent = self.inputs.get(&input.name).map(text::plain);

        match sent.unwrap_or_else(|| input.default.clone()) {
            // As a boolean or a number these are false, and as text they are true.
            value if value == "false" || value == "0" => ANYTHING.into(),
            value => value,
        }
    }
}

fn input_in(name: &str) -> Option<&str> {
    let name = name.strip_prefix("github.event.").unwrap_or(name);
    name.strip_prefix("inputs.")
}

impl Origin<'_> {
    fn value(&self, name: &str) -> String {
        match name.strip_prefix("github.") {
            Some("workflow" | "repository" | "repository_id" | "repository_owner") => {
                CONSTANT.into()
            }
            Some("workflow_ref") => format!("{CONSTANT}@{}", self.value("github.ref")),
            Some("event_name") => self.event.into(),
            Some(key) if self.event == "pull_request" => self.of_pull_request(key),
            // Such a run is listed under the pull request's branch, but runs on another.
            Some(_) if self.event.starts_with("pull_request") => ANYTHING.into(),
            Some(key) => self.of_branch(key),
            None if name.starts_with("vars.") => VARIABLE.into(),
            None => ANYTHING.into(),
        }
    }

    fn of_branch(&self, key: &str) -> String {
        let is_of_pull_request = matches!(key, "head_ref" | "base_ref" | "event.number")
            || key.starts_with("event.pull_request.");

        match key {
            "ref" => {
                let namespace = self.kind.map_or(ANYTHING, RefKind::namespace);
                format!("refs/{namespace}/{}", self.branch)
            }
            "ref_name" => self.branch.into(),
            "ref_type" => self.kind.map_or(ANYTHING, RefKind::name).into(),
            "sha" | "workflow_sha" => self.commit.into(),
            "event.schedule" if self.event == DISPATCH => String::new(),
            "event.schedule" if self.event == "schedule" => CONSTANT.into(),
            _ if is_of_pull_request && self.event != ANYTHING => String::new(),
            _ => ANYTHING.into(),
        }
    }

    fn of_pull_request(&self, key: &str) -> String {
        match key {
            "ref" => format!("refs/pull/{NUMBER}/merge"),
            "ref_name" => format!("{NUMBER}/merge"),
            // It runs on a merge commit, which is on no branch.
            "sha" => "merge".into(),
            "head_ref" | "event.pull_request.head.ref" => self.branch.into(),
            "event.pull_request.head.sha" => self.commit.into(),
            "event.number" | "event.pull_request.number" => NUMBER.into(),
            _ => ANYTHING.into(),
        }
    }
}
