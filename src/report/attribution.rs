//! Ties a record to its cell, and never guesses between two. Cells are indexes into the plan's.

use itertools::Itertools;

use crate::plan::{Cell, JobName, Plan};
use crate::record::{Info, Record};
use crate::text::{artifact_names, glob, some_of};

/// The cells that a file's name or folders point to, where the catalog names artifacts by cell.
pub fn cells_named_by_path(plan: &Plan, path: &str) -> Vec<usize> {
    let names = artifact_names(path).collect_vec();

    let is_named = |cell: &Cell| {
        // A pattern without placeholders is the same for every cell, and so names none.
        let is_common = plan
            .workflows
            .iter()
            .any(|workflow| workflow.results == cell.artifact);
        !cell.artifact.is_empty()
            && !is_common
            && names.iter().any(|name| glob(&cell.artifact, name))
    };
    plan.cells.iter().positions(is_named).collect()
}

/// The record's cell, or in words why it has none.
pub fn cell_of(plan: &Plan, record: &Record, named_by_path: &[usize]) -> Result<usize, String> {
    let id = record.info(Info::CellId);
    if !id.is_empty() {
        let index = plan.cells.iter().position(|cell| cell.id.as_str() == id);
        return index.ok_or_else(|| format!("The plan has no cell {id}"));
    }

    let fitting = match named_by_path {
        [] => by_model_and_config(plan, record),
        [only] => return Ok(*only),
        several => several.to_vec(),
    };
    match JobName::parse(record.info(Info::JobName), &plan.workflows) {
        Some(job) => by_job(plan, record, &job, fitting),
        None if fitting.is_empty() => Err("No cell has this model and config".into()),
        None => by_device(plan, record, &fitting),
    }
}

fn by_model_and_config(plan: &Plan, record: &Record) -> Vec<usize> {
    let fits = |cell: &Cell| {
        cell.model.eq_ignore_ascii_case(&record.model.name)
            && cell.config.eq_ignore_ascii_case(&record.model.config)
    };
    plan.cells.iter().positions(fits).collect()
}

/// Narrows the fitting cells to those of the record's job, or takes those if none fit.
fn by_job(
    plan: &Plan,
    record: &Record,
    job: &JobName,
    fitting: Vec<usize>,
) -> Result<usize, String> {
    let mut cells = job.candidates(plan);
    if !fitting.is_empty() {
        cells.retain(|index| fitting.contains(index));
    }

    // A name that was cut before its device fits any device, even one that the plan lacks. Then
    // the record's own device must agree, unless it is a failure, which may name none.
    let shows_device = job.id.is_some() || job.names(&plan.row_template).device.is_whole();
    match cells[..] {
        [only] if shows_device || record.is_failure() => Ok(only),
        _ => by_device(plan, record, &cells),
    }
}

fn by_device(plan: &Plan, record: &Record, fitting: &[usize]) -> Result<usize, String> {
    let name = record.device();
    let has_one_device = plan.cells.iter().map(Cell::device_label).all_equal();

    let could_report_it = |&index: &usize| {
        let names = plan.cells[index].device_names();
        let nothing_speaks_against = name.is_empty() || !names.are_stated();
        names.include(&name.into()) || (has_one_device && nothing_speaks_against)
    };
    let cells: Vec<usize> = fitting.iter().copied().filter(could_report_it).collect();

    match cells[..] {
        [only] => Ok(only),
        [] => Err(format!(
            "No cell of this model and config is on a device that reports as '{name}'"
        )),
        _ => {
            let devices = cells.iter().map(|&index| plan.cells[index].device_label());
            Err(format!("It fits several cells: on {}", some_of(devices, 5)))
        }
    }
}
