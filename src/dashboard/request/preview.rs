//! What a dispatch would send, shown before it is sent.

use serde_json::json;

use crate::catalog::Catalog;
use crate::error::Error;
use crate::github::{self, Dispatch};
use crate::plan::Plan;
use crate::text::count;

#[derive(Debug, Clone, PartialEq)]
pub enum DispatchPreview {
    NoJobs,
    /// The plan has jobs, but the workflows can't be asked for them.
    Impossible(Error),
    /// One for each workflow.
    Ready(Vec<Dispatch>),
}

impl DispatchPreview {
    /// `workflow` is a file's name in place of the catalog's, or empty.
    pub fn new(catalog: &Catalog, plan: Option<&Plan>, workflow: &str) -> Self {
        let Some(plan) = plan.filter(|plan| plan.refusal().is_none()) else {
            return Self::NoJobs;
        };

        match github::dispatches(catalog, plan, Some(workflow)) {
            Ok(dispatches) => Self::Ready(dispatches),
            Err(error) => Self::Impossible(error),
        }
    }

    /// The words on the button that starts it, if it can start.
    pub fn start_label(&self) -> Option<String> {
        match self {
            Self::Ready(dispatches) if dispatches.len() == 1 => Some("Start run".into()),
            Self::Ready(dispatches) => Some(format!("Start {}", count(dispatches.len(), "run"))),
            Self::NoJobs | Self::Impossible(_) => None,
        }
    }
}

/// The workflow's file, and under it the JSON that GitHub gets.
pub fn dispatch_text(dispatch: &Dispatch, branch: &str) -> String {
    let body = json!({ "ref": branch, "inputs": dispatch.inputs });
    format!("{}\n{body:#}", dispatch.workflow.file)
}

#[test]
fn each_workflow_is_a_run_to_start() {
    let catalog = Catalog::bundled("executorch").unwrap();
    let preview = |query| {
        let plan = crate::testing::draft(&catalog, query);
        DispatchPreview::new(&catalog, Some(&plan), "")
    };

    assert_eq!(preview("models=mv3").start_label().unwrap(), "Start 2 runs");
    assert_eq!(preview("models=mv3&os=nope"), DispatchPreview::NoJobs);

    let one = preview("models=mv3&os=android");
    assert_eq!(one.start_label().unwrap(), "Start run");

    let DispatchPreview::Ready(dispatches) = one else {
        panic!("{one:?}");
    };
    let text = dispatch_text(&dispatches[0], "main");
    assert!(text.starts_with("android-perf.yml\n{\n  \"ref\": \"main\","));
}
