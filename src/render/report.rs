//! What became of each planned cell, for people and for spreadsheets.

use super::document::Document;
use super::table::Table;
use crate::report::{CellReport, Outcome, Report};
use crate::text;

const HEAD: [&str; 6] = ["outcome", "model", "config", "device", "detail", "link"];

pub fn report(report: &Report) -> Document {
    let counts = report.counts.iter();
    let parts = counts.map(|(outcome, &cells)| (outcome.label(), cells));

    let (measured, unmeasured): (Vec<_>, Vec<_>) = report
        .cells
        .iter()
        .partition(|cell| cell.outcome == Outcome::Measured);

    Document {
        title: text::headline("cell", parts.collect()),
        lines: report.notes.clone(),
        tables: vec![
            cells("", unmeasured),
            unplaced_results(report),
            cells(&format!("Measured ({})", measured.len()), measured).folded(),
        ],
        ..Document::default()
    }
}

/// One table, in which the unplaced results follow the cells.
pub fn report_csv(report: &Report) -> Table {
    let cells = report.cells.iter().map(cell_row);
    let unplaced = report.unplaced.iter().map(|result| {
        [
            "unplaced".into(),
            result.model.clone(),
            result.config.clone(),
            result.device.clone(),
            format!("{} ({})", result.reason, result.file),
            String::new(),
        ]
    });

    Table::new("", HEAD, cells.chain(unplaced))
}

fn cells(title: &str, cells: Vec<&CellReport>) -> Table {
    Table::new(title, HEAD, cells.into_iter().map(cell_row)).ending_in_links()
}

fn cell_row(cell: &CellReport) -> [String; 6] {
    [
        cell.outcome.label().into(),
        cell.model.clone(),
        cell.config.clone(),
        cell.device.clone(),
        cell.detail.clone(),
        cell.link.clone().unwrap_or_default(),
    ]
}

fn unplaced_results(report: &Report) -> Table {
    let head = ["model", "config", "device", "records", "why", "file"];

    let rows = report.unplaced.iter().map(|result| {
        [
            result.model.clone(),
            result.config.clone(),
            result.device.clone(),
            result.records.to_string(),
            result.reason.clone(),
            result.file.clone(),
        ]
    });
    Table::new("Unplaced results", head, rows)
}
