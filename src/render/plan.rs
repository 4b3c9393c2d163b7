//! A plan for people.

use serde_json::Value;

use super::{Document, Table};
use crate::order::{Order, unique};
use crate::plan::{Cell, Export, Plan};
use crate::text::{self, count, plain};

/// An ARN's end is what tells one pool from another.
pub fn pool(pool: &Value) -> String {
    match pool {
        Value::String(arn) if arn.starts_with("arn:") => {
            format!(
                "…/{}",
                arn.rsplit('/')
                    .next()
                    .unwrap_or(arn)
                    .chars()
                    .take(8)
                    .collect::<String>()
            )
        }
        Value::Array(labels) => text::some_of(labels.iter().map(plain), usize::MAX),
        other => plain(other),
    }
}

pub fn plan(plan: &Plan, explain: bool) -> Document {
    let cell = |cell: &Cell| {
        let moved = cell
            .moved_from
            .as_ref()
            .map(|asked| format!("moved from {asked}"))
            .unwrap_or_default();
        [
            cell.model.clone(),
            cell.config.clone(),
            cell.device_label(),
            pool(&cell.pool),
            moved,
        ]
    };
    let export = |export: &Export| {
        [
            export.model.clone(),
            export.config.clone(),
            text::settings(&export.args),
        ]
    };
    let mut document = Document {
        title: format!(
            "{}, {}",
            plan.size(),
            count(plan.export_rows().len(), "export")
        ),
        tables: vec![Table::new(
            "",
            ["model", "config", "device", "pool", "note"],
            plan.cells.iter().map(cell),
        )],
        ..Document::default()
    };
    if plan.repeats() > 0 {
        let (cells, runs) = (
            count(plan.cells.len(), "cell"),
            count(plan.repeats(), "run"),
        );
        document.lines.push(format!(
            "A/B against {}: {cells}, each with {runs} a side, in alternating order",
            plan.request.against
        ));
    }
    if explain {
        document.tables.push(
            Table::new(
                "Exports",
                ["model", "config", "args"],
                plan.exports.iter().map(export),
            )
            .folded(true),
        );
        document.tables.push(exclusions(plan).folded(true));
    } else if !plan.excluded.is_empty() {
        let reasons = unique(plan.excluded.iter().map(|out| out.reason));
        let tally = reasons.iter().map(|&reason| {
            format!(
                "{} {}",
                plan.excluded
                    .iter()
                    .filter(|out| out.reason == reason)
                    .count(),
                reason.label()
            )
        });
        document.lines.push(format!(
            "Out: {} (--explain says why)",
            text::some_of(tally, usize::MAX)
        ));
    }
    document
}

/// Those that a person may have expected to run come first.
pub fn exclusions(plan: &Plan) -> Table {
    let mut all: Vec<_> = plan.excluded.iter().collect();
    all.order_by_key(|out| !out.reason.is_surprise());
    let rows = all.iter().map(|out| {
        [
            &out.model,
            &out.config,
            &out.device,
            out.reason.label(),
            &out.message,
            &out.rule,
        ]
        .map(String::from)
    });
    Table::new(
        format!("Out ({})", all.len()),
        ["model", "config", "device", "reason", "why", "rule"],
        rows,
    )
}
