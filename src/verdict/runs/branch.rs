//! Keeps a history to one branch, since a pull request's runs are no part of main's.

use crate::error::{Error, Result};
use crate::record::branch_name;
use crate::store::Dataset;
use crate::text::{glob, some_of};

/// Refuses a name or glob that fits none of the history's branches.
pub fn check_branch(history: &Dataset, wanted: &str) -> Result<()> {
    let branches = history.branches();
    if branches.is_empty() || branches.iter().any(|name| glob(branch_name(wanted), name)) {
        return Ok(());
    }

    Err(Error::new(
        "No run is of that branch",
        format!("Choose from: {}.", some_of(branches, 12)),
    ))
}

/// Keeps the `named` branches. Without a name it keeps the `preferred` one, or else the one with
/// most runs, and notes which.
pub fn keep_branch(history: &mut Dataset, named: Option<&str>, preferred: Option<&str>) {
    if let Some(pattern) = named.map(branch_name) {
        return history.retain_runs(|run| run.branch.is_empty() || glob(pattern, &run.branch));
    }

    let branches = history.branches();
    let [busiest, _, ..] = branches[..] else {
        return;
    };
    let kept = preferred.unwrap_or(busiest).to_owned();
    let others = some_of(branches.iter().filter(|name| **name != kept), 3);

    let note = format!("Only runs of '{kept}' are used, not those of {others}");
    history.notes.push(note);
    history.retain_runs(|run| run.branch.is_empty() || run.branch == kept);
}
