//! What became of each planned cell, for people and for spreadsheets.

use super::{Document, Table};
use crate::report::{CellReport, Outcome, Report};
use crate::text;

fn row(cell: &CellReport) -> [String; 6] {
    [
        cell.outcome.label(),
        &cell.model,
        &cell.config,
        &cell.device,
        &cell.detail,
        cell.link.as_deref().unwrap_or_default(),
    ]
    .map(String::from)
}

const HEAD: [&str; 6] = ["outcome", "model", "config", "device", "detail", "link"];

pub fn report(report: &Report) -> Document {
    let (measured, others): (Vec<_>, Vec<_>) = report
        .cells
        .iter()
        .partition(|cell| cell.outcome == Outcome::Measured);

    let unplaced = report.unplaced.iter().map(|u| {
        [
            &u.model,
            &u.config,
            &u.device,
            &u.records.to_string(),
            &u.reason,
            &u.file,
        ]
        .map(String::clone)
    });
    Document {
        title: text::headline(
            "cell",
            report
                .counts
                .iter()
                .map(|(outcome, &n)| (outcome.label(), n))
                .collect(),
        ),
        lines: report.notes.clone(),
        tables: vec![
            Table::new("", HEAD, others.into_iter().map(row)),
            Table::new(
                "Unplaced results",
                ["model", "config", "device", "records", "why", "file"],
                unplaced,
            ),
            Table::new(
                format!("Measured ({})", measured.len()),
                HEAD,
                measured.into_iter().map(row),
            )
            .folded(true),
        ],
        command: None,
    }
}

pub fn report_csv(report: &Report) -> Table {
    let unplaced = report.unplaced.iter().map(|u| {
        [
            "unplaced",
            &u.model,
            &u.config,
            &u.device,
            &format!("{} ({})", u.reason, u.file),
            "",
        ]
        .map(String::from)
    });
    Table::new("", HEAD, report.cells.iter().map(row).chain(unplaced))
}
