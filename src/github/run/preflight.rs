//! What is looked up before anything is sent. A check that the token may not make is a warning.

use super::find;
use super::inputs::{Dispatch, Form, by_workflow};
use crate::catalog::{self, Catalog};
use crate::error::{Error, Result};
use crate::github::{ApiFailure, Client, Run, Transport, WorkflowFile};
use crate::plan::Plan;
use crate::text;

const MAX_INPUTS: usize = 25;
const MAX_INPUT_CHARACTERS: usize = 65_535;

/// Where a run is to start.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Target {
    pub branch: String,
    /// None where it could not be looked up.
    pub commit: Option<String>,
    pub pull_request: Option<u64>,
}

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

/// The answer, or None and a warning where the check couldn't be made.
fn checked<R>(outcome: Result<R, ApiFailure>, warnings: &mut Vec<String>) -> Result<Option<R>> {
    match outcome {
        Err(
            failure @ ApiFailure {
                status: 403 | 404 | 500..,
                ..
            },
        ) => {
            warnings.push(format!(
                "{}. Going on without that check",
                failure.error.cause
            ));
            Ok(None)
        }
        other => Ok(Some(other?)),
    }
}

pub async fn target<T: Transport>(
    client: &Client<T>,
    branch: &str,
    pr: Option<u64>,
    warnings: &mut Vec<String>,
) -> Result<Target> {
    if let Some(number) = pr {
        return pull_request(client, number).await;
    }
    let branch = branch.trim();
    let branch = ["refs/heads/", "refs/tags/"]
        .iter()
        .find_map(|prefix| branch.strip_prefix(prefix))
        .unwrap_or(branch);
    if is_commit(branch) {
        return Err(Error::new(
            "GitHub starts a run from a branch or tag, not from a commit",
            "Push the commit to a branch, and name that.",
        ));
    }
    Ok(Target {
        branch: branch.into(),
        commit: commit_of(client, branch, warnings).await?,
        pull_request: None,
    })
}

fn is_commit(name: &str) -> bool {
    matches!(name.len(), 40 | 64) && name.chars().all(|c| c.is_ascii_hexdigit())
}

async fn commit_of<T: Transport>(
    client: &Client<T>,
    name: &str,
    warnings: &mut Vec<String>,
) -> Result<Option<String>> {
    let outcome = client.commit_of(name).await;
    if let Err(ApiFailure { status: 409, .. }) = outcome {
        return Err(Error::new(
            format!("{} is empty", client.repo),
            "Push a branch with the workflow to it.",
        ));
    }
    match checked(outcome, warnings)? {
        Some(None) => {}
        found => return Ok(found.flatten()),
    }
    // A repository that the token can't see has no branches either, and is the likelier cause.
    if let Err(failure @ ApiFailure { status: 404, .. }) = client.repository().await {
        return Err(failure.into());
    }
    let near = client
        .branches_from(&name.chars().take(2).collect::<String>())
        .await
        .unwrap_or_default();
    let hint = if near.is_empty() {
        String::new()
    } else {
        text::suggest(name, near) + " "
    };
    let cause = format!("{} has no branch or tag '{name}'", client.repo);
    Err(Error::new(
        cause,
        hint + "A branch that is only local, or only in a fork, must be pushed there first.",
    ))
}

/// The commit that an A/B run's base is pinned to.
pub async fn pin_base<T: Transport>(
    client: &Client<T>,
    base: &str,
    warnings: &mut Vec<String>,
) -> Result<String> {
    if is_commit(base) {
        return Ok(base.into());
    }
    // The workflow pins a name itself when it starts, so one that couldn't be looked up may still be sent.
    Ok(commit_of(client, base, warnings)
        .await?
        .unwrap_or_else(|| base.into()))
}

async fn pull_request<T: Transport>(client: &Client<T>, number: u64) -> Result<Target> {
    let pull = client.pull_request(number).await?;
    let (head, repo) = (&pull["head"], &client.repo);
    if head["repo"]["full_name"] != pull["base"]["repo"]["full_name"] {
        let fork = head["repo"]["full_name"]
            .as_str()
            .unwrap_or("since deleted");
        return Err(Error::new(
            format!(
                "Pull request {number} comes from a fork ({fork}), and GitHub dispatches only branches of {repo}"
            ),
            format!(
                "Once you have read its code, push it to a branch there and dispatch that: \
                 git fetch origin pull/{number}/head && git push origin FETCH_HEAD:refs/heads/pr-{number}"
            ),
        ));
    }
    Ok(Target {
        branch: text::plain(&head["ref"]),
        commit: head["sha"].as_str().map(Into::into),
        pull_request: Some(number),
    })
}

/// The repository's own catalog at a branch, if it has one: the copy that its workflow will read.
pub async fn repository_catalog<T: Transport>(
    client: &Client<T>,
    at: &str,
    warnings: &mut Vec<String>,
) -> Result<Option<Catalog>> {
    let toml = checked(client.file(catalog::FILE_NAME, Some(at)).await, warnings)?.flatten();
    let parse = |toml: String| {
        Catalog::parse(&toml)
            .map_err(|e| e.about(format!("{} of {} at {at}", catalog::FILE_NAME, client.repo)))
    };
    toml.map(parse).transpose()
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
