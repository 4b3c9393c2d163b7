//! The bundle: a whole store in one small file, for a static host. It keeps each run's mean, not its samples.
//!
//! It is a JSON array with an object a line: first the runs, details and failures, then each series in columns.

use std::io::BufRead;

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::dataset::{Dataset, Detail, FailedRun, RunInfo, SeriesKey};
use super::ingest::{DatasetBuilder, RunKey, Sample};
use crate::error::{Error, Result};
use crate::readers::Objects;

const MARK: &str = "benchmatrix_bundle";
const VERSION: u64 = 1;

#[derive(Deserialize)]
struct Head {
    runs: Vec<RunInfo>,
    details: Vec<Detail>,
    failures: Vec<FailedRun>,
}

#[derive(Serialize, Deserialize)]
struct Columns {
    key: SeriesKey,
    /// Each run's place among the runs, less that of the one before.
    steps: Vec<usize>,
    values: Vec<f64>,
    /// These two stop early where the rest would repeat their last entry.
    details: Vec<usize>,
    jobs: Vec<u64>,
}

pub fn fits(object: &Value) -> bool {
    object.get(MARK).is_some()
}

fn shortened<T: PartialEq>(mut column: Vec<T>) -> Vec<T> {
    while matches!(column.as_slice(), [.., a, b] if a == b) {
        column.pop();
    }
    column
}

impl Dataset {
    pub fn bundle(&self) -> String {
        let mut details: IndexSet<&Detail> = IndexSet::new();
        let mut lines = vec![String::new()];
        for series in &self.series {
            let runs = || series.points.iter().map(|point| point.run);
            let columns = Columns {
                key: series.key.clone(),
                steps: runs()
                    .zip(std::iter::once(0).chain(runs()))
                    .map(|(run, before)| run - before)
                    .collect(),
                values: series.values(),
                details: shortened(
                    series
                        .points
                        .iter()
                        .map(|point| details.insert_full(&point.detail).0)
                        .collect(),
                ),
                jobs: shortened(series.points.iter().map(|point| point.job).collect()),
            };
            lines.push(json!(columns).to_string());
        }
        lines[0] =
            json!({ MARK: VERSION, "runs": self.runs, "details": details, "failures": self.failures }).to_string();
        format!("[{}]\n", lines.join(",\n"))
    }
}

pub fn read(
    reader: &mut DatasetBuilder,
    first: &Value,
    mut objects: Objects<impl BufRead>,
) -> Result<()> {
    if first[MARK]
        .as_u64()
        .is_some_and(|version| version > VERSION)
    {
        return Err(Error::new(
            format!("the bundle has format version {}", first[MARK]),
            "Upgrade benchmatrix.",
        ));
    }
    let damaged = || {
        Error::new(
            "the bundle is damaged",
            "Make it again with `benchmatrix pack`.",
        )
    };
    let head: Head = serde_json::from_str(objects.text()).map_err(|_| damaged())?;
    let run = |run: &RunInfo| {
        let texts = [&run.commit, &run.branch, &run.repo, &run.file].map(String::as_str);
        reader.run(&RunKey {
            time: run.time,
            id: run.id,
            attempt: run.attempt,
            repeat: run.repeat,
            side: run.side,
            texts,
        })
    };
    let runs: Vec<u32> = head.runs.iter().map(run).collect();
    let detail = |detail: Detail| {
        reader
            .details
            .place(&[&json!(detail).to_string()], &[], || detail)
    };
    let details: Vec<u32> = head.details.into_iter().map(detail).collect();
    for failure in head.failures {
        reader.failures.push(FailedRun {
            run: *runs.get(failure.run).ok_or_else(damaged)? as usize,
            ..failure
        });
    }
    while objects.advance()? {
        let columns: Columns =
            serde_json::from_str(objects.text()).map_err(|_| objects.locate(damaged()))?;
        let SeriesKey {
            model,
            config,
            device,
            os,
            metric,
        } = &columns.key;
        let series = reader.keys.place(
            &[model, config, &device.to_string(), os, metric].map(String::as_str),
            &[],
            || columns.key.clone(),
        );
        if columns.steps.len() != columns.values.len()
            || columns
                .values
                .iter()
                .any(|value| value.abs() >= super::ingest::LARGEST)
        {
            return Err(objects.locate(damaged()));
        }
        let mut run = 0usize;
        for (index, (step, &mean)) in columns.steps.iter().zip(&columns.values).enumerate() {
            run = run.saturating_add(*step);
            let detail = columns
                .details
                .get(index)
                .or(columns.details.last())
                .and_then(|&place| details.get(place));
            let (&run, &detail) = runs
                .get(run)
                .zip(detail)
                .ok_or_else(|| objects.locate(damaged()))?;
            let job = columns
                .jobs
                .get(index)
                .or(columns.jobs.last())
                .copied()
                .unwrap_or(0);
            reader.samples.push(Sample {
                series,
                run,
                detail,
                count: 1,
                job,
                print: mean.to_bits(),
                mean,
            });
        }
    }
    Ok(())
}
