//! What a request, a command or a workflow's row asks to have measured.

use itertools::Itertools;

use super::job::Job;
use super::order::Repeat;
use crate::catalog::{Catalog, Commands, MOST_ROUNDS};
use crate::error::{Error, Result};
use crate::plan::{Cell, CellRef, Note, Plan, Request, Side};

pub struct Assignment {
    pub jobs: Vec<Job>,
    /// Each side with its branch, tag or commit. An empty one is the working tree.
    pub sides: Vec<(Option<Side>, String)>,
    pub repeat: Repeat,
    /// How many cells the whole request has.
    pub cells: usize,
    pub notes: Vec<Note>,
}

/// What the command line says beside the request.
#[derive(Default)]
pub struct Settings {
    pub overrides: Commands,
    /// There is a budget, which takes the place of the usual most rounds.
    pub is_limited_by_time: bool,
}

impl Assignment {
    pub fn of_request(catalog: &Catalog, request: &Request, settings: &Settings) -> Result<Self> {
        let plan = Plan::draft(catalog, &cells_of(request));
        if let Some(refusal) = plan.refusal() {
            return Err(refusal);
        }

        let overrides = settings.in_full();
        let job = |cell| Job::of_cell(catalog, &plan, cell, &overrides);
        Ok(Self {
            jobs: plan.cells.iter().map(job).try_collect()?,
            sides: sides(request),
            repeat: repeat(request)?,
            cells: plan.cells.len(),
            notes: plan.notes.clone(),
        })
    }

    pub fn of_command(
        catalog: &Catalog,
        words: &[String],
        request: &Request,
        settings: &Settings,
    ) -> Result<Self> {
        if cells_of(request) != Request::default() {
            return Err(Error::new(
                "A command after `--` takes the place of a request",
                "Leave out the command, or the flags that choose cells.",
            ));
        }

        Ok(Self {
            jobs: vec![Job::of_command(catalog, words, &settings.in_full())],
            sides: sides(request),
            repeat: repeat(request)?,
            cells: 1,
            notes: Vec::new(),
        })
    }

    /// A row that has a side is one run. Any other gets all that the plan asks of its cell.
    pub fn of_row(
        catalog: &Catalog,
        plan: &Plan,
        row: &CellRef,
        typed: &Request,
        settings: &Settings,
    ) -> Result<Self> {
        if *typed != Request::default() {
            return Err(Error::new(
                "A plan takes the place of a request",
                "Give the request's flags to `plan`.",
            ));
        }
        let [cell] = planned_cells(plan, row)?[..] else {
            return Err(Error::new(
                "The row fits several of the plan's cells",
                "Add `cell_id = \"{cell_id}\"` to the catalog's [matrix].",
            ));
        };

        let mut assignment = Self {
            jobs: vec![Job::of_cell(catalog, plan, cell, &settings.in_full())?],
            sides: sides(&plan.request),
            repeat: repeat(&plan.request)?,
            cells: plan.cells.len(),
            notes: Vec::new(),
        };
        if let Some(side) = row.axis("side").and_then(|side| Side::parse(&side)) {
            assignment.sides.retain(|(own, _)| *own == Some(side));
            assignment.repeat = Repeat::Round(rounds(&row.axis("repeat").unwrap_or("1".into()))?);
        }
        Ok(assignment)
    }
}

impl Settings {
    fn in_full(&self) -> Commands {
        let by_time = self.is_limited_by_time.then_some(MOST_ROUNDS);

        Commands {
            max_repeat: self.overrides.max_repeat.or(by_time),
            ..self.overrides.clone()
        }
    }
}

/// The cells that a row can be of, which are at least one. An export's row fits all that run it.
pub fn planned_cells<'a>(plan: &'a Plan, row: &CellRef) -> Result<Vec<&'a Cell>> {
    let fits = |cell: &&Cell| {
        let has_its_id = row.id().is_none_or(|id| id == cell.id.as_str());
        cell.model == row.model && cell.config == row.config.name && has_its_id
    };

    match plan.cells.iter().filter(fits).collect_vec() {
        none if none.is_empty() => Err(Error::new(
            format!(
                "The plan has no such cell of {} with {}",
                row.model, row.config.name
            ),
            "Pass a row of this very plan's matrix.",
        )),
        cells => Ok(cells),
    }
}

/// The part of a request that chooses cells. Sides and repeats are no jobs here, as in a matrix.
fn cells_of(request: &Request) -> Request {
    Request {
        against: String::new(),
        head: String::new(),
        bisect: false,
        repeat: String::new(),
        ..request.clone()
    }
}

fn sides(request: &Request) -> Vec<(Option<Side>, String)> {
    let head = request.head.clone();

    match request.against.clone() {
        none if none.is_empty() => vec![(None, head)],
        base => vec![(Some(Side::Base), base), (Some(Side::Head), head)],
    }
}

fn repeat(request: &Request) -> Result<Repeat> {
    match request.repeat.as_str() {
        "" if request.against.is_empty() => Ok(Repeat::Exactly(1)),
        "" => Ok(Repeat::UntilSure),
        typed => rounds(typed).map(Repeat::Exactly),
    }
}

fn rounds(typed: &str) -> Result<u32> {
    match typed.parse() {
        Ok(rounds @ 1..=MOST_ROUNDS) => Ok(rounds),
        _ => Err(Error::new(
            format!("'{typed}' is not a number of repeats"),
            format!("Give a whole number from 1 to {MOST_ROUNDS}."),
        )),
    }
}
