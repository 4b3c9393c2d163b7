//! One cell's outcome, from its records and its jobs.

use itertools::Itertools;
use serde::Serialize;
use serde_json::json;

use crate::plan::{Schedule, Side};
use crate::record::{FailureKind, Info, Record};
use crate::text::{count, some_of};

/// How many causes a cell's detail gives.
const MOST_CAUSES: usize = 3;

/// Worst first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    ExportFailed,
    DeviceFailed,
    Missing,
    Cancelled,
    PartlyMeasured,
    Measured,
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

/// What a cell's jobs say.
#[derive(Debug, Clone, PartialEq)]
pub struct Evidence {
    /// The outcome if there are no results.
    pub outcome: Outcome,
    /// The job's state, in words.
    pub job: String,
    pub link: Option<String>,
}

/// A cell's records that still count, each once. A job's later attempt replaces its earlier ones,
/// and a result shows that the export has worked since it failed.
pub fn current<'a>(records: Vec<&'a Record>, schedule: Schedule) -> Vec<&'a Record> {
    // All rounds of a paired cell are one job's, and its next attempt may take fewer of them.
    let job = |record: &'a Record| {
        let is_of_round = schedule.is_paired() && !is_export_failure(record);
        (!is_of_round).then(|| turn(record))
    };
    let attempt = |record: &Record| record.stamp.attempt_number();
    let attempts = records.iter().map(|record| (job(record), attempt(record)));
    let last_attempts = attempts.into_grouping_map().max();
    let is_measured = records.iter().any(|record| record.has_values());

    records
        .into_iter()
        .filter(|record| attempt(record) == last_attempts[&job(record)])
        .filter(|record| !(is_measured && is_export_failure(record)))
        .unique_by(|record| json!(record))
        .collect()
}

/// The outcome and its detail.
pub fn outcome(
    records: &[&Record],
    schedule: Schedule,
    evidence: Option<&Evidence>,
) -> (Outcome, String) {
    let (measured, failed): (Vec<&Record>, Vec<&Record>) =
        records.iter().partition(|record| record.has_values());
    if measured.is_empty() {
        return without_results(&failed, evidence);
    }
    if !failed.is_empty() {
        return (Outcome::PartlyMeasured, causes(&failed));
    }

    let done = measured.iter().map(|record| turn(record)).unique().count();
    let runs = expected_runs(schedule, &measured);
    if done < runs {
        return (
            Outcome::PartlyMeasured,
            format!("{done} of {runs} runs gave results"),
        );
    }

    let metrics = measured.iter().map(|record| &record.metric.name).unique();
    let mut detail = count(metrics.count(), "metric");
    if schedule.is_paired() {
        detail += &format!(", {}", count(done / Side::BOTH.len(), "round"));
    }
    (Outcome::Measured, detail)
}

/// Where the job chose when to stop, they are both sides of each round up to its last.
fn expected_runs(schedule: Schedule, measured: &[&Record]) -> usize {
    let round = |record: &&Record| record.info(Info::Repeat).parse().ok();

    let rounds = match schedule {
        Schedule::Once => return 1,
        Schedule::Rounds(rounds) | Schedule::JobPerRun(rounds) => rounds,
        Schedule::UntilSure => measured.iter().filter_map(round).fold(1, usize::max),
    };
    rounds.saturating_mul(Side::BOTH.len())
}

fn without_results(failed: &[&Record], evidence: Option<&Evidence>) -> (Outcome, String) {
    if failed.is_empty() {
        return match evidence {
            Some(Evidence { outcome, job, .. }) => (*outcome, format!("No results; {job}")),
            None => (Outcome::Missing, "No results".into()),
        };
    }

    // A benchmark job can start though its export failed, and then dies for want of a model.
    if let Some(Evidence { outcome, job, .. }) = evidence
        && matches!(outcome, Outcome::ExportFailed | Outcome::Cancelled)
    {
        return (*outcome, job.clone());
    }

    if failed.iter().all(|record| is_export_failure(record)) {
        (Outcome::ExportFailed, causes(failed))
    } else {
        (Outcome::DeviceFailed, causes(failed))
    }
}

/// The side and the repeat, which are empty outside an A/B run.
fn turn(record: &Record) -> (&str, &str) {
    (record.info(Info::Side), record.info(Info::Repeat))
}

fn is_export_failure(record: &Record) -> bool {
    record.failure_kind() == Some(FailureKind::Export)
}

fn causes(failed: &[&Record]) -> String {
    some_of(
        failed.iter().map(|record| cause(record)).unique(),
        MOST_CAUSES,
    )
}

fn cause(record: &Record) -> String {
    let why = if record.is_failure() {
        record.failure_cause()
    } else {
        format!("'{}' has no value", record.metric.name)
    };

    // A pool has several phones, so the cause says which.
    if record.failure_kind() == Some(FailureKind::Device) && !record.device().is_empty() {
        return format!("{}: {why}", record.device());
    }
    why
}
