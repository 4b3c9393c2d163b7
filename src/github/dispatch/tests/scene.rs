//! A repository in which a dispatch succeeds, for each test to change in one way.

use pollster::block_on;
use serde_json::{Value, json};

use crate::error::Result;
use crate::github::Client;
use crate::github::dispatch::*;
use crate::github::fake::*;
use crate::{Catalog, Plan, Request};

pub const BRANCH: &str = "GET /git/ref/heads/main";
pub const BRANCH_CATALOG: &str = "GET /contents/benchmatrix.toml";
pub const WORKFLOW: &str = "GET /actions/workflows/w.yml";
pub const WORKFLOW_FILE: &str = "GET /contents/.github/workflows/w.yml";
pub const RUNS: &str = "GET /actions/workflows/w.yml/runs";
pub const START_RUN: &str = "POST /actions/workflows/w.yml/dispatches";

pub const COMMIT: &str = "1111111111111111111111111111111111111111";
pub const NONCE: &str = "00c0ffee";

pub const CATALOG: &str = r#"
version = 1
matrix = { model = "{model}", config = "{config}", device = "{device}" }
configs.plain = {}
configs.fast = {}
devices.box.pools = ["box"]
families = [{ models = ["tiny", "big"] }]

[workflows.w]
file = "w.yml"

[workflows.w.inputs]
models = "{models}"
devices = "{devices}"
configs = "{configs}"
against = "{against}"
head = "{head}"
repeat = "{repeat}"
pr = "{pr}"
nonce = "{nonce}"
"#;

/// A workflow's file that declares these inputs, and shows its nonce if it has one.
pub fn workflow_with(inputs: &str) -> String {
    let on = format!("on: {{ workflow_dispatch: {{ inputs: {{ {inputs} }} }} }}");
    format!("run-name: Bench ${{{{ inputs.nonce }}}}\n{on}\n")
}

pub fn usual_workflow() -> String {
    workflow_with("models, devices, configs, against, head, repeat, pr, nonce")
}

pub fn points_to(kind: &str, sha: &str) -> Answer {
    ok(json!({ "object": { "type": kind, "sha": sha } }))
}

/// Someone's unfinished run at the branch's commit.
pub fn run_titled(id: u64, title: &str) -> Value {
    json!({
        "id": id,
        "display_title": title,
        "status": "in_progress",
        "head_sha": COMMIT,
        "actor": { "login": "kim" },
    })
}

/// Keeps all that it is told.
#[derive(Default)]
pub struct Witness {
    pub accepts_dangers: bool,
    pub warnings: Vec<String>,
    pub reviewed: Option<Plan>,
    pub started: Vec<Started>,
}

impl Requester for Witness {
    fn warn(&mut self, warning: String) {
        self.warnings.push(warning);
    }

    fn review(&mut self, _: &Catalog, plan: &Plan) -> Result<()> {
        self.reviewed = Some(plan.clone());
        Ok(())
    }

    fn confirm(&mut self, _: &[&Dispatch], dangers: &[String]) -> bool {
        dangers.is_empty() || self.accepts_dangers
    }

    fn started(&mut self, started: &Started) -> Result<()> {
        self.started.push(started.clone());
        Ok(())
    }
}

pub struct Scene {
    pub client: Client<FakeGitHub>,
    pub catalog: Catalog,
    pub policy: CatalogPolicy,
    pub request: Request,
    pub from: RunFrom,
    pub workflow: Option<&'static str>,
    pub witness: Witness,
}

impl Scene {
    pub fn new() -> Self {
        let mut scene = Self {
            client: FakeGitHub::client(),
            catalog: Catalog::parse(CATALOG).unwrap(),
            policy: CatalogPolicy::KeepChosen,
            request: Request::default(),
            from: RunFrom::parse("main"),
            workflow: None,
            witness: Witness::default(),
        };

        scene.ask("models", "tiny");
        scene.ask("devices", "box");
        scene.github().always("GET", ok(json!({})));
        scene.github().always(BRANCH, points_to("commit", COMMIT));
        scene.add_workflow("w.yml", 7);
        scene
    }

    /// The usual repository, with one route answering otherwise.
    pub fn with(route: &str, answer: Answer) -> Self {
        let scene = Self::new();
        scene.github().always(route, answer);
        scene
    }

    /// Adds a workflow whose dispatch makes the run with this id.
    pub fn add_workflow(&self, name: &str, run: u64) {
        let github = self.github();
        let path = format!("/actions/workflows/{name}");
        let contents = format!("GET /contents/.github/workflows/{name}");

        github.always(&contents, file(&usual_workflow()));
        github.always(&format!("GET {path}"), ok(json!({ "state": "active" })));
        github.always(&format!("GET {path}/runs"), runs(&[]));
        let details = ok(json!({ "workflow_run_id": run }));
        github.always(&format!("POST {path}/dispatches"), details);
    }

    pub fn github(&self) -> &FakeGitHub {
        self.client.transport()
    }

    pub fn ask(&mut self, flag: &str, value: &str) {
        self.request.add(flag, value).unwrap();
    }

    pub fn dispatch(&mut self) -> Result<DispatchOutcome> {
        let order = DispatchOrder {
            request: &self.request,
            catalog: &self.catalog,
            catalog_policy: self.policy,
            from: self.from.clone(),
            workflow: self.workflow,
            nonce: 0x00c0_ffee,
        };
        block_on(dispatch(&self.client, &order, &mut self.witness))
    }

    /// Dispatches, and expects one workflow to start.
    #[track_caller]
    pub fn start(&mut self) -> Started {
        match self.dispatch().unwrap() {
            DispatchOutcome::Sent {
                mut started,
                failure: None,
                ..
            } if started.len() == 1 => started.remove(0),
            other => panic!("not one run: {other:?}"),
        }
    }

    /// Dispatches, and expects a workflow to be sent and to fail.
    #[track_caller]
    pub fn failure(&mut self) -> crate::Error {
        match self.dispatch().unwrap() {
            DispatchOutcome::Sent { failure, .. } => failure.unwrap(),
            other => panic!("nothing was sent: {other:?}"),
        }
    }

    #[track_caller]
    pub fn assert_refused(&mut self, words: &str) {
        assert_says(self.dispatch().unwrap_err(), words);
        assert!(self.github().written().is_empty());
    }

    /// The inputs of the first dispatch that was sent.
    pub fn sent_inputs(&self) -> Value {
        self.github().written()[0]["inputs"].clone()
    }
}
