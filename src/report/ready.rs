//! The step between exporting and measuring. GitHub can't make a job wait for one row of a matrix,
//! so the rows are filtered.

use crate::catalog::{Args, Config};
use crate::plan::{Cell, CellRef, Plan, Side};
use crate::record::{FailureKind, Info, Record};

pub struct Readiness {
    /// The matrix rows whose exports were built.
    pub rows: Vec<Args>,
    /// One for each export that a cell lacks.
    pub failures: Vec<Record>,
}

/// `built` names each export that was built by its id and, in an A/B run, its side.
pub fn ready(plan: &Plan, built: &[String]) -> Readiness {
    let sides = match plan.repeats() {
        0 => vec![None],
        _ => Side::BOTH.map(Some).into(),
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
        failures.extend(lacking.into_iter().map(|side| failure(plan, cell, side)));
    }
    Readiness { rows, failures }
}

fn failure(plan: &Plan, cell: &Cell, side: Option<Side>) -> Record {
    let cause = match side {
        Some(side) => format!("The {}'s export failed", side.name()),
        None => "The export failed".into(),
    };
    let config = Config {
        name: cell.config.clone(),
        args: cell.args.clone(),
        ..Config::default()
    };

    let mut record = Record::failure(&plan.catalog, FailureKind::Export, &cause)
        .named_by(&CellRef::named(&cell.model, config))
        .on(&cell.device_label(), "")
        .with_info(Info::CellId, cell.id.as_str())
        .with_info(Info::Side, side.map_or("", Side::name));

    let commit = side.map(|side| plan.commit_of(side));
    record.stamp.commit = commit.filter(|hash| !hash.is_empty()).map(Into::into);
    record
}
