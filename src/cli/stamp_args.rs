//! The flags and variables that say which run results are from.

use super::environment::env;
use super::http::now;
use crate::error::{Error, Result};
use crate::plan::CellRef;
use crate::record::Stamp;
use crate::time;

/// For a pull request the first is its branch, and the others are its merge ref.
const BRANCH_VARIABLES: [&str; 3] = ["GITHUB_HEAD_REF", "GITHUB_REF_NAME", "GITHUB_REF"];

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Stamps for --store (a record's own win)")]
pub struct StampArgs {
    /// [default: GITHUB_HEAD_REF, else GITHUB_REF_NAME]
    #[arg(long, requires = "store")]
    branch: Option<String>,
    /// [default: an A/B cell's, else GITHUB_SHA]
    #[arg(long, requires = "store")]
    commit: Option<String>,
    /// [default: GITHUB_RUN_ID]
    #[arg(long, requires = "store", value_name = "N")]
    run_id: Option<u64>,
    /// [default: GITHUB_RUN_ATTEMPT, else 1]
    #[arg(long, requires = "store", value_name = "N")]
    attempt: Option<u64>,
    /// Epoch seconds or an ISO 8601 time [default: now]
    #[arg(long, requires = "store")]
    time: Option<String>,
}

impl StampArgs {
    pub fn stamp(&self, repo: Option<String>, cell: Option<&CellRef>) -> Result<Stamp> {
        let number = |name| env(name)?.parse().ok();
        let branch = || BRANCH_VARIABLES.into_iter().find_map(env);
        let commit = || {
            cell.and_then(|cell| cell.axis("commit"))
                .or_else(|| env("GITHUB_SHA"))
        };

        Ok(Stamp {
            time: Some(self.time()?),
            repo: repo.or_else(|| env("GITHUB_REPOSITORY")),
            branch: self.branch.clone().or_else(branch),
            commit: self
                .commit
                .clone()
                .or_else(commit)
                .filter(|hash| !hash.is_empty()),
            run: self.run_id.or_else(|| number("GITHUB_RUN_ID")),
            attempt: self
                .attempt
                .or_else(|| number("GITHUB_RUN_ATTEMPT"))
                .or(Some(1)),
        })
    }

    fn time(&self) -> Result<i64> {
        let Some(typed) = &self.time else {
            return Ok(now() as i64);
        };

        time::parse(typed).ok_or_else(|| {
            Error::new(
                format!("'{typed}' is not a time"),
                "Write it like 2026-01-31T12:00:00Z.",
            )
        })
    }
}
