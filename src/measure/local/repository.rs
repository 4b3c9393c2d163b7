//! The user's repository, which is only ever read.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::changes;
use super::git::{Git, GitError, path_from};
use crate::error::{Error, Result};
use crate::text::{shell_word, suggest};

/// The git repository that a folder is in.
#[derive(Debug, Clone)]
pub struct Repository {
    /// The top of the user's checkout.
    pub(super) top: PathBuf,
    /// The way from there to the folder that the user is in.
    pub(super) subfolder: PathBuf,
    /// The top of the checkout with the user's scripts, which may be another repository's.
    pub(super) home: PathBuf,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct TreeState {
    /// The full hash of HEAD.
    pub commit: String,
    /// A short digest of the uncommitted changes, if there are any.
    pub changes: Option<String>,
}

impl Repository {
    pub fn around(folder: &Path) -> Result<Self> {
        let git = Git::around(folder);

        let top = git
            .path(&["--show-toplevel"])
            .map_err(|error| match error {
                GitError::Refused(said) => outside_a_checkout(folder, &said),
                other => other.into(),
            })?;
        let prefix = git.bytes(&["rev-parse", "--show-prefix"])?;
        let prefix = prefix.strip_suffix(b"\n").unwrap_or(&prefix);

        Ok(Self {
            home: top.clone(),
            top,
            subfolder: path_from(prefix),
        })
    }

    /// Another repository's checkout, to be measured with this one's scripts. None where the
    /// folder is not the top of one.
    pub fn testing(&self, folder: &Path) -> Result<Option<Self>> {
        if !folder.join(".git").exists() {
            return Ok(None);
        }

        Ok(Some(Self {
            home: self.home.clone(),
            ..Self::around(folder)?
        }))
    }

    pub(super) fn at_home(&self) -> Self {
        Self {
            top: self.home.clone(),
            ..self.clone()
        }
    }

    /// The full hash for a branch, a tag, or anything else that git takes for a commit.
    pub fn resolve(&self, name: &str) -> Result<String> {
        let git = self.git();

        // A fresh clone, as in CI, has most branches only under the remote's name.
        for candidate in [name, &format!("origin/{name}")] {
            if let Some(commit) = git.commit(candidate)? {
                return Ok(commit);
            }
        }
        Err(self.unknown_name(name)?)
    }

    /// None if HEAD is detached.
    pub fn branch(&self) -> Option<String> {
        let head = self.git().text(&["symbolic-ref", "--quiet", "HEAD"]).ok()?;
        head.strip_prefix("refs/heads/").map(Into::into)
    }

    /// What the working tree holds. Paths under `except` don't count as changes.
    pub fn tree_state(&self, except: &[&Path]) -> Result<TreeState> {
        let commit = self.git().commit("HEAD")?.ok_or_else(|| {
            Error::new(
                "This git repository has no commit yet",
                "Make one, so that the results can name it.",
            )
        })?;

        let changes = changes::digest(&self.top, except)?;
        Ok(TreeState { commit, changes })
    }

    pub(super) fn git(&self) -> Git {
        Git::around(&self.top)
    }

    fn unknown_name(&self, name: &str) -> Result<Error> {
        let git = self.git();
        let cause = format!("`{name}` is no branch, tag or commit in this repository");

        let format = "--format=%(refname:lstrip=2)";
        let refs = git.text(&[
            "for-each-ref",
            format,
            "refs/heads",
            "refs/tags",
            "refs/remotes",
        ])?;
        let names = refs
            .lines()
            .map(|it| it.strip_prefix("origin/").unwrap_or(it));
        let names = names.filter(|it| *it != "HEAD").unique();

        let stem = name.split(['~', '^']).next().unwrap_or(name);
        let mut next = if stem != name && git.commit(stem)?.is_some() {
            format!(
                "`git log {}` shows how far its history goes.",
                shell_word(stem)
            )
        } else {
            suggest(stem, names)
        };

        if git.text(&["rev-parse", "--is-shallow-repository"])? == "true" {
            next += " This clone is shallow, so it may lack the commit: fetch that, or all history \
                     with `git fetch --unshallow` (in a workflow, `fetch-depth: 0`).";
        }
        Ok(Error::new(cause, next))
    }
}

fn outside_a_checkout(folder: &Path, git_said: &str) -> Error {
    let folder = std::path::absolute(folder).unwrap_or_else(|_| folder.into());

    // With a `.git` in sight git has another reason, such as the folder's owner.
    if folder.ancestors().any(|it| it.join(".git").exists()) {
        return GitError::Refused(git_said.into()).into();
    }
    Error::new(
        format!("{} is not in a git repository", folder.display()),
        "Go to the checkout of the code to measure, or make one with `git init` and a commit.",
    )
}
