//! A plan's device time, for people.

use super::document::Document;
use super::plan::pool;
use super::table::Table;
use crate::cost::{Basis, CellCost, Estimate, Total, shown};
use crate::text::{count, some_of};

/// How many cells a line names.
const MOST_NAMED: usize = 3;

/// A plan's document, with the total among its lines and a table of the pools.
pub fn with_cost(mut document: Document, estimate: &Estimate) -> Document {
    document.lines.push(device_time(&estimate.total));
    if estimate.total.counted_cells == 0 {
        return document;
    }

    let doubts = [
        (Basis::Kin, "Guessed from the model's other cells"),
        (
            Basis::Unknown,
            "Unknown for want of history, and not counted",
        ),
    ];
    for (basis, what) in doubts {
        let cells = estimate.cells_by(basis);
        if !cells.is_empty() {
            let names = some_of(cells.iter().map(|cell| &cell.name), MOST_NAMED);
            document.lines.push(format!("{what}: {names}"));
        }
    }

    document.tables.push(pools(estimate));
    document
}

/// What each cell is expected to take.
pub fn cell_costs(estimate: &Estimate) -> Table {
    let row = |cell: &CellCost| {
        let basis = match cell.basis {
            Basis::History => "its history",
            Basis::Kin => "its model's other cells",
            Basis::Unknown => "",
        };
        [
            cell.name.clone(),
            cell.runs.to_string(),
            cell.seconds.map_or("unknown".into(), shown),
            cell.worst_seconds.map(shown).unwrap_or_default(),
            basis.into(),
        ]
    };

    let head = ["cell", "runs", "expected", "worst case", "going by"];
    Table::new("Device time by cell", head, estimate.cells.iter().map(row)).folded()
}

pub fn device_time(total: &Total) -> String {
    if total.counted_cells == 0 {
        return "Device time: unknown, since the history has no timed run of these cells".into();
    }

    let expected = shown(total.seconds);
    let worst = shown(total.worst_seconds);
    let line = format!("Device time: about {expected}, and {worst} in the worst case");
    match total.unknown_cells {
        0 => line,
        unknown => format!("{line}, plus {}", count(unknown, "unknown cell")),
    }
}

fn pools(estimate: &Estimate) -> Table {
    let rows = estimate.pools.iter().map(|cost| {
        let total = cost.total;
        let time = |seconds| match (total.counted_cells, total.unknown_cells) {
            (0, _) => "unknown".into(),
            (_, 0) => shown(seconds),
            (_, unknown) => format!("{} + {unknown} unknown", shown(seconds)),
        };
        [
            pool(&cost.pool) + &cost.device,
            (total.counted_cells + total.unknown_cells).to_string(),
            time(total.seconds),
            time(total.worst_seconds),
        ]
    });

    let head = ["pool", "cells", "expected", "worst case"];
    Table::new("Device time by pool", head, rows)
}
