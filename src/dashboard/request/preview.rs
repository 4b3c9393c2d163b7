//! What a dispatch would send, shown before it is sent.

use super::submission::Submission;
use crate::error::Error;
use crate::github::{self, RunFrom, Sending};
use crate::plan::Plan;
use crate::text::count;

#[derive(Debug, Clone, PartialEq)]
pub enum DispatchPreview {
    NoJobs,
    /// The plan has jobs, but the workflows can't be asked for them.
    Impossible(Error),
    Ready {
        /// One for each workflow.
        sendings: Vec<Sending>,
        /// They hold names that GitHub must first turn into a branch or a commit.
        needs_lookup: bool,
    },
}

impl DispatchPreview {
    pub fn new(submission: &Submission, plan: &Plan) -> Self {
        if plan.refusal().is_some() {
            return Self::NoJobs;
        }

        let order = submission.order();
        let has_sides = !order.request.against.is_empty();
        match github::foresee(&order, plan) {
            Ok(sendings) => Self::Ready {
                sendings,
                needs_lookup: has_sides || !matches!(order.from, RunFrom::Branch(_)),
            },
            Err(error) => Self::Impossible(error),
        }
    }

    pub fn needs_lookup(&self) -> bool {
        matches!(
            self,
            Self::Ready {
                needs_lookup: true,
                ..
            }
        )
    }

    /// The words on the button that starts it, if it can start.
    pub fn start_label(&self) -> Option<String> {
        match self {
            Self::Ready { sendings, .. } if sendings.len() == 1 => Some("Start run".into()),
            Self::Ready { sendings, .. } => Some(format!("Start {}", count(sendings.len(), "run"))),
            Self::NoJobs | Self::Impossible(_) => None,
        }
    }
}

/// The workflow's file, and under it the JSON that GitHub gets.
pub fn sending_text(sending: &Sending) -> String {
    format!("{}\n{:#}", sending.dispatch.workflow.file, sending.body())
}

#[test]
fn each_workflow_is_a_run_to_start() {
    let preview = |query| {
        let submission = Submission::of_query(query, "executorch");
        DispatchPreview::new(&submission, &submission.plan(None).0)
    };

    assert_eq!(preview("models=mv3").start_label().unwrap(), "Start 2 runs");
    assert_eq!(preview("models=mv3&os=nope"), DispatchPreview::NoJobs);
    assert!(preview("models=mv3&branch=%2312").needs_lookup());

    let one = preview("models=mv3&os=android&branch=main");
    assert_eq!(one.start_label().unwrap(), "Start run");

    let DispatchPreview::Ready {
        sendings,
        needs_lookup: false,
    } = one
    else {
        panic!("{one:?}");
    };
    let text = sending_text(&sendings[0]);
    assert!(text.starts_with("android-perf.yml\n{\n  \"ref\": \"main\","));
}
