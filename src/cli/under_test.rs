//! The checkout whose commits are measured: the user's own, or the one that the catalog names.

use std::path::{Path, PathBuf};

use super::environment::{env, in_actions};
use super::output;
use crate::catalog::{Catalog, UnderTest};
use crate::error::{Error, Result};
use crate::measure::local::{Git, GitError, Repository, Setting};
use crate::plan::Request;
use crate::record::{Info, Record};
use crate::text::shell_word;

pub fn repository(catalog: &Catalog) -> Result<Repository> {
    let own = Repository::around(Path::new("."))?;
    let Some(under_test) = &catalog.under_test else {
        return Ok(own);
    };

    let checkout = under_test.checkout();
    let mut found = own.testing(Path::new(&checkout))?;
    if found.is_none() && in_actions() {
        found = own.testing(&clone_for_job(under_test)?)?;
    }

    found.ok_or_else(|| {
        Error::new(
            format!(
                "{checkout} is no checkout of {}, which is under test",
                under_test.repo
            ),
            format!(
                "Clone it into {}, or correct `checkout` under [under_test].",
                shell_word(&checkout)
            ),
        )
    })
}

/// Once a job, in the folder that the action has made for it.
fn clone_for_job(under_test: &UnderTest) -> Result<PathBuf> {
    let cannot = |why: &str| {
        Error::new(
            format!("{} can't be cloned: {}", under_test.repo, why.trim()),
            "If it is private, check it out in an earlier step, with all its history, and name \
             that folder as `checkout` under [under_test].",
        )
    };
    let variable = |name| env(name).ok_or_else(|| cannot(&format!("{name} is not set")));

    let folder = Path::new(&variable("BENCHMATRIX_TEMP")?).join("under-test");
    if folder.exists() {
        return Ok(folder);
    }

    let address = format!("{}/{}", variable("GITHUB_SERVER_URL")?, under_test.repo);
    let target = folder.to_string_lossy();
    // The server may be a folder. A submodule may not, or it could bring in the runner's files.
    let git = Git::around(Path::new(".")).with([Setting::new("protocol.file.allow", "always")]);
    let cloned = git.text(&["clone", "--quiet", "--", &address, &target]);
    let submodules = ["submodule", "update", "--quiet", "--init", "--recursive"];

    match cloned.and_then(|_| Git::around(&folder).text(&submodules)) {
        Ok(_) => Ok(folder),
        Err(GitError::Refused(said)) => Err(cannot(&said)),
        Err(other) => Err(other.into()),
    }
}

/// Replaces the names of the request's sides by their commits, so that all jobs measure the same.
///
/// A plain run of the workflow's own repository needs none, since each job checks out its commit.
pub fn pin(request: &mut Request, catalog: &Catalog) -> Result<()> {
    if request.against.is_empty() && !request.head.is_empty() {
        let next = "Name the base to measure it against, or leave the head out.";
        return Err(Error::new("A head is for an A/B run", next));
    }

    if request.head.is_empty() {
        request.head = match &catalog.under_test {
            Some(under_test) if !under_test.branch.is_empty() => under_test.branch.clone(),
            None if request.against.is_empty() => return Ok(()),
            _ => "HEAD".into(),
        };
    }

    let repository = repository(catalog)?;
    for side in [&mut request.against, &mut request.head] {
        if !side.is_empty() {
            *side = repository.resolve(side)?;
        }
    }
    Ok(())
}

/// For a command that goes by the commits of the workflow's event. `instead` is the next step.
pub fn check_is_own(catalog: &Catalog, instead: &str) -> Result<()> {
    let Some(UnderTest { repo, .. }) = &catalog.under_test else {
        return Ok(());
    };

    let cause = format!("The commits under test are those of {repo}, and not of this event");
    Err(Error::new(cause, instead))
}

/// The commit that is checked out, for results that name none. Saved results may be of any.
pub fn commit_for<'a>(
    under_test: &UnderTest,
    mut records: impl Iterator<Item = &'a Record>,
) -> Option<String> {
    if records.all(|it| it.stamp.commit.is_some() || !it.info(Info::BuildCommit).is_empty()) {
        return None;
    }

    let checkout = under_test.checkout();
    let commit = Git::at(Path::new(&checkout)).commit("HEAD").ok().flatten();
    if commit.is_none() {
        output::warn(&format!(
            "{checkout} is no checkout of {}, so the results get no commit. Pass --commit",
            under_test.repo
        ));
    }
    commit
}
