//! The branch that a run starts from, and the base that it is compared with.

use crate::error::{Error, Result};
use crate::github::checks::checked;
use crate::github::{ApiFailure, Client, Transport};
use crate::text;

/// Where a run is to start.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Target {
    pub branch: String,
    /// None where it could not be looked up.
    pub commit: Option<String>,
    pub pull_request: Option<u64>,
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
