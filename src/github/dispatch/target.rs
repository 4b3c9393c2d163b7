//! The branch that a run starts from, and the commits that it compares.

use super::order::{RunFrom, short_name};
use super::requester::{Requester, if_allowed};
use crate::error::{Error, Result};
use crate::github::api::{RefKind, Tip};
use crate::github::client::{Client, Transport};
use crate::text;

/// The digits of a full SHA-1 and of a full SHA-256.
const HASH_LENGTHS: [usize; 2] = [40, 64];
/// Git prints no shorter hash.
const SHORT_HASH: usize = 7;
/// GitHub lists branches by their start. So few letters are likely to come before the slip.
const HINT_LETTERS: usize = 2;
/// GitHub's status for a lookup in a repository without commits.
const EMPTY_REPOSITORY: u16 = 409;
/// Its status for a hash that is no commit's.
const NO_SUCH_COMMIT: u16 = 422;

/// Where a run is to start.
pub struct Target {
    /// A branch or a tag.
    pub branch: String,
    /// These two are None where it could not be looked up.
    pub kind: Option<RefKind>,
    pub commit: Option<String>,
    pub pull_request: Option<u64>,
}

impl Target {
    pub async fn look_up<T: Transport>(
        client: &Client<T>,
        from: &RunFrom,
        requester: &mut impl Requester,
    ) -> Result<Self> {
        match from {
            RunFrom::Branch(name) => Self::of_branch(client, name, requester).await,
            RunFrom::PullRequest(number) => Self::of_pull_request(client, *number).await,
            RunFrom::DefaultBranch => {
                Self::of_branch(client, &client.default_branch().await?, requester).await
            }
        }
    }

    async fn of_branch<T: Transport>(
        client: &Client<T>,
        name: &str,
        requester: &mut impl Requester,
    ) -> Result<Self> {
        let branch = short_name(name);
        if is_commit(branch) {
            return Err(Error::new(
                "GitHub starts a run from a branch or tag, not from a commit",
                "Push the commit to a branch, and name that.",
            ));
        }

        let tip = tip_of(client, branch, requester).await?;
        Ok(Self {
            branch: branch.into(),
            kind: tip.as_ref().map(|tip| tip.kind),
            commit: tip.map(|tip| tip.commit),
            pull_request: None,
        })
    }

    async fn of_pull_request<T: Transport>(client: &Client<T>, number: u64) -> Result<Self> {
        let pull = client.pull_request(number).await?;

        if pull.head.repo() != pull.base.repo() {
            let fork = pull.head.repo().unwrap_or("since deleted");
            let cause = format!(
                "Pull request {number} comes from a fork ({fork}), and GitHub dispatches only \
                 branches of {}",
                client.repo
            );
            let next = format!(
                "Once you have read its code, push it to a branch there and dispatch that: \
                 git fetch origin pull/{number}/head && \
                 git push origin FETCH_HEAD:refs/heads/pr-{number}"
            );
            return Err(Error::new(cause, next));
        }

        Ok(Self {
            branch: pull.head.branch,
            kind: Some(RefKind::Branch),
            commit: pull.head.sha,
            pull_request: Some(number),
        })
    }
}

/// A side of an A/B run as a commit, so that a push to it during the run changes nothing.
///
/// The workflow pins a name too, so one that couldn't be looked up may still be sent.
pub async fn pin<T: Transport>(
    client: &Client<T>,
    side: &str,
    requester: &mut impl Requester,
) -> Result<String> {
    if is_commit(side) {
        return Ok(side.into());
    }

    if side.len() >= SHORT_HASH && is_hexadecimal(side) {
        return match client.commit(side).await {
            Err(failure) if failure.status == Some(NO_SUCH_COMMIT) => Err(Error::new(
                format!("{} has no commit '{side}'", client.repo),
                "Check the hash. A commit that is only local must be pushed first.",
            )),
            lookup => Ok(lookup.unwrap_or_else(|_| side.into())),
        };
    }

    let tip = tip_of(client, side, requester).await?;
    Ok(tip.map_or_else(|| side.into(), |tip| tip.commit))
}

fn is_commit(name: &str) -> bool {
    HASH_LENGTHS.contains(&name.len()) && is_hexadecimal(name)
}

fn is_hexadecimal(name: &str) -> bool {
    name.chars().all(|c| c.is_ascii_hexdigit())
}

/// None where it couldn't be looked up. A name that is surely not there is an error.
async fn tip_of<T: Transport>(
    client: &Client<T>,
    name: &str,
    requester: &mut impl Requester,
) -> Result<Option<Tip>> {
    let lookup = client.tip_of(name).await;
    if let Err(failure) = &lookup
        && failure.status == Some(EMPTY_REPOSITORY)
    {
        let cause = format!("{} is empty", client.repo);
        return Err(Error::new(cause, "Push a branch with the workflow to it."));
    }

    match if_allowed(lookup, requester)? {
        None => Ok(None),
        Some(Some(tip)) => Ok(Some(tip)),
        Some(None) => Err(no_such_branch(client, name).await),
    }
}

async fn no_such_branch<T: Transport>(client: &Client<T>, name: &str) -> Error {
    // A repository that the token can't see has no branches either, and is the likelier cause.
    if let Err(failure) = client.reach_repository().await
        && failure.is_not_found()
    {
        return failure.into();
    }

    let start: String = name.chars().take(HINT_LETTERS).collect();
    let similar = client.branches_starting_with(&start).await;
    let similar = similar.unwrap_or_default();

    let cause = format!("{} has no branch or tag '{name}'", client.repo);
    let advice = "A branch that is only local, or only in a fork, must be pushed there first.";
    if similar.is_empty() {
        return Error::new(cause, advice);
    }
    Error::new(cause, format!("{} {advice}", text::suggest(name, similar)))
}
