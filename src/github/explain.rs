//! GitHub's refusals as a cause and a next step.

use super::Repo;
use crate::error::Error;

const PERMISSIONS: &str = "A fine-grained token needs Actions (write to start, retry or cancel a run; read to follow \
    one) and Contents (read), and Pull requests (write) to comment. A classic one needs `repo`. In a workflow, grant \
    the same under `permissions:`, such as `actions: write`.";

/// `doing` completes "GitHub refused to …".
pub fn refusal(doing: &str, repo: &Repo, status: u16, message: &str, has_token: bool) -> Error {
    let says = |words: &str| message.contains(words);
    let next = match status {
        422 if says("Unexpected inputs") => {
            "The workflow at this branch doesn't declare that input. Add it there, or correct `inputs` in the catalog."
                .into()
        }
        422 if says("No ref found") => {
            format!(
                "Name a branch or tag of {repo}. A commit won't do, and a fork's branch must be pushed there first."
            )
        }
        422 if says("does not have 'workflow_dispatch'") => {
            "Add `workflow_dispatch:` under `on:` in the workflow, on this branch and on the default one.".into()
        }
        422 if says("disabled workflow") => "Enable the workflow on its page in the repository's Actions tab.".into(),
        422 if says("Required input") => {
            "Give that input a value under the workflow's `inputs` in the catalog, or a default in the workflow.".into()
        }
        401 if has_token => "The token is wrong or has expired. Make a new one.".into(),
        401 | 403 | 404 if !has_token => format!("Check the name {repo}, and give a token. {PERMISSIONS}"),
        403 if says("Resource not accessible") => format!("The token lacks a permission. {PERMISSIONS}"),
        403 if says("admin rights") => {
            format!("You need write access to {repo}. Ask for it, or use a repository of your own.")
        }
        404 => format!(
            "Check the name, and that the token can see {repo}: a private repository answers so too. \
             A workflow must also exist on the default branch."
        ),
        410 => "It has expired. Run the workflow again, or keep its artifacts longer with `retention-days`.".into(),
        500.. => "GitHub is having trouble. Try again in a few minutes.".into(),
        _ => "Check the request against that message.".into(),
    };
    Error::new(
        format!("GitHub refused to {doing} ({status}: {message})"),
        next,
    )
}
