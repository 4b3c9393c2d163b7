//! The plan itself, as it is stored and read back.

use serde::{Deserialize, Serialize};

use super::cell::{Cell, Export};
use super::excluded::Excluded;
use super::note::{Note, Severity};
use super::request::Request;
use crate::catalog::{Args, Workflow};
use crate::error::{Error, Result};
use crate::text;

/// The version of the JSON form of a plan.
pub const VERSION: u32 = 1;
/// GitHub runs no larger matrix.
pub const MAX_JOBS: usize = 256;
/// The fewest runs a side with which most real changes are found.
pub const DEFAULT_REPEATS: usize = 5;

/// The cells that a request gives, and the reason for each combination that is out.
///
/// Its fields are those of `benchmatrix plan --format json`: serialize it to read them.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Plan {
    pub(crate) version: u32,
    pub(crate) catalog: String,
    /// The request in the catalog's spelling, with defaults filled in and suites unfolded.
    pub(crate) request: Request,
    pub(crate) params: Args,
    pub(crate) jobs: usize,
    pub(crate) cells: Vec<Cell>,
    pub(crate) exports: Vec<Export>,
    pub(crate) excluded: Vec<Excluded>,
    pub(crate) notes: Vec<Note>,
    /// This and `workflows` tie jobs and artifacts to cells where the catalog isn't at hand.
    pub(crate) row_template: Args,
    pub(crate) workflows: Vec<Workflow>,
}

impl Plan {
    /// Reads back the JSON form of a plan.
    ///
    /// # Errors
    /// The text is no plan, or one of a later release.
    pub fn from_json(json: &str) -> Result<Self> {
        let next = "Write it with `benchmatrix plan --format json`.";
        let no_plan = |why: String| Error::new(format!("This is not a plan: {why}"), next);
        let value = serde_json::from_str(json.trim_start_matches('\u{feff}'))
            .map_err(|error| no_plan(error.to_string()))?;
        let plan: Self = crate::json::read(&value).map_err(no_plan)?;

        match plan.version {
            // Each repeat becomes rows in memory, so a file may not ask for any number of them.
            VERSION if plan.repeats() <= MAX_JOBS => Ok(plan),
            // Any other JSON object reads as a plan of version 0.
            0 | VERSION => Err(Error::new("This is not a plan", next)),
            newer => Err(Error::new(
                format!("This plan has format version {newer}"),
                "Upgrade benchmatrix.",
            )),
        }
    }

    /// How many benchmark jobs the plan starts.
    pub fn jobs(&self) -> usize {
        self.jobs
    }

    pub(crate) fn is_ab(&self) -> bool {
        !self.request.against.is_empty()
    }

    /// Whether this is an A/B plan in which one job measures both sides of the cell.
    pub(crate) fn is_paired(&self, cell: &Cell) -> bool {
        let mut workflows = self.workflows.iter();
        let workflow = workflows.find(|workflow| workflow.covers(&cell.platform));
        self.is_ab() && workflow.is_some_and(|workflow| workflow.paired)
    }

    /// How many runs each side has. It is 0 in a plain plan, and where paired cells are measured
    /// until sure.
    pub(crate) fn repeats(&self) -> usize {
        self.request.repeat.parse().unwrap_or(0)
    }

    /// How many runs each side has of an A/B cell that is not paired.
    pub(crate) fn repeats_as_jobs(&self) -> usize {
        self.request.repeat.parse().unwrap_or(DEFAULT_REPEATS)
    }

    /// Every reason to refuse the request, as one error.
    pub(crate) fn refusal(&self) -> Option<Error> {
        let is_refusal = |note: &&Note| note.severity == Severity::Error;
        Error::all(self.notes.iter().filter(is_refusal).map(Note::to_error))
    }

    /// `12 jobs`.
    pub(crate) fn size(&self) -> String {
        text::count(self.jobs, "job")
    }
}
