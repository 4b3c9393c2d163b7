//! What a person asks of a dispatch.

use crate::catalog::Catalog;
use crate::plan::Request;

/// Everything that a dispatch needs to know before it asks GitHub anything.
pub struct DispatchOrder<'a> {
    pub request: &'a Request,
    /// The catalog at hand. `catalog_policy` says whether the branch's own replaces it.
    pub catalog: &'a Catalog,
    pub catalog_policy: CatalogPolicy,
    pub from: RunFrom,
    /// A workflow's file name, in place of the catalog's. A blank one counts as none.
    pub workflow: Option<&'a str>,
    /// A number that no other dispatch is likely to have. The run is found again by it.
    pub nonce: u32,
}

impl DispatchOrder<'_> {
    pub(super) fn nonce_text(&self) -> String {
        format!("{:08x}", self.nonce)
    }
}

/// The code to run.
#[derive(Debug, Clone, PartialEq)]
pub enum RunFrom {
    /// A branch or a tag.
    Branch(String),
    PullRequest(u64),
    /// For a request that names both of its commits, and takes only the workflow from a branch.
    DefaultBranch,
}

impl RunFrom {
    /// Reads a field that takes both: `#12` is a pull request, and anything else a branch.
    pub fn parse(typed: &str) -> Self {
        match typed.trim().strip_prefix('#').map(str::parse) {
            Some(Ok(number)) => Self::PullRequest(number),
            _ => Self::Branch(typed.into()),
        }
    }

    /// The branch's name or, where only GitHub knows it, words in angle brackets.
    pub fn describe(&self) -> String {
        match self {
            Self::Branch(typed) => short_name(typed).into(),
            Self::PullRequest(number) => format!("<the branch of pull request {number}>"),
            Self::DefaultBranch => "<the default branch>".into(),
        }
    }
}

/// A branch or tag without `refs/heads/` or `refs/tags/`.
pub fn short_name(typed: &str) -> &str {
    let name = typed.trim();
    name.strip_prefix("refs/heads/")
        .or_else(|| name.strip_prefix("refs/tags/"))
        .unwrap_or(name)
}

/// What to do where the branch has a `benchmatrix.toml`, which is the one its workflow will read.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum CatalogPolicy {
    /// Keep the one at hand, which was chosen on purpose. Warn if the branch's gives other cells.
    KeepChosen,
    /// Use it.
    PreferBranch,
    /// Use it, and warn unless it equals the catalog at hand, which is the local copy of that file.
    PreferBranchToLocalFile,
    /// Use it if it gives the cells that the person has already seen, and else start nothing.
    PreferBranchIfSameCells,
    /// The same, unless it is for other workflows than the one at hand, which was chosen.
    CheckChosen,
}
