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

/// The code to run.
#[derive(Debug, Clone, PartialEq)]
pub enum RunFrom {
    /// A branch or a tag.
    Branch(String),
    PullRequest(u64),
}

impl RunFrom {
    /// Reads a field that takes both: `#12` is a pull request, and anything else a branch.
    pub fn parse(typed: &str) -> Self {
        match typed.trim().strip_prefix('#').map(str::parse) {
            Some(Ok(number)) => Self::PullRequest(number),
            _ => Self::Branch(typed.into()),
        }
    }
}

/// What to do where the branch has a `benchmatrix.toml`, which is the one its workflow will read.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum CatalogPolicy {
    /// Don't look for it, because the catalog at hand was chosen on purpose.
    KeepChosen,
    /// Use it.
    PreferBranch,
    /// Use it, and warn unless it equals the catalog at hand, which is the local copy of that file.
    PreferBranchToLocalFile,
    /// Use it if it gives the cells that the person has already seen, and else start nothing.
    PreferBranchIfSameCells,
}
