//! The step between exporting and measuring. GitHub can't make a job wait for one row of a matrix,
//! so the rows are filtered.

use super::failure::failure_of;
use crate::catalog::Args;
use crate::plan::{Cell, Plan, Side};
use crate::record::{FailureKind, Record};

pub struct Readiness {
    /// The matrix rows whose exports were built.
    pub rows: Vec<Args>,
    /// One for each export that a cell lacks.
    pub failures: Vec<Record>,
}

/// `built` names each export that was built by its id and, in an A/B run, its side.
pub fn ready(plan: &Plan, built: &[String]) -> Readiness {
    let sides = if plan.is_ab() {
        Side::BOTH.map(Some).into()
    } else {
        vec![None]
    };

    let mut rows = Vec::new();
    let mut failures = Vec::new();
    for cell in &plan.cells {
        let is_lacking = |side: &Option<Side>| {
            !built.contains(&format!("{}{}", cell.export, side.map_or("", Side::name)))
        };
        let lacking: Vec<_> = sides.iter().copied().filter(is_lacking).collect();

        if lacking.is_empty() {
            rows.extend(plan.rows_of(cell));
        }
        failures.extend(
            lacking
                .into_iter()
                .map(|side| export_failure(plan, cell, side)),
        );
    }
    Readiness { rows, failures }
}

fn export_failure(plan: &Plan, cell: &Cell, side: Option<Side>) -> Record {
    let cause = match side {
        Some(side) => format!("The {}'s export failed", side.name()),
        None => "The export failed".into(),
    };
    failure_of(plan, cell, side, FailureKind::Export, &cause)
}
