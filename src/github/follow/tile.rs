//! One cell of a board, and what its jobs say about it.

use crate::github::api::{Job, RunState};
use crate::plan::{Cell, Side, Stage};
use crate::report::{Evidence, Outcome};

/// What stands in for a name that no job shows.
pub(super) const UNSHOWN: &str = "…";

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Tile {
    pub model: String,
    pub config: String,
    pub device: String,
    /// Empty where it can't be told.
    pub cell_id: String,
    pub jobs: Vec<StagedJob>,
    /// One of the board's unplaced jobs may be its benchmark.
    pub is_in_doubt: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct StagedJob {
    pub stage: Stage,
    /// Only a board that is made from names has it.
    pub side: Option<Side>,
    pub job: Job,
}

impl Tile {
    pub(super) fn of_cell(cell: &Cell) -> Self {
        Self {
            model: cell.model.clone(),
            config: cell.config.clone(),
            device: cell.device_label(),
            cell_id: cell.id.as_str().into(),
            ..Self::default()
        }
    }

    pub(super) fn add(&mut self, stage: Stage, side: Option<Side>, job: &Job) {
        let job = job.clone();
        self.jobs.push(StagedJob { stage, side, job });
    }

    /// Empty where no job shows it.
    pub fn known_device(&self) -> &str {
        self.device.trim_start_matches(UNSHOWN)
    }

    /// Those that failed or were cancelled. A broken export stands for the jobs that needed it.
    pub fn broken_jobs(&self) -> Vec<&StagedJob> {
        let all = self.jobs.iter();
        let mut broken: Vec<_> = all.filter(|it| it.job.state().is_broken()).collect();

        if broken.iter().any(|staged| staged.stage == Stage::Export) {
            broken.retain(|staged| staged.stage == Stage::Export);
        }
        broken
    }

    /// The job that tells most: a broken export, or else the one that stands for the latest stage.
    fn current(&self) -> Option<&StagedJob> {
        let export = self.standing_for(Stage::Export);
        let is_broken = export.is_some_and(|export| export.job.state().is_broken());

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
        let StagedJob { stage, job, .. } = self.current()?;

        match (stage, job.state()) {
            (Stage::Export, RunState::Passed) => None,
            (_, state) => Some(state),
        }
    }

    /// `export running`, `benchmark failed (timed_out) in 1 of 10 jobs`.
    pub fn describe(&self, run_is_done: bool) -> String {
        if self.is_in_doubt && self.state().is_none() {
            return "one of the unplaced jobs".into();
        }
        let Some(StagedJob { stage, job, .. }) = self.current() else {
            return if run_is_done { "no job" } else { "waiting" }.into();
        };

        match stage {
            Stage::Export if run_is_done && job.state() == RunState::Passed => {
                "exported, but no benchmark job".into()
            }
            Stage::Export => format!("export {}", job.describe()),
            Stage::Benchmark => format!("benchmark {}{}", job.describe(), self.failed_share(job)),
        }
    }

    /// Where sides and repeats are jobs, one that failed must show while the others go on.
    fn failed_share(&self, shown: &Job) -> String {
        let jobs = self.jobs.iter().filter(|it| it.stage == Stage::Benchmark);
        let all = jobs.clone().count();
        let failed = jobs.filter(|it| it.job.state() == RunState::Failed).count();

        match shown.state() {
            _ if failed == 0 || failed == all => String::new(),
            RunState::Failed => format!(" in {failed} of {all} jobs"),
            _ => format!(", and failed in {failed} of {all} jobs"),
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
