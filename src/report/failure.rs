//! Failure records for cells whose own jobs wrote none.

use super::account::Report;
use super::outcome::Outcome;
use crate::catalog::Config;
use crate::plan::{Cell, CellRef, Plan, Side};
use crate::record::{FailureKind, Info, Record};

/// One for each cell that left nothing at all, so that a store knows that it was planned.
pub fn failures_of_missing(plan: &Plan, report: &Report) -> Vec<Record> {
    let is_missing = |cell: &&Cell| {
        let mut cells = report.cells.iter();
        cells.any(|it| it.id == cell.id.as_str() && it.outcome == Outcome::Missing)
    };
    let side = plan.is_ab().then_some(Side::Head);

    let failure = |cell| {
        failure_of(
            plan,
            cell,
            side,
            FailureKind::Job,
            "Its job left no results",
        )
    };
    plan.cells.iter().filter(is_missing).map(failure).collect()
}

pub(super) fn failure_of(
    plan: &Plan,
    cell: &Cell,
    side: Option<Side>,
    kind: FailureKind,
    cause: &str,
) -> Record {
    let config = Config {
        name: cell.config.clone(),
        args: cell.args.clone(),
        ..Config::default()
    };

    let mut record = Record::failure(&plan.catalog, kind, cause)
        .named_by(&CellRef::named(&cell.model, config))
        .on(&cell.device_label(), "")
        .with_info(Info::CellId, cell.id.as_str())
        .with_info(Info::Side, side.map_or("", Side::name));

    // A plain plan has a head only where another repository is under test.
    let commit = plan.commit_of(side.unwrap_or(Side::Head));
    record.stamp.commit = Some(commit.into()).filter(|hash: &String| !hash.is_empty());
    record
}
