//! Ties a record to its cell, and never guesses between two.

use crate::plan::{JobName, Plan};
use crate::record::Record;
use crate::text::{self, glob};

/// The cells that a file's folders or its own name point to, where the catalog's pattern names a cell.
pub fn by_artifact(plan: &Plan, path: &str) -> Vec<usize> {
    let parts: Vec<&str> = path
        .split(['/', '\\'])
        .map(|part| part.strip_suffix(".zip").unwrap_or(part))
        .collect();
    let names_a_cell = |pattern: &str| {
        !pattern.is_empty()
            && plan
                .workflows
                .iter()
                .all(|workflow| workflow.results != pattern)
    };
    let fits =
        |pattern: &str| names_a_cell(pattern) && parts.iter().any(|part| glob(pattern, part));
    (0..plan.cells.len())
        .filter(|&index| fits(&plan.cells[index].artifact))
        .collect()
}

/// The record's cell, or why it has none.
pub fn place(plan: &Plan, record: &Record, by_artifact: &[usize]) -> Result<usize, String> {
    let (cells, id) = (&plan.cells, record.info("cell_id"));
    if !id.is_empty() {
        return cells
            .iter()
            .position(|cell| cell.id.as_str() == id)
            .ok_or_else(|| format!("The plan has no cell {id}"));
    }
    let same = |a: &str, b: &str| a.eq_ignore_ascii_case(b);
    let job = JobName::parse(record.info("git_job_name"), &plan.workflows)
        .map(|name| name.candidates(plan));
    let mut fitting = by_artifact.to_vec();
    if let [only] = fitting[..] {
        return Ok(only);
    } else if fitting.is_empty() {
        fitting = (0..cells.len())
            .filter(|&i| {
                same(&cells[i].model, record.model()) && same(&cells[i].config, record.config())
            })
            .collect();
    }
    match job {
        Some(job) if fitting.is_empty() => fitting = job,
        Some(job) => fitting.retain(|index| job.contains(index)),
        None if fitting.is_empty() => return Err("No cell has this model and config".into()),
        None => return by_device(plan, record, &fitting),
    }
    match fitting[..] {
        // A name that was cut before the device fits any device, also one that the plan lacks.
        [only] if shows_device(plan, record) => Ok(only),
        _ => by_device(plan, record, &fitting).or_else(|why| match fitting[..] {
            [only] if record.is_failure() => Ok(only),
            _ => Err(why),
        }),
    }
}

fn shows_device(plan: &Plan, record: &Record) -> bool {
    let name = JobName::parse(record.info("git_job_name"), &plan.workflows);
    name.is_some_and(|name| {
        name.id.is_some()
            || name
                .shown(&plan.row_template)
                .device
                .is_some_and(|device| !device.ends_with('…'))
    })
}

fn by_device(plan: &Plan, record: &Record, fitting: &[usize]) -> Result<usize, String> {
    let (cells, name) = (&plan.cells, record.device());
    let one_device = cells
        .iter()
        .all(|cell| cell.device_label() == cells[0].device_label());
    let reports_so = |&&index: &&usize| {
        let names = cells[index].device_names();
        names.include(&name.into()) || (one_device && (name.is_empty() || !names.are_stated()))
    };
    match fitting.iter().filter(reports_so).collect::<Vec<_>>()[..] {
        [&only] => Ok(only),
        [] => Err(format!(
            "No cell of this model and config is on a device that reports as '{name}'"
        )),
        ref several => Err(format!(
            "It fits several cells: on {}",
            text::some_of(several.iter().map(|&&i| cells[i].device_label()), 5)
        )),
    }
}
