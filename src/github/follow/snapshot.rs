//! A run and its jobs at one moment.

use crate::github::api::{Job, Run, RunState};
use crate::github::client::{ApiResult, Client, Transport};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Snapshot {
    pub run: Run,
    pub jobs: Vec<Job>,
}

impl Snapshot {
    pub(super) async fn take<T: Transport>(client: &Client<T>, id: u64) -> ApiResult<Self> {
        // The run comes first: once it is done, the jobs that are read after it are final.
        let run = client.run(id).await?;
        let jobs = client.jobs(id).await?;

        Ok(Self { run, jobs })
    }

    pub fn is_done(&self) -> bool {
        self.run.state().is_done()
    }

    /// The jobs count too, because GitHub passes a run whose failed job has `continue-on-error`.
    pub fn passed(&self) -> bool {
        self.run.state() == RunState::Passed
            && self.jobs.iter().all(|job| job.state() != RunState::Failed)
    }
}
