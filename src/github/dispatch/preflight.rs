//! Checks each workflow against the repository, before any is started.

use super::concurrency::{Endangered, endangered};
use super::context::NewRun;
use super::form::{Dispatch, InputForm};
use super::inputs::{MAX_INPUTS, dispatch_of};
use super::requester::{Requester, if_allowed};
use super::search::nonce_input;
use super::sending::{Sending, add_bookkeeping};
use super::target::Target;
use super::workflow_file::WorkflowFile;
use super::workflows::{WORKFLOW_FOLDER, WorkflowCells, by_workflow};
use crate::catalog::Catalog;
use crate::error::{Error, Result};
use crate::github::client::{Client, Transport};
use crate::plan::Plan;
use crate::text;

/// GitHub's limit on all the inputs of a dispatch together.
const MAX_INPUT_CHARACTERS: usize = 65_535;

/// A dispatch that has passed its checks.
pub struct Launch {
    pub dispatch: Dispatch,
    pub branch: String,
    /// Set only where the run's title will show it.
    pub nonce: Option<String>,
    would_cancel: Vec<Endangered>,
}

impl Launch {
    pub fn into_sending(self) -> Sending {
        Sending {
            dispatch: self.dispatch,
            branch: self.branch,
        }
    }

    /// One sentence for each run that this one would cancel, or might.
    pub fn dangers<T: Transport>(&self, client: &Client<T>) -> Vec<String> {
        let file = &self.dispatch.workflow.file;
        let sentence = |Endangered { run, is_sure }: &Endangered| {
            let would = if *is_sure { "would" } else { "may" };
            format!(
                "Starting {file} {would} cancel {}'s run, which is {}: {}",
                run.owner(),
                run.describe(),
                client.run_link(run)
            )
        };

        self.would_cancel.iter().map(sentence).collect()
    }
}

pub struct Preflight<'a, T> {
    pub client: &'a Client<T>,
    pub catalog: &'a Catalog,
    pub plan: &'a Plan,
    pub target: &'a Target,
    pub nonce: String,
}

impl<T: Transport> Preflight<'_, T> {
    /// One launch for each of the plan's workflows. `file` replaces the catalog's workflow.
    pub async fn check_all(
        &self,
        file: Option<&str>,
        requester: &mut impl Requester,
    ) -> Result<Vec<Launch>> {
        let mut launches = Vec::new();
        for group in by_workflow(self.catalog, self.plan, file)? {
            launches.push(self.check(&group, requester).await?);
        }
        Ok(launches)
    }

    async fn check(
        &self,
        group: &WorkflowCells<'_>,
        requester: &mut impl Requester,
    ) -> Result<Launch> {
        let file = &group.workflow.file;
        let branch = &self.target.branch;

        self.check_enabled(file, requester).await?;
        let declared = self.read_workflow(file, requester).await?;
        let form = InputForm {
            catalog: self.catalog,
            workflow: &group.workflow,
            declared: declared.as_ref(),
        };

        let mut dispatch = dispatch_of(&form, self.plan, &group.cells)?;
        add_bookkeeping(&form, &mut dispatch, &self.nonce, self.target.pull_request);
        check_required_inputs(&form, &dispatch)?;
        check_size(&dispatch)?;

        let listing = self.client.unfinished_runs(file).await;
        let runs = if_allowed(listing, requester)?.unwrap_or_default();
        let new_run = NewRun {
            form: &form,
            target: self.target,
            inputs: &dispatch.inputs,
        };
        let would_cancel = endangered(&new_run, runs);

        Ok(Launch {
            dispatch,
            branch: branch.clone(),
            nonce: title_shows_nonce(&form).then(|| self.nonce.clone()),
            would_cancel,
        })
    }

    async fn check_enabled(&self, file: &str, requester: &mut impl Requester) -> Result<()> {
        let Some(found) = if_allowed(self.client.workflow(file).await, requester)? else {
            return Ok(());
        };

        match found {
            None => Err(Error::new(
                format!("{} has no workflow {file}", self.client.repo),
                "Check the repository and the workflow's file name. A workflow must exist on the \
                 default branch.",
            )),
            Some(workflow) if workflow.is_disabled() => Err(Error::new(
                format!("{file} is disabled"),
                "Enable it on its page in the repository's Actions tab.",
            )),
            Some(_) => Ok(()),
        }
    }

    /// The workflow's file at the branch. None where the token may not read it.
    async fn read_workflow(
        &self,
        file: &str,
        requester: &mut impl Requester,
    ) -> Result<Option<WorkflowFile>> {
        let branch = &self.target.branch;
        let path = format!("{WORKFLOW_FOLDER}{file}");

        let lookup = self.client.file(&path, Some(branch)).await;
        let Some(found) = if_allowed(lookup, requester)? else {
            return Ok(None);
        };
        let yaml = found.ok_or_else(|| {
            let cause = format!("The branch '{branch}' has no {path}");
            Error::new(cause, "Merge the default branch into it.")
        })?;

        let declared = WorkflowFile::parse(&yaml).map_err(|error| error.about(file))?;
        if !declared.has_trigger {
            return Err(Error::new(
                format!("{file} has no workflow_dispatch trigger on '{branch}'"),
                "Add `workflow_dispatch:` under `on:`, with the catalog's inputs.",
            ));
        }
        Ok(Some(declared))
    }
}

/// Without the workflow's file, one that takes a nonce is trusted to show it.
fn title_shows_nonce(form: &InputForm) -> bool {
    let Some(name) = nonce_input(form) else {
        return false;
    };
    form.declared
        .is_none_or(|file| file.run_name.contains(name))
}

fn check_required_inputs(form: &InputForm, dispatch: &Dispatch) -> Result<()> {
    let Some(declared) = form.declared else {
        return Ok(());
    };

    for input in &declared.inputs {
        let needs_value = input.required && input.default.is_empty();
        if needs_value && !dispatch.inputs.contains_key(&input.name) {
            return Err(Error::new(
                format!("{} requires the input '{}'", form.workflow.file, input.name),
                "Give it a value under the workflow's `inputs` in the catalog, or a default in \
                 the workflow.",
            ));
        }
    }
    Ok(())
}

fn check_size(dispatch: &Dispatch) -> Result<()> {
    let characters = text::settings(&dispatch.inputs).len();
    if dispatch.inputs.len() <= MAX_INPUTS && characters <= MAX_INPUT_CHARACTERS {
        return Ok(());
    }

    Err(Error::new(
        format!("GitHub takes at most {MAX_INPUTS} inputs and {MAX_INPUT_CHARACTERS} characters"),
        "Split the request.",
    ))
}
