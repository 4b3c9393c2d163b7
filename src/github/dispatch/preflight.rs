//! What is looked up before anything is sent. A check that the token may not make is a warning.

use super::find;
use super::inputs::{Dispatch, Form, by_workflow};
use super::target::Target;
use crate::catalog::Catalog;
use crate::error::{Error, Result};
use crate::github::checks::checked;
use crate::github::{Client, Run, Transport, WorkflowFile};
use crate::plan::Plan;
use crate::text;

const MAX_INPUTS: usize = 25;
const MAX_INPUT_CHARACTERS: usize = 65_535;

/// A dispatch that has passed its checks.
#[derive(Debug, Clone, PartialEq)]
pub struct Launch {
    pub dispatch: Dispatch,
    pub branch: String,
    /// Set where the run's name will show it.
    pub nonce: Option<String>,
    pub would_cancel: Vec<Run>,
}

impl Launch {
    /// One sentence for each run that this one would cancel.
    pub fn dangers<T: Transport>(&self, client: &Client<T>) -> Vec<String> {
        let file = &self.dispatch.workflow.file;
        let sentence = |run: &Run| {
            format!(
                "Starting {file} would cancel {}'s run, which is {}: {}",
                run.owner(),
                run.describe(),
                client.run_link(run)
            )
        };
        self.would_cancel.iter().map(sentence).collect()
    }
}

/// Checks every workflow of a plan, so that none starts unless all can.
pub async fn prepare<T: Transport>(
    client: &Client<T>,
    (catalog, plan): (&Catalog, &Plan),
    target: &Target,
    file: Option<&str>,
    nonce: &str,
    warnings: &mut Vec<String>,
) -> Result<Vec<Launch>> {
    let mut launches = Vec::new();
    for (workflow, cells) in by_workflow(catalog, plan, file)? {
        let declared = read_workflow(client, &workflow.file, &target.branch, warnings).await?;
        let declared = declared.as_ref();
        let mut dispatch = Form {
            catalog,
            plan,
            workflow: &workflow,
            declared,
        }
        .dispatch(&cells)?;
        let nonce_input = find::nonce_input(&workflow, declared);
        let pr_input = workflow
            .input_for("{pr}")
            .filter(|name| declared.is_none_or(|file| file.input(name).is_some()));
        dispatch
            .inputs
            .extend(nonce_input.map(|name| (name.into(), nonce.into())));
        dispatch.inputs.extend(
            pr_input
                .zip(target.pull_request)
                .map(|(name, n)| (name.into(), n.to_string().into())),
        );
        check_inputs(&dispatch, declared)?;
        let runs = checked(
            client
                .dispatches(&workflow.file, Some(&target.branch))
                .await,
            warnings,
        )?
        .unwrap_or_default();
        let is_shown = |name: &&str| declared.is_none_or(|file| file.run_name.contains(name));
        launches.push(Launch {
            dispatch,
            branch: target.branch.clone(),
            nonce: nonce_input.filter(is_shown).map(|_| nonce.into()),
            would_cancel: find::endangered(&workflow, declared, target.commit.as_deref(), &runs),
        });
    }
    Ok(launches)
}

async fn read_workflow<T: Transport>(
    client: &Client<T>,
    file: &str,
    branch: &str,
    warnings: &mut Vec<String>,
) -> Result<Option<WorkflowFile>> {
    let repo = &client.repo;
    match checked(client.workflow(file).await, warnings)? {
        Some(None) => {
            let next = "Check the repository and the workflow's file name. A workflow must exist on the default branch.";
            return Err(Error::new(format!("{repo} has no workflow {file}"), next));
        }
        Some(Some(known))
            if known["state"]
                .as_str()
                .is_some_and(|state| state.starts_with("disabled")) =>
        {
            return Err(Error::new(
                format!("{file} is disabled"),
                "Enable it on its page in the repository's Actions tab.",
            ));
        }
        _ => {}
    }
    let Some(yaml) = checked(
        client
            .file(&format!(".github/workflows/{file}"), Some(branch))
            .await,
        warnings,
    )?
    else {
        return Ok(None);
    };
    let absent = || {
        Error::new(
            format!("The branch '{branch}' has no .github/workflows/{file}"),
            "Merge the default branch into it.",
        )
    };
    let parsed =
        WorkflowFile::parse(&yaml.ok_or_else(absent)?).map_err(|error| error.about(file))?;
    if !parsed.has_trigger {
        let cause = format!("{file} has no workflow_dispatch trigger on '{branch}'");
        return Err(Error::new(
            cause,
            "Add `workflow_dispatch:` under `on:`, with the catalog's inputs.",
        ));
    }
    Ok(Some(parsed))
}

fn check_inputs(dispatch: &Dispatch, declared: Option<&WorkflowFile>) -> Result<()> {
    let Dispatch {
        workflow, inputs, ..
    } = dispatch;
    let mut declared = declared.into_iter().flat_map(|file| &file.inputs);
    if let Some(input) =
        declared.find(|i| i.required && i.default.is_empty() && !inputs.contains_key(&i.name))
    {
        let next = "Give it a value under the workflow's `inputs` in the catalog, or a default in the workflow.";
        return Err(Error::new(
            format!("{} requires the input '{}'", workflow.file, input.name),
            next,
        ));
    }
    if inputs.len() > MAX_INPUTS || text::settings(inputs).len() > MAX_INPUT_CHARACTERS {
        let cause = format!(
            "GitHub takes at most {MAX_INPUTS} inputs and {MAX_INPUT_CHARACTERS} characters"
        );
        return Err(Error::new(cause, "Split the request."));
    }
    Ok(())
}
