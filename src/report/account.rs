//! Accounts for every planned cell, and for every record.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use itertools::Itertools;
use serde::Serialize;

use super::attribution::{cell_of, cells_named_by_path};
use super::outcome::{Evidence, Outcome, current, outcome};
use crate::plan::{Cell, Plan};
use crate::record::Record;

/// The version of the JSON form of a report.
const VERSION: u32 = 1;

pub struct FileRecords {
    pub path: String,
    pub records: Vec<Record>,
}

#[derive(Debug, Serialize)]
pub struct Report {
    pub version: u32,
    pub counts: BTreeMap<Outcome, usize>,
    /// Worst first.
    pub cells: Vec<CellReport>,
    pub unplaced: Vec<Unplaced>,
    /// Files that could not be read, and the like.
    pub notes: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct CellReport {
    pub id: String,
    pub model: String,
    pub config: String,
    pub device: String,
    pub outcome: Outcome,
    pub detail: String,
    /// How many of its records hold a measurement.
    pub records: usize,
    /// To its job's log.
    pub link: Option<String>,
}

/// Records that fit no cell, or several.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
pub struct Unplaced {
    pub file: String,
    pub model: String,
    pub config: String,
    pub device: String,
    pub reason: String,
    pub records: usize,
}

impl Report {
    /// `evidence` is empty, or has one entry for each of the plan's cells.
    pub fn new(
        plan: &Plan,
        files: &[FileRecords],
        evidence: &[Evidence],
        notes: Vec<String>,
    ) -> Self {
        let mut by_cell = vec![Vec::new(); plan.cells.len()];
        let mut unplaced: IndexMap<Unplaced, usize> = IndexMap::new();
        for FileRecords { path, records } in files {
            let named = cells_named_by_path(plan, path);
            for record in records {
                match cell_of(plan, record, &named) {
                    Ok(index) => by_cell[index].push(record),
                    Err(why) => {
                        *unplaced
                            .entry(Unplaced::new(path, record, why))
                            .or_default() += 1
                    }
                }
            }
        }

        let mut cells = Vec::new();
        for (index, (cell, records)) in plan.cells.iter().zip(by_cell).enumerate() {
            cells.push(CellReport::new(plan, cell, records, evidence.get(index)));
        }
        cells.sort_by_key(|cell| cell.outcome);

        let counts = cells.iter().map(|cell| cell.outcome).counts();
        let with_count = |(alike, records)| Unplaced { records, ..alike };
        Self {
            version: VERSION,
            counts: counts.into_iter().collect(),
            cells,
            unplaced: unplaced.into_iter().map(with_count).collect(),
            notes,
        }
    }
}

impl CellReport {
    fn new(plan: &Plan, cell: &Cell, records: Vec<&Record>, evidence: Option<&Evidence>) -> Self {
        let schedule = plan.schedule(cell);
        let records = current(records, schedule);
        let (outcome, detail) = outcome(&records, schedule, evidence);

        Self {
            id: cell.id.as_str().into(),
            model: cell.model.clone(),
            config: cell.config.clone(),
            device: cell.device_label(),
            outcome,
            detail,
            records: records.iter().filter(|record| record.has_values()).count(),
            link: evidence.and_then(|evidence| evidence.link.clone()),
        }
    }
}

impl Unplaced {
    fn new(file: &str, record: &Record, reason: String) -> Self {
        Self {
            file: file.into(),
            model: record.model.name.clone(),
            config: record.model.config.clone(),
            device: record.device().into(),
            reason,
            records: 1,
        }
    }
}
