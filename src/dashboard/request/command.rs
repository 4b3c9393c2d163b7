//! A request as a shell command, for "Copy as command".

use itertools::Itertools;

use super::submission::Submission;
use crate::github::{RunFrom, by_workflow};
use crate::plan::Plan;
use crate::text::shell_word;

/// The command that starts the request once it names the code to run, and until then the one that
/// plans it. `catalog` is the value of `--catalog`.
pub fn command_line(submission: &Submission, plan: &Plan, catalog: &str) -> String {
    let mut request = submission.request.clone();
    let mut flags = vec![("catalog", catalog.to_owned())];

    let from = submission.run_from();
    if let Some(from) = &from {
        flags.push(("repo", submission.access.repo.clone()));
        flags.push(("workflow", submission.workflow.clone()));
        match from {
            RunFrom::Branch(name) => flags.push(("branch", name.trim().into())),
            RunFrom::PullRequest(number) => flags.push(("pr", number.to_string())),
            RunFrom::DefaultBranch => {}
        }

        // The command won't start several workflows unless the request says where to run.
        let workflows = by_workflow(&submission.catalog, plan, None).map_or(0, |all| all.len());
        if workflows > 1 && !request.names_a_place() {
            request.os = submission.catalog.platforms.keys().cloned().collect();
        }
    }

    flags.retain(|(_, value)| !value.is_empty());
    let mut flags = flags
        .iter()
        .map(|(name, value)| format!("--{name} {}", shell_word(value)));
    let subcommand = if from.is_some() { "dispatch" } else { "plan" };
    format!(
        "benchmatrix {subcommand} {} {}",
        flags.join(" "),
        request.flags()
    )
}

#[test]
fn the_command_plans_until_the_code_is_named() {
    let command = |query| {
        let submission = Submission::of_query(query, "executorch");
        let line = command_line(&submission, &submission.plan(None).0, "c");
        line.replace("benchmatrix ", "").replace(" --catalog c", "")
    };

    assert_eq!(command("models=mv3"), "plan --models mv3");
    assert_eq!(
        command("models=mv3&branch=%2312"),
        "dispatch --repo acme/models --pr 12 --models mv3 --os android,ios"
    );
    assert_eq!(
        command("models=mv3&os=ios&against=a&head=b"),
        "dispatch --repo acme/models --models mv3 --os ios --against a --head b"
    );
}
