//! A plan as workflow inputs, or the reason that it can't be sent.

use super::form::{Dispatch, InputForm};
use super::offers::offers;
use super::workflows::by_workflow;
use crate::catalog::Catalog;
use crate::error::{Error, Result};
use crate::plan::{Cell, Plan};
use crate::remedy::Remedy;
use crate::text;

/// GitHub's limit on a workflow's inputs.
pub const MAX_INPUTS: usize = 25;

/// What would be sent, going by the catalog alone. `file` replaces the catalog's workflow.
pub fn dispatches(catalog: &Catalog, plan: &Plan, file: Option<&str>) -> Result<Vec<Dispatch>> {
    let mut dispatches = Vec::new();

    for group in by_workflow(catalog, plan, file)? {
        let form = InputForm {
            catalog,
            workflow: &group.workflow,
            declared: None,
        };
        dispatches.push(dispatch_of(&form, plan, &group.cells)?);
    }
    Ok(dispatches)
}

/// What to send to one workflow, so that it runs these cells of the plan.
pub fn dispatch_of(form: &InputForm, plan: &Plan, cells: &[&Cell]) -> Result<Dispatch> {
    let carries = |placeholder: &str| form.inputs().any(|(_, value)| value == placeholder);
    let is_until_sure = form.workflow.paired && plan.repeats() == 0;
    if plan.is_ab() && !(carries("{against}") && (is_until_sure || carries("{repeat}"))) {
        return Err(no_ab_inputs(&form.workflow.file));
    }

    let names_a_head = !plan.request.head.is_empty();
    if names_a_head && !plan.is_ab() {
        let next = "Name the base to measure it against, or leave the head out.";
        return Err(Error::new("A head is for an A/B run", next));
    }
    // A workflow from before that input would take a bisection for an A/B run.
    if (names_a_head || plan.request.bisect) && !carries("{head}") {
        return Err(no_head_input(&form.workflow.file));
    }

    form.fill(&plan.request, cells)
        .ok_or_else(|| Error::new(cannot_express(form), alternatives(form, plan, cells)))
}

fn no_ab_inputs(file: &str) -> Error {
    Error::new(
        format!("{file} has no inputs for an A/B run"),
        "Add the inputs `against` and `repeat` to it and pass them to `benchmatrix plan`, as the \
         workflow of `benchmatrix init` does; then add against = \"{against}\" and \
         repeat = \"{repeat}\" to its `inputs` in the catalog. Or dispatch each branch, and \
         `compare` the runs.",
    )
}

fn no_head_input(file: &str) -> Error {
    Error::new(
        format!("{file} has no input for a head, so it measures only the branch that it runs on"),
        "If `benchmatrix init` wrote it, run `benchmatrix init --update` and push that. Else add \
         the input `head`, and head = \"{head}\" to its `inputs` in the catalog.",
    )
}

fn cannot_express(form: &InputForm) -> String {
    let file = &form.workflow.file;
    let taken = text::some_of(form.inputs().map(|(name, _)| name), MAX_INPUTS);
    let cause = format!("The inputs of {file} ({taken}) can't express this request");

    let mapped = form.workflow.inputs.keys();
    let lacking = text::some_of(mapped.filter(|name| !form.takes(name)), MAX_INPUTS);
    if lacking.is_empty() {
        return cause;
    }
    format!("{cause}: at this branch it doesn't declare {lacking}")
}

fn alternatives(form: &InputForm, plan: &Plan, cells: &[&Cell]) -> Remedy {
    let offers = offers(form, &plan.request, cells);
    if offers.is_empty() {
        return "No request near it can be sent either. Add the inputs that it needs to the \
            workflow and the catalog."
            .into();
    }

    let caution = if form.workflow.cancels_running {
        " (one at a time: a new run cancels the last)"
    } else {
        ""
    };
    let heading = format!("The nearest requests that can be sent{caution}:");
    Remedy::SendNearest { heading, offers }
}
