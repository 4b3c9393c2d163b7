//! How many runs a cell takes, and how they are spread over jobs.

use super::cell::Cell;
use super::planned::Plan;
use crate::catalog::Commands;

/// How a cell is measured.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Schedule {
    Once,
    /// Rounds of both sides in one job, until the verdict is sure.
    UntilSure,
    /// So many rounds of both sides in one job.
    Rounds(usize),
    /// So many rounds, with a job for each side of each.
    JobPerRun(usize),
}

impl Schedule {
    pub fn most_rounds(self, commands: &Commands) -> usize {
        match self {
            Self::Once => 1,
            Self::UntilSure => commands.most_rounds(),
            Self::Rounds(rounds) | Self::JobPerRun(rounds) => rounds,
        }
    }

    pub fn jobs(self) -> usize {
        match self {
            Self::JobPerRun(rounds) => 2 * rounds,
            _ => 1,
        }
    }

    pub fn is_paired(self) -> bool {
        matches!(self, Self::UntilSure | Self::Rounds(_))
    }

    pub fn sides_in_a_job(self) -> usize {
        match self {
            Self::Once | Self::JobPerRun(_) => 1,
            Self::UntilSure | Self::Rounds(_) => 2,
        }
    }

    /// The runs of one job, in a cell that gets so many rounds. Each job warms up by itself.
    pub fn runs_in_a_job(self, rounds: usize, commands: &Commands) -> usize {
        let kept = match self {
            Self::Once | Self::JobPerRun(_) => 1,
            Self::UntilSure | Self::Rounds(_) => rounds,
        };
        let warmup = commands.warmup.unwrap_or(0) as usize;

        kept.saturating_add(warmup)
            .saturating_mul(self.sides_in_a_job())
    }
}

impl Plan {
    /// The schedule of each cell, in their order.
    pub(crate) fn schedules(&self) -> Vec<Schedule> {
        self.cells.iter().map(|cell| self.schedule(cell)).collect()
    }

    pub(crate) fn schedule(&self, cell: &Cell) -> Schedule {
        match self.repeats() {
            _ if !self.is_ab() => Schedule::Once,
            _ if !self.is_paired(cell) => Schedule::JobPerRun(self.repeats_as_jobs()),
            0 => Schedule::UntilSure,
            rounds => Schedule::Rounds(rounds),
        }
    }
}
