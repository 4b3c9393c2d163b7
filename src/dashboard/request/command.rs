//! A request as a shell command, for "Copy as command".

use crate::catalog::bundled_text;
use crate::dashboard::key;
use crate::dashboard::link::Link;
use crate::plan::Request;
use crate::text::shell_word;

/// The command that starts the request once a branch is named, and until then the one that plans
/// it.
pub fn command_line(link: &Link, request: &Request) -> String {
    let mut keys = Vec::new();

    // The command line can't load a catalog from a URL or a repository, as a link can.
    if bundled_text(link.get(key::CATALOG)).is_some() {
        keys.push(key::CATALOG);
    }

    let subcommand = if link.has(key::BRANCH) {
        keys.extend([key::REPO, key::WORKFLOW, key::BRANCH]);
        "dispatch"
    } else {
        "plan"
    };

    let mut words = vec![format!("benchmatrix {subcommand}")];
    for key in keys.into_iter().filter(|key| link.has(key)) {
        words.push(format!("--{key} {}", shell_word(link.get(key))));
    }
    words.push(request.flags());
    words.join(" ")
}

#[test]
fn the_command_plans_until_a_branch_is_named() {
    let command = |query| {
        let link = Link::parse(query);
        command_line(&link, &link.request().unwrap())
    };

    assert_eq!(
        command("models=a&repo=o/r&catalog=executorch"),
        "benchmatrix plan --catalog executorch --models a"
    );
    assert_eq!(
        command("models=a&branch=%2312&repo=o/r&catalog=https://host/c.toml"),
        "benchmatrix dispatch --repo o/r --branch '#12' --models a"
    );
}
