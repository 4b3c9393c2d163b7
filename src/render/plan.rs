//! A plan, for people.

use itertools::Itertools;
use serde_json::Value;

use super::document::Document;
use super::table::Table;
use crate::plan::{Cell, Plan, Request};
use crate::text::{self, count, plain};

/// An ARN ends in a UUID, whose first group is enough to tell one pool from another.
const ARN_DIGITS: usize = 8;

/// The plan's cells, and a count of the combinations that are out.
pub fn brief_plan(plan: &Plan) -> Document {
    with_exclusions_counted(plan, "--explain")
}

/// [`brief_plan`] for a command that has no `--explain` of its own.
pub fn plan_preview(plan: &Plan) -> Document {
    with_exclusions_counted(plan, "plan --explain")
}

/// The plan's cells, each export's args, and each combination that is out with its reason.
pub fn explained_plan(plan: &Plan) -> Document {
    let mut document = overview(plan);
    document.tables.push(exports(plan).folded());
    document.tables.push(exclusions(plan).folded());
    document
}

/// What an A/B plan runs. A plain plan has no such line.
pub fn ab_summary(plan: &Plan) -> Option<String> {
    if !plan.is_ab() {
        return None;
    }

    let Request { against, head, .. } = &plan.request;
    if plan.request.bisect {
        let cells = count(plan.cells.len(), "cell");
        return Some(format!(
            "Bisection of {against}..{head}: {cells}, each in one job that builds what it measures"
        ));
    }

    let paired = plan.cells.iter().filter(|cell| plan.is_paired(cell));
    let paired = paired.count();
    let unpaired = plan.cells.len() - paired;

    let mut parts = Vec::new();
    if paired > 0 {
        let cells = count(paired, "cell");
        let how_long = match plan.repeats() {
            0 => "until sure".into(),
            rounds => format!("for {}", count(rounds, "round")),
        };
        parts.push(format!(
            "{cells}, each with both sides in one job, {how_long}"
        ));
    }
    if unpaired > 0 || paired == 0 {
        let cells = count(unpaired, "cell");
        let runs = count(plan.repeats_as_jobs(), "run");
        parts.push(format!(
            "{cells}, each with {runs} a side, in alternating order"
        ));
    }

    let of_head = match head.as_str() {
        "" => String::new(),
        head => format!(" of {head}"),
    };
    Some(format!(
        "A/B{of_head} against {against}: {}",
        parts.join("; ")
    ))
}

/// Those that a person may have expected to run come first.
pub fn exclusions(plan: &Plan) -> Table {
    let surprises_first = plan
        .excluded
        .iter()
        .sorted_by_key(|out| !out.reason.is_surprise());
    let rows = surprises_first.map(|out| {
        [
            out.model.clone(),
            out.config.clone(),
            out.device.clone(),
            out.reason.label().into(),
            out.message.clone(),
            out.rule.to_string(),
        ]
    });

    let head = ["model", "config", "device", "reason", "why", "rule"];
    Table::new(format!("Out ({})", plan.excluded.len()), head, rows)
}

/// A pool in a few characters: the end of a Device Farm ARN, or a runner's labels.
pub fn pool(pool: &Value) -> String {
    match pool {
        Value::String(arn) if arn.starts_with("arn:") => {
            let uuid = arn.rsplit('/').next().unwrap_or(arn);
            let digits: String = uuid.chars().take(ARN_DIGITS).collect();
            format!("…/{digits}")
        }
        Value::Array(labels) => labels.iter().map(plain).join(", "),
        other => plain(other),
    }
}

fn overview(plan: &Plan) -> Document {
    let exports = count(plan.export_rows().len(), "export");
    let head = ["model", "config", "device", "pool", "note"];

    Document {
        title: if plan.request.bisect {
            plan.size()
        } else {
            format!("{}, {exports}", plan.size())
        },
        lines: ab_summary(plan).into_iter().collect(),
        tables: vec![Table::new("", head, plan.cells.iter().map(cell_row))],
        ..Document::default()
    }
}

fn with_exclusions_counted(plan: &Plan, how_to_explain: &str) -> Document {
    let mut document = overview(plan);
    if plan.excluded.is_empty() {
        return document;
    }

    let reasons = plan.excluded.iter().map(|out| out.reason.label());
    let counts = reasons.clone().counts();
    let tally = reasons
        .unique()
        .map(|reason| format!("{} {reason}", counts[reason]))
        .join(", ");

    let line = format!("Out: {tally} ({how_to_explain} says why)");
    document.lines.push(line);
    document
}

fn cell_row(cell: &Cell) -> [String; 5] {
    let note = match &cell.moved_from {
        Some(asked) => format!("moved from {asked}"),
        None => String::new(),
    };

    [
        cell.model.clone(),
        cell.config.clone(),
        cell.device_label(),
        pool(&cell.pool),
        note,
    ]
}

fn exports(plan: &Plan) -> Table {
    let rows = plan.exports.iter().map(|export| {
        let args = text::settings(&export.args);
        [export.model.clone(), export.config.clone(), args]
    });
    Table::new("Exports", ["model", "config", "args"], rows)
}
