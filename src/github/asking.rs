//! An A/B run that is asked for on a pull request, by a comment or by a label.
//!
//! A dispatched run has the secrets and the caches of its branch. So a fork's code is never
//! dispatched: it runs only under the event `pull_request`, which a label starts for one commit.

use percent_encoding::percent_decode_str;

use super::api::KeptComment;
use super::client::{Client, Transport};
use super::event::Event;
use crate::error::{Error, Result};
use crate::plan::Request;
use crate::text::url_value;

const COMMAND: &str = "/benchmark";
/// What the starter workflow runs where a request names no model.
const USUAL_SUITE: &str = "nightly";
/// Around the flags in the first line of an answer.
const FLAGS_MARK: [&str; 2] = ["<!-- flags: ", " -->"];
/// Three times this still fits a comment, as its URL-encoded form must.
const LONGEST_FLAGS: usize = 4_000;

/// A comment that starts with `/benchmark`.
pub struct AskingComment {
    pub pull_request: u64,
    pub author: String,
    /// The rest of its first line.
    pub flags: String,
}

impl AskingComment {
    /// None for any other comment, for an edit, and for one on an issue.
    pub fn of(event: &Event) -> Option<Self> {
        let is_new = event.text("/action") == "created";
        let is_on_a_pull_request = !event.text("/issue/pull_request").is_empty();

        let body = event.text("/comment/body");
        let line = body.lines().next()?;
        let (first, flags) = line.split_once(char::is_whitespace).unwrap_or((line, ""));

        let comment = Self {
            pull_request: event.number("/issue/number")?,
            author: event.text("/comment/user/login"),
            flags: flags.trim().into(),
        };
        let is_command = first.eq_ignore_ascii_case(COMMAND);
        (is_new && is_on_a_pull_request && is_command).then_some(comment)
    }
}

/// The flags as a shell would part them. Nothing in them is expanded or run.
pub fn words_of(flags: &str) -> Result<Vec<String>> {
    if flags.len() > LONGEST_FLAGS {
        let cause = format!("The request is over the limit of {LONGEST_FLAGS} characters");
        return Err(Error::new(cause, "Name a suite of the catalog."));
    }
    shlex::split(flags).ok_or_else(|| Error::new("A quote is left open", "Close it."))
}

/// The request as an A/B run of a pull request that branched off at `merge_base`.
pub fn for_pull_request(mut request: Request, merge_base: &str) -> Result<Request> {
    if request.bisect || !request.head.is_empty() || !request.against.is_empty() {
        return Err(Error::new(
            "A pull request's run sets its own commit against the one that it branched off from",
            "Leave out --against, --head and --bisect, or use `benchmatrix dispatch`.",
        ));
    }

    if request.models.is_empty() && request.suite.is_empty() {
        request.suite.push(USUAL_SUITE.into());
    }
    request.against = merge_base.into();
    request.strict = true;
    Ok(request)
}

/// Refuses anyone who can't push to the repository.
pub async fn check_asker<T: Transport>(client: &Client<T>, login: &str) -> Result<()> {
    if client.has_write_access(login).await? {
        return Ok(());
    }
    Err(no_write_access(login))
}

/// As [`check_asker`]. A fork's token may be denied the lookup, and then it must do that GitHub
/// takes a label only from those who may triage.
pub async fn check_labeller<T: Transport>(client: &Client<T>, login: &str) -> Result<()> {
    match client.has_write_access(login).await {
        Ok(true) => Ok(()),
        Ok(false) => Err(no_write_access(login)),
        Err(failure) if failure.status == Some(403) => Ok(()),
        Err(failure) => Err(failure.into()),
    }
}

fn no_write_access(login: &str) -> Error {
    Error::new(
        format!("Nothing is measured, since {login} has no write access"),
        "Ask a maintainer to start the run.",
    )
}

/// Keeps one answer on the pull request. It holds the flags that were accepted, for the label.
pub async fn answer<T: Transport>(
    client: &Client<T>,
    pull_request: u64,
    accepted_flags: &str,
    markdown: &str,
) -> Result<()> {
    let [open, close] = FLAGS_MARK;
    let text = format!("{open}{}{close}\n{markdown}", url_value(accepted_flags));

    Ok(client
        .keep_comment(pull_request, &answer_comment(), &text)
        .await?)
}

/// The flags of the last answer. Only our own comment is read, so no stranger can set them.
pub async fn accepted_flags<T: Transport>(client: &Client<T>, pull_request: u64) -> Result<String> {
    let [open, close] = FLAGS_MARK;
    let text = client.kept_text(pull_request, &answer_comment()).await?;

    let marked = text.as_deref().and_then(|text| text.strip_prefix(open));
    let (encoded, _) = marked
        .and_then(|it| it.split_once(close))
        .unwrap_or_default();
    Ok(percent_decode_str(encoded).decode_utf8_lossy().into())
}

fn answer_comment() -> KeptComment {
    KeptComment::new("trigger", "")
}

/// The pull request whose run has just ended. GitHub names none in the event of a fork's run.
///
/// A fork can rewrite the workflow to run unasked, so only one that has the label gets a verdict.
pub async fn pull_request_of_run<T: Transport>(
    client: &Client<T>,
    event: &Event,
    label: &str,
) -> Result<Option<u64>> {
    let owner = event.text("/workflow_run/head_repository/owner/login");
    if owner.is_empty() || event.text("/workflow_run/event") != "pull_request" {
        return Ok(None);
    }

    let branch = format!("{owner}:{}", event.text("/workflow_run/head_branch"));
    let commit = event.text("/workflow_run/head_sha");
    Ok(client.pull_request_from(&branch, &commit, label).await?)
}
