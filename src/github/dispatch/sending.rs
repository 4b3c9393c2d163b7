//! A dispatch as GitHub gets it.

use serde_json::Value;

use super::form::{Dispatch, InputForm};
use super::inputs::dispatch_of;
use super::order::{DispatchOrder, RunFrom};
use super::search::nonce_input;
use super::workflows::by_workflow;
use crate::error::Result;
use crate::github::api::start_body;
use crate::plan::Plan;

#[derive(Debug, Clone, PartialEq)]
pub struct Sending {
    /// With its nonce and its pull request among the inputs.
    pub dispatch: Dispatch,
    pub branch: String,
}

impl Sending {
    pub fn body(&self) -> Value {
        start_body(&self.branch, &self.dispatch.inputs)
    }
}

/// What an order will send, as far as that can be told without asking GitHub. Its sides are not
/// pinned, and a branch that has to be looked up is described.
pub fn foresee(order: &DispatchOrder, plan: &Plan) -> Result<Vec<Sending>> {
    let pull_request = match order.from {
        RunFrom::PullRequest(number) => Some(number),
        _ => None,
    };

    let mut sendings = Vec::new();
    for group in by_workflow(order.catalog, plan, order.workflow)? {
        let form = InputForm {
            catalog: order.catalog,
            workflow: &group.workflow,
            declared: None,
        };
        let mut dispatch = dispatch_of(&form, plan, &group.cells)?;
        add_bookkeeping(&form, &mut dispatch, &order.nonce_text(), pull_request);

        let branch = order.from.describe();
        sendings.push(Sending { dispatch, branch });
    }
    Ok(sendings)
}

/// Adds the nonce and the pull request's number, where the workflow has inputs for them.
pub fn add_bookkeeping(
    form: &InputForm,
    dispatch: &mut Dispatch,
    nonce: &str,
    pull_request: Option<u64>,
) {
    let inputs = &mut dispatch.inputs;

    if let Some(name) = nonce_input(form) {
        inputs.insert(name.into(), nonce.into());
    }
    if let Some(number) = pull_request
        && let Some(name) = form.workflow.input_for("{pr}")
        && form.takes(name)
    {
        inputs.insert(name.into(), number.to_string().into());
    }
}
