//! The bundle: a whole store in one small file, for a static host.
//!
//! It is a JSON array with an object a line: first the [`BundleHead`], then the [`Columns`] of each
//! series. It keeps each run's mean, not its samples.

use std::io::BufRead;

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::builder::{DatasetBuilder, LARGEST};
use super::dataset::Dataset;
use super::failed_run::FailedRun;
use super::run::RunInfo;
use super::series::{Detail, Series};
use crate::error::{Error, Result};
use crate::readers::{BUNDLE_MARK, Objects};
use crate::record::{Bisection, SeriesKey};

/// The version of the format, which [`BUNDLE_MARK`] holds.
const VERSION: u64 = 1;

/// What the series refer to by index.
#[derive(Deserialize)]
struct BundleHead {
    runs: Vec<RunInfo>,
    details: Vec<Detail>,
    failures: Vec<FailedRun>,
    /// These are here and not among the series, so that a reader that knows of none passes them by.
    #[serde(default)]
    timings: Vec<Columns>,
    #[serde(default)]
    bisections: Vec<Bisection>,
}

/// One series, with an entry for each point in each column.
#[derive(Serialize, Deserialize)]
struct Columns {
    key: SeriesKey,
    /// The index of the point's run, less that of the point before.
    steps: Vec<usize>,
    values: Vec<f64>,
    /// These two stop early where the rest would repeat their last entry.
    details: Vec<usize>,
    jobs: Vec<u64>,
}

impl Dataset {
    pub fn bundle(&self) -> String {
        let mut details = IndexSet::new();
        let mut lines = String::new();
        for series in &self.series {
            lines += &format!(",\n{}", json!(Columns::of(series, &mut details)));
        }

        let timings = self.timings.iter();
        let timings: Vec<_> = timings.map(|it| Columns::of(it, &mut details)).collect();

        let mut head = json!({
            BUNDLE_MARK: VERSION,
            "runs": self.runs,
            "details": details,
            "failures": self.failures,
        });
        if !timings.is_empty() {
            head["timings"] = json!(timings);
        }
        if !self.bisections.is_empty() {
            head["bisections"] = json!(self.bisections);
        }
        format!("[{head}{lines}]\n")
    }
}

/// `objects` stands at the bundle's first object.
pub fn read(builder: &mut DatasetBuilder, objects: &mut Objects<impl BufRead>) -> Result<()> {
    let head = BundleHead::parse(objects.text())?;
    let runs: Vec<u32> = head.runs.iter().map(|run| builder.run(run)).collect();
    for mut failure in head.failures {
        failure.run = *runs.get(failure.run).ok_or_else(damaged)? as usize;
        builder.failures.push(failure);
    }

    builder.bisections.extend(head.bisections);

    for columns in &head.timings {
        columns
            .add_to(builder, &runs, &head.details)
            .ok_or_else(damaged)?;
    }

    while objects.advance()? {
        serde_json::from_str::<Columns>(objects.text())
            .ok()
            .and_then(|columns| columns.add_to(builder, &runs, &head.details))
            .ok_or_else(|| objects.locate(damaged()))?;
    }
    Ok(())
}

impl BundleHead {
    /// It can be hundreds of MiB, so it never becomes a `Value`.
    fn parse(json: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Version {
            benchmatrix_bundle: Value,
        }

        let version: Version = serde_json::from_str(json).map_err(|_| damaged())?;
        if let Some(newer) = version
            .benchmatrix_bundle
            .as_u64()
            .filter(|&it| it > VERSION)
        {
            let cause = format!("the bundle has format version {newer}");
            return Err(Error::new(cause, "Upgrade benchmatrix."));
        }
        serde_json::from_str(json).map_err(|_| damaged())
    }
}

impl Columns {
    fn of<'a>(series: &'a Series, details: &mut IndexSet<&'a Detail>) -> Self {
        let mut columns = Self {
            key: series.key.clone(),
            steps: Vec::new(),
            values: series.values(),
            details: Vec::new(),
            jobs: Vec::new(),
        };

        let mut previous_run = 0;
        for point in &series.points {
            let (detail, _is_new) = details.insert_full(&point.detail);
            columns.steps.push(point.run - previous_run);
            columns.details.push(detail);
            columns.jobs.push(point.job);
            previous_run = point.run;
        }

        shorten(&mut columns.details);
        shorten(&mut columns.jobs);
        columns
    }

    /// `runs` are the builder's indexes of the bundle's runs. None where the columns are damaged.
    fn add_to(&self, builder: &mut DatasetBuilder, runs: &[u32], details: &[Detail]) -> Option<()> {
        let are_usable = self.values.iter().all(|value| value.abs() < LARGEST);
        if self.steps.len() != self.values.len() || !are_usable {
            return None;
        }

        let subject = |&index: &usize| {
            let detail = details.get(index)?.clone();
            Some(builder.subject(self.key.clone(), detail))
        };
        let subjects: Vec<_> = self.details.iter().map(subject).collect::<Option<_>>()?;

        let mut run = 0usize;
        for (index, (&step, &value)) in self.steps.iter().zip(&self.values).enumerate() {
            run = run.saturating_add(step);
            let job = entry(&self.jobs, index);
            builder.add_values(entry(&subjects, index)?, *runs.get(run)?, job, &[value]);
        }
        Some(())
    }
}

/// Drops the entries at a column's end that repeat the one before.
fn shorten<T: PartialEq>(column: &mut Vec<T>) {
    while matches!(column.as_slice(), [.., a, b] if a == b) {
        column.pop();
    }
}

/// An entry of a column that may have been shortened.
fn entry<T: Copy>(column: &[T], index: usize) -> Option<T> {
    column.get(index).or(column.last()).copied()
}

fn damaged() -> Error {
    Error::new(
        "the bundle is damaged",
        "Make it again with `benchmatrix pack`.",
    )
}
