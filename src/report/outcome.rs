//! What became of each planned cell: exactly one outcome apiece.

use std::collections::{BTreeMap, HashMap};

use indexmap::IndexMap;
use serde::Serialize;

use super::place::{by_artifact, place};
use crate::order::{Order, unique};
use crate::plan::{Cell, Plan};
use crate::record::{FailureKind, Record, number};
use crate::text::{self, count};

/// The records of one file.
pub struct Source {
    pub path: String,
    pub records: Vec<Record>,
}

/// Worst first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    ExportFailed,
    DeviceFailed,
    Missing,
    Cancelled,
    PartlyMeasured,
    Measured,
}

/// What a cell's jobs say.
#[derive(Debug, Clone, PartialEq)]
pub struct Evidence {
    /// The outcome if there are no results.
    pub outcome: Outcome,
    pub job: String,
    pub link: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct Report {
    pub version: u32,
    pub counts: BTreeMap<Outcome, usize>,
    /// Failures first.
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
    pub records: usize,
    pub link: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct Unplaced {
    pub file: String,
    pub model: String,
    pub config: String,
    pub device: String,
    pub reason: String,
    pub records: usize,
}

impl Outcome {
    pub fn label(self) -> &'static str {
        match self {
            Self::ExportFailed => "export failed",
            Self::DeviceFailed => "device failed",
            Self::Missing => "missing",
            Self::Cancelled => "cancelled",
            Self::PartlyMeasured => "partly measured",
            Self::Measured => "measured",
        }
    }
}

impl Report {
    /// `evidence` is empty, or has one entry for each of the plan's cells.
    pub fn new(plan: &Plan, sources: &[Source], evidence: &[Evidence], notes: Vec<String>) -> Self {
        let mut own: Vec<Vec<&Record>> = vec![Vec::new(); plan.cells.len()];
        let mut unplaced: IndexMap<[String; 5], usize> = IndexMap::new();
        for Source { path, records } in sources {
            let named = by_artifact(plan, path);
            for record in records {
                match place(plan, record, &named) {
                    Ok(index) => own[index].push(record),
                    Err(why) => {
                        *unplaced
                            .entry(
                                [path, record.model(), record.config(), record.device(), &why]
                                    .map(Into::into),
                            )
                            .or_default() += 1
                    }
                }
            }
        }
        let report = |(index, (cell, records)): (usize, (&Cell, Vec<&Record>))| {
            let (evidence, records) = (evidence.get(index), latest(records));
            let (outcome, detail) = judge(&records, plan.turns().len(), evidence);
            CellReport {
                id: cell.id.as_str().into(),
                model: cell.model.clone(),
                config: cell.config.clone(),
                device: cell.device_label(),
                outcome,
                detail,
                records: records.iter().filter(|record| record.has_values()).count(),
                link: evidence.and_then(|evidence| evidence.link.clone()),
            }
        };
        let mut cells: Vec<_> = plan.cells.iter().zip(own).enumerate().map(report).collect();
        cells.order_by_key(|cell| cell.outcome);
        let mut counts = BTreeMap::new();
        cells
            .iter()
            .for_each(|cell| *counts.entry(cell.outcome).or_default() += 1);
        let unplaced = unplaced.into_iter().map(
            |([file, model, config, device, reason], records)| Unplaced {
                file,
                model,
                config,
                device,
                reason,
                records,
            },
        );
        Self {
            version: 1,
            counts,
            cells,
            unplaced: unplaced.collect(),
            notes,
        }
    }
}

fn turn(record: &Record) -> (&str, &str) {
    (record.info("side"), record.info("repeat"))
}

/// Each record once. A later attempt of a job replaces the earlier ones, and a result shows that its export worked.
fn latest(mut records: Vec<&Record>) -> Vec<&Record> {
    let attempt = |record: &Record| number(&record.0["run_attempt"]).unwrap_or(1.0) as u64;
    let mut last = HashMap::new();
    for record in &records {
        let known = last.entry(turn(record)).or_insert(0);
        *known = attempt(record).max(*known);
    }
    let measured = records.iter().any(|record| record.has_values());
    records.retain(|r| {
        attempt(r) == last[&turn(r)]
            && !(measured && r.info("failure_type") == FailureKind::Export.name())
    });
    let mut seen = std::collections::HashSet::new();
    records.retain(|record| seen.insert(&record.0));
    records
}

fn judge(records: &[&Record], turns: usize, evidence: Option<&Evidence>) -> (Outcome, String) {
    let (measured, failed): (Vec<&Record>, Vec<&Record>) =
        records.iter().partition(|record| record.has_values());
    let causes = text::some_of(unique(failed.iter().map(|record| cause(record))), 3);
    if !measured.is_empty() {
        let done = unique(measured.iter().map(|record| turn(record))).len();
        let metrics = count(
            unique(measured.iter().map(|record| record.metric())).len(),
            "metric",
        );
        return match () {
            () if !failed.is_empty() => (Outcome::PartlyMeasured, causes),
            () if done < turns => (
                Outcome::PartlyMeasured,
                format!("{done} of {turns} runs gave results"),
            ),
            () => (Outcome::Measured, metrics),
        };
    }
    let only = |kind: FailureKind| {
        failed
            .iter()
            .all(|record| record.info("failure_type") == kind.name())
    };
    match evidence {
        Some(Evidence { outcome, job, .. }) if failed.is_empty() => {
            (*outcome, format!("No results; {job}"))
        }
        None if failed.is_empty() => (Outcome::Missing, "No results".into()),
        // A benchmark job can start after its export failed, and then dies for want of a model.
        Some(Evidence {
            outcome: outcome @ Outcome::ExportFailed,
            job,
            ..
        }) => (*outcome, job.clone()),
        Some(Evidence {
            outcome: outcome @ Outcome::Cancelled,
            job,
            ..
        }) => (*outcome, job.clone()),
        _ if only(FailureKind::Export) => (Outcome::ExportFailed, causes),
        _ => (Outcome::DeviceFailed, causes),
    }
}

fn cause(record: &Record) -> String {
    let why = match record.info("cause") {
        _ if !record.is_failure() => format!("'{}' has no value", record.metric()),
        "" => format!(
            "{} {}",
            record.info("failure_type"),
            record.info("job_conclusion")
        )
        .trim()
        .into(),
        cause => cause.into(),
    };
    if record.info("failure_type") == FailureKind::Device.name() && !record.device().is_empty() {
        format!("{}: {why}", record.device())
    } else {
        why
    }
}
