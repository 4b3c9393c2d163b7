//! One cell of a board, and what its jobs say about it.

use crate::github::api::{Job, RunState};
use crate::plan::{Cell, Stage};
use crate::report::{Evidence, Outcome};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Tile {
    pub model: String,
    pub config: String,
    pub device: String,
    pub jobs: Vec<StagedJob>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct StagedJob {
    pub stage: Stage,
    pub job: Job,
}

impl Tile {
    pub(super) fn of_cell(cell: &Cell) -> Self {
        Self {
            model: cell.model.clone(),
            config: cell.config.clone(),
            device: cell.device_label(),
            jobs: Vec::new(),
        }
    }

    pub(super) fn add(&mut self, stage: Stage, job: &Job) {
        let job = job.clone();
        self.jobs.push(StagedJob { stage, job });
    }

    /// The job that tells most: a broken export, or else the one that stands for the latest stage.
    fn current(&self) -> Option<&StagedJob> {
        let export = self.standing_for(Stage::Export);
        let is_broken = export.is_some_and(|export| {
            matches!(export.job.state(), RunState::Failed | RunState::Cancelled)
        });

        if is_broken {
            return export;
        }
        self.standing_for(Stage::Benchmark).or(export)
    }

    /// A stage's least finished job, or its worst once all have ended.
    fn standing_for(&self, stage: Stage) -> Option<&StagedJob> {
        self.jobs
            .iter()
            .filter(|staged| staged.stage == stage)
            .max_by_key(|staged| staged.job.state())
    }

    /// None while the cell waits for a job, as it does again once its export has passed.
    pub fn state(&self) -> Option<RunState> {
        let StagedJob { stage, job } = self.current()?;

        match (stage, job.state()) {
            (Stage::Export, RunState::Passed) => None,
            (_, state) => Some(state),
        }
    }

    /// `export running`, `benchmark failed (timed_out)`.
    pub fn describe(&self, run_is_done: bool) -> String {
        let Some(StagedJob { stage, job }) = self.current() else {
            return if run_is_done { "no job" } else { "waiting" }.into();
        };

        match stage {
            Stage::Export if run_is_done && job.state() == RunState::Passed => {
                "exported, but no benchmark job".into()
            }
            Stage::Export => format!("export {}", job.describe()),
            Stage::Benchmark => format!("benchmark {}", job.describe()),
        }
    }

    /// To the log of the job that tells most.
    pub fn link(&self) -> Option<&str> {
        self.current()?.job.link()
    }

    /// What the jobs say about a cell, for when its results don't.
    pub fn evidence(&self, run: RunState) -> Evidence {
        let current = self.current();
        let outcome = match current.map(|staged| (staged.stage, staged.job.state())) {
            Some((Stage::Export, RunState::Failed)) => Outcome::ExportFailed,
            Some((Stage::Benchmark, RunState::Failed)) => Outcome::DeviceFailed,
            Some((_, RunState::Cancelled)) => Outcome::Cancelled,
            Some((Stage::Benchmark, RunState::Passed)) => Outcome::Missing,
            _ if run == RunState::Cancelled => Outcome::Cancelled,
            _ => Outcome::Missing,
        };

        Evidence {
            outcome,
            job: self.describe(run.is_done()),
            link: self.link().map(Into::into),
        }
    }
}
