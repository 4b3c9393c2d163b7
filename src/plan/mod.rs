//! Request → plan: the cells that run, and the reason for each combination that doesn't.

mod cell;
mod excluded;
mod ids;
mod job_name;
mod limits;
mod matrix;
mod request;
mod resolve;
mod rules;
mod select;
mod shown;
#[cfg(not(target_arch = "wasm32"))]
pub mod spec;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::catalog::{Args, Catalog, DeviceNames, Workflow, device_label};
use crate::error::{Error, Result};
use crate::remedy::Remedy;
use crate::text;
pub use cell::CellRef;
pub use excluded::{Excluded, Reason};
pub use ids::CellId;
pub use job_name::{JobName, Stage};
pub use limits::MAX_JOBS;
pub use matrix::{Side, include};
pub use request::Request;
#[allow(unused_imports)]
pub use shown::{ShownName, ShownNames};

/// The version of the JSON form of a plan.
const VERSION: u32 = 1;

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
    /// With `workflows`, all that is needed to tie jobs and artifacts to cells without the catalog.
    pub(crate) row_template: Args,
    pub(crate) workflows: Vec<Workflow>,
}

/// One model, config and device variant.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Cell {
    pub id: CellId,
    pub export: String,
    pub model: String,
    pub config: String,
    pub device: String,
    pub variant: String,
    pub platform: String,
    pub pool: Value,
    pub args: Args,
    /// The variant that was asked for, where this one took the cell over.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moved_from: Option<String>,
    pub reports_as: Vec<String>,
    /// A glob for the artifact that holds its results.
    pub artifact: String,
    pub row: Args,
}

/// One model and config, built once for all the devices that run it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Export {
    pub id: String,
    pub model: String,
    pub config: String,
    pub args: Args,
    pub row: Args,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Note {
    pub level: Severity,
    pub message: String,
    pub next: Remedy,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Note,
    Warning,
    /// The request is refused.
    Error,
}

impl Plan {
    /// Plans a request. A refusal is among the notes, so that a preview can still show the rest.
    pub(crate) fn draft(catalog: &Catalog, request: &Request) -> Self {
        let mut notes = Notes::default();
        let asked = resolve::resolve(catalog, request, &mut notes);
        let mut plan = Self {
            version: VERSION,
            catalog: catalog.name.clone(),
            request: asked.canonical(),
            params: asked.params.clone(),
            row_template: catalog.matrix.clone(),
            workflows: catalog.workflows.values().cloned().collect(),
            ..Self::default()
        };
        if limits::allows(catalog, &asked, &mut notes) {
            rules::deal(catalog, &asked, &mut plan, &mut notes);
        }
        plan.jobs = plan.cells.len() * plan.turns().len().max(1);
        limits::check(&plan, &mut notes);
        plan.notes = notes.0;
        plan
    }

    /// Reads back the JSON form of a plan.
    ///
    /// # Errors
    /// The text is no plan, or one of a later release.
    pub fn from_json(json: &str) -> Result<Self> {
        let next = "Write it with `benchmatrix plan --format json`.";
        let plan: Self = serde_json::from_str(json.trim_start_matches('\u{feff}'))
            .map_err(|error| Error::new(format!("This is not a plan: {error}"), next))?;
        match plan.version {
            VERSION if plan.repeats() <= MAX_JOBS => Ok(plan),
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

    /// The value for a job's `strategy.matrix`: `{"include": [...]}`.
    pub fn matrix(&self) -> Value {
        include(self.rows())
    }

    /// Every reason to refuse the request, as one error.
    pub(crate) fn refusal(&self) -> Option<Error> {
        let errors = self
            .notes
            .iter()
            .filter(|note| note.level == Severity::Error);
        Error::all(errors.map(|note| Error::new(&note.message, note.next.clone())))
    }

    /// `12 jobs`.
    pub(crate) fn size(&self) -> String {
        text::count(self.jobs, "job")
    }
}

impl Cell {
    /// A plan keeps no aliases: they are names for requests.
    pub fn device_names(&self) -> DeviceNames<'_> {
        DeviceNames {
            device: &self.device,
            variant: &self.variant,
            aliases: &[],
            reports_as: &self.reports_as,
        }
    }

    pub fn device_label(&self) -> String {
        device_label(&self.device, &self.variant)
    }
}

impl Note {
    pub fn one_line(&self) -> String {
        format!("{}. {}", self.message, self.next).trim_end().into()
    }
}

#[derive(Default)]
struct Notes(Vec<Note>);

impl Notes {
    fn add(&mut self, level: Severity, message: impl Into<String>, next: impl Into<Remedy>) {
        self.0.push(Note {
            level,
            message: message.into(),
            next: next.into(),
        });
    }

    fn refuse(&mut self, error: Error) {
        self.add(Severity::Error, error.cause, error.next);
    }

    fn refused(&self) -> bool {
        self.0.iter().any(|note| note.level == Severity::Error)
    }
}
