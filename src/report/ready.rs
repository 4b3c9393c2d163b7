//! The step between the stages: GitHub can't make a job wait for one row of a matrix, so the rows are filtered.

use crate::catalog::{Args, Config};
use crate::plan::{CellRef, Plan, Side};
use crate::record::{FailureKind, Record};

/// The rows whose exports were built, and a failure record for each export that a cell lacks.
pub fn ready(plan: &Plan, built: &[String]) -> (Vec<Args>, Vec<Record>) {
    let (mut rows, mut failures) = (Vec::new(), Vec::new());
    for cell in &plan.cells {
        let lacking: Vec<_> = plan
            .export_names(cell)
            .into_iter()
            .filter(|name| !built.contains(name))
            .collect();
        if lacking.is_empty() {
            rows.extend(plan.rows_of(cell));
        }
        for name in lacking {
            let side = name.strip_prefix(&cell.export).unwrap_or_default();
            let cause = if side.is_empty() {
                "The export failed".into()
            } else {
                format!("The {side}'s export failed")
            };
            let config = Config {
                name: cell.config.clone(),
                args: cell.args.clone(),
                ..Config::default()
            };
            let mut failure = Record::failure(&plan.catalog, FailureKind::Export, &cause)
                .named_by(&CellRef::named(&cell.model, config));
            if let Some(side) = Side::parse(side) {
                failure.0["head_sha"] = plan.commit_of(side).into();
            }
            failures.push(
                failure
                    .on(&cell.device_label(), "")
                    .with_info("cell_id", cell.id.as_str())
                    .with_info("side", side),
            );
        }
    }
    (rows, failures)
}
