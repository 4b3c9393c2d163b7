//! The flags and variables that say which run results are from.

use super::environment::env;
use super::http::now;
use crate::error::{Error, Result};
use crate::plan::CellRef;
use crate::record::{Id, Stamp, Time};
use crate::store::Stamps;
use crate::time;

/// For a pull request the first is its branch, and the others are its merge ref.
const BRANCH_VARIABLES: [&str; 3] = ["GITHUB_HEAD_REF", "GITHUB_REF_NAME", "GITHUB_REF"];

#[derive(clap::Args)]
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
    /// Epoch seconds or an ISO 8601 time [default: the file's own date, else now]
    #[arg(long, requires = "store")]
    time: Option<String>,
}

impl StampArgs {
    pub fn stamps(&self, repo: Option<String>, cell: Option<&CellRef>) -> Result<Stamps> {
        let commit = self.commit.clone().or_else(|| cell?.axis("commit"));

        let mut of_job = stamp_of_job();
        // An empty `--commit` says that there is none.
        if commit.is_some() {
            of_job.commit = None;
        }

        let stated = Stamp {
            time: self.time.as_deref().map(parse_time).transpose()?,
            repo,
            branch: self.branch.clone(),
            commit: commit.filter(|hash| !hash.is_empty()),
            run: self.run_id.map(Id::from),
            attempt: self.attempt.map(Id::from),
        };
        Ok(Stamps { stated, of_job })
    }
}

/// What the environment says of the current job, at this moment.
pub fn stamp_of_job() -> Stamp {
    let number = |name| env(name)?.parse::<u64>().ok().map(Id::from);
    let branch = BRANCH_VARIABLES.into_iter().find_map(env);

    Stamp {
        time: Some(Time::Seconds(now() as i64)),
        repo: env("GITHUB_REPOSITORY"),
        branch,
        commit: env("GITHUB_SHA"),
        run: number("GITHUB_RUN_ID"),
        attempt: number("GITHUB_RUN_ATTEMPT").or(Some(1.into())),
    }
}

fn parse_time(typed: &str) -> Result<Time> {
    time::parse(typed).map(Time::Seconds).ok_or_else(|| {
        Error::new(
            format!("'{typed}' is not a time"),
            "Write it like 2026-01-31T12:00:00Z.",
        )
    })
}
