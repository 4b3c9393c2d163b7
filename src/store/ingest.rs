//! Result files → a dataset.

use std::io::BufRead;
use std::sync::Arc;

use xxhash_rust::xxh64::xxh64;

use super::dataset::{Dataset, Detail, FailedRun, Point, RunInfo, Series, SeriesKey};
use super::lean::{Lean, usual_types};
use super::{bundle, stream};
use crate::catalog::{Better, Catalog};
use crate::error::{Error, Result};
use crate::order::Order;
use crate::plan::{CellRef, Side};
use crate::readers::{Content, Unread};
use crate::record::Stamp;
use crate::record::{FAILURE_METRIC, FailureKind, Record};
use crate::text::count;

/// Sums and squares of larger values could overflow, and no benchmark measures one.
pub(super) const LARGEST: f64 = 1e150;

/// What is known of a file besides its content.
#[derive(Default)]
pub struct Provenance {
    pub name: String,
    pub cell: Option<CellRef>,
    pub stamp: Option<Stamp>,
}

impl Provenance {
    /// A file whose folders may be named after the artifact that it came from.
    pub fn of_path(catalog: &Catalog, path: &str) -> Self {
        Self {
            name: path.into(),
            cell: CellRef::from_path(catalog, path),
            stamp: None,
        }
    }
}

/// One record's samples, by the places of its series, run and detail.
#[derive(Clone)]
pub(super) struct Sample {
    pub series: u32,
    pub run: u32,
    pub detail: u32,
    pub count: u32,
    pub job: u64,
    /// Equal for two copies of one record.
    pub print: u64,
    pub mean: f64,
}

/// Things by a text that identifies them, each stored once.
#[derive(Clone)]
pub(super) struct Table<T> {
    places: foldhash::HashMap<Vec<u8>, u32>,
    pub items: Vec<T>,
    text: Vec<u8>,
    /// The text and place that were last asked for: neighbouring records share most things.
    last: (Vec<u8>, u32),
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self {
            places: Default::default(),
            items: Vec::new(),
            text: Vec::new(),
            last: Default::default(),
        }
    }
}

impl<T> Table<T> {
    pub fn place(&mut self, parts: &[&str], numbers: &[u64], make: impl FnOnce() -> T) -> u32 {
        self.text.clear();
        for part in parts {
            self.text.extend_from_slice(part.as_bytes());
            // No text holds this byte.
            self.text.push(0xFF);
        }
        numbers
            .iter()
            .for_each(|number| self.text.extend_from_slice(&number.to_le_bytes()));
        if self.text != self.last.0 {
            self.last.1 = self.places.get(&self.text).copied().unwrap_or_else(|| {
                self.places
                    .insert(self.text.clone(), self.items.len() as u32);
                self.items.push(make());
                self.items.len() as u32 - 1
            });
            std::mem::swap(&mut self.text, &mut self.last.0);
        }
        self.last.1
    }
}

/// Gathers files. One that turns out broken leaves nothing behind.
#[derive(Clone, Default)]
pub struct DatasetBuilder {
    pub(super) keys: Table<SeriesKey>,
    pub(super) runs: Table<RunInfo>,
    pub(super) details: Table<Detail>,
    pub(super) samples: Vec<Sample>,
    pub(super) failures: Vec<FailedRun>,
    valueless: usize,
}

impl DatasetBuilder {
    #[allow(dead_code, reason = "only the page uses it")]
    pub fn is_empty(&self) -> bool {
        self.samples.is_empty() && self.failures.is_empty()
    }

    pub fn read(&mut self, source: impl BufRead, origin: &Provenance) -> Result<(), Unread> {
        let before = (self.samples.len(), self.failures.len());
        let outcome = self.read_whole(source, origin);
        if outcome.is_err() {
            self.samples.truncate(before.0);
            self.failures.truncate(before.1);
        }
        outcome
    }

    fn read_whole(&mut self, source: impl BufRead, origin: &Provenance) -> Result<(), Unread> {
        let content = match Content::open(source)? {
            Content::Json(objects) => match objects.value()? {
                first if bundle::fits(&first) => return Ok(bundle::read(self, &first, objects)?),
                first
                    if first["metric"].is_object()
                        && origin.cell.is_none()
                        && origin.stamp.is_none() =>
                {
                    return Ok(stream::read(self, objects, origin)?);
                }
                _ => Content::Json(objects),
            },
            log => log,
        };
        Ok(content
            .records()?
            .into_iter()
            .try_for_each(|record| self.add_record(record, origin))?)
    }

    pub fn add_record(&mut self, mut record: Record, origin: &Provenance) -> Result<()> {
        if let Some(cell) = &origin.cell {
            record = record.of_cell(cell);
        }
        if let Some(stamp) = &origin.stamp {
            stamp.apply(&mut record);
        }
        let usual = usual_types(record.0)?.to_string();
        let mut lean = Lean::default();
        lean.fill(&usual).map_err(|error| {
            Error::new(
                format!("the v3 record is malformed ({error})"),
                "See docs/results.md.",
            )
        })?;
        self.add(&lean, &origin.name);
        Ok(())
    }

    pub(super) fn add(&mut self, record: &Lean, file: &str) {
        let names = [
            &record.model,
            &record.config,
            &record.device,
            &record.os,
            &record.metric,
        ]
        .map(|name| &**name);
        let key = || {
            let [model, config, device, os, metric] = names.map(String::from);
            SeriesKey {
                model,
                config,
                device: device.into(),
                os,
                metric,
            }
        };
        let time = record
            .timestamp
            .and_then(crate::time::from_epoch)
            .filter(|&time| time > 0);
        let id = record.workflow_id.filter(|&id| id > 0);
        let run = self.run(&RunKey {
            time,
            id,
            attempt: record.run_attempt.unwrap_or(1),
            repeat: record.repeat.parse().unwrap_or(0),
            side: Side::parse(&record.side),
            texts: [
                &record.commit,
                record
                    .branch
                    .strip_prefix("refs/heads/")
                    .unwrap_or(&record.branch),
                &record.repo,
                if id.or(time.map(|_| 0)).is_none() {
                    file
                } else {
                    ""
                },
            ],
        });
        if record.metric == FAILURE_METRIC {
            let cause = if record.cause.is_empty() {
                format!("{} {}", record.failure_type, record.job_conclusion)
                    .trim()
                    .into()
            } else {
                record.cause.to_string()
            };
            let whole_job = [FailureKind::Job, FailureKind::Export]
                .iter()
                .any(|kind| kind.name() == record.failure_type);
            return self.failures.push(FailedRun {
                run: run as usize,
                key: key(),
                cell: record.cell_id.to_string(),
                whole_job,
                cause,
            });
        }
        let values = &record.values;
        if values.is_empty() || !values.iter().all(|value| value.abs() < LARGEST) {
            self.valueless += 1;
            return;
        }
        let instance: &str = if record.instance_arn.is_empty() {
            &record.instance
        } else {
            &record.instance_arn
        };
        let detail = self.details.place(
            &[
                &record.unit,
                &record.better,
                &record.config_args,
                instance,
                &record.cell_id,
            ],
            &[],
            || Detail {
                unit: record.unit.to_string(),
                better: Better::parse(&record.better),
                args: record.config_args.to_string(),
                instance: instance.into(),
                cell: record.cell_id.to_string(),
            },
        );
        let print = values
            .iter()
            .fold(xxh64(instance.as_bytes(), 0), |print, value| {
                xxh64(&value.to_le_bytes(), print)
            });
        self.samples.push(Sample {
            series: self.keys.place(&names, &[], key),
            run,
            detail,
            count: values.len() as u32,
            job: record.job_id.unwrap_or(0),
            print,
            mean: values.iter().sum::<f64>() / values.len() as f64,
        });
    }

    /// The records of one run can differ in time, and the earliest is the run's.
    pub(super) fn run(&mut self, key: &RunKey) -> u32 {
        let &RunKey {
            time,
            id,
            attempt,
            repeat,
            side,
            texts,
        } = key;
        let which = id.map_or([0, time.unwrap_or(0) as u64], |id| [1, id]);
        let place = self.runs.place(
            &texts,
            &[
                which[0],
                which[1],
                attempt,
                repeat,
                side.map_or(0, |side| side as u64 + 1),
            ],
            || {
                let [commit, branch, repo, file] = texts.map(String::from);
                RunInfo {
                    time,
                    id,
                    attempt,
                    repeat,
                    side,
                    commit,
                    branch,
                    repo,
                    file,
                }
            },
        );
        let known = &mut self.runs.items[place as usize].time;
        *known = known.iter().copied().chain(time).min();
        place
    }

    pub fn finish(self) -> Dataset {
        let Self {
            keys,
            runs,
            details,
            mut samples,
            mut failures,
            valueless,
        } = self;
        let mut is_used = vec![false; runs.items.len()];
        samples
            .iter()
            .map(|s| s.run as usize)
            .chain(failures.iter().map(|f| f.run))
            .for_each(|run| is_used[run] = true);
        let mut order: Vec<(RunInfo, usize)> = runs
            .items
            .into_iter()
            .zip(0..)
            .filter(|run| is_used[run.1])
            .collect();
        order.order_by(Ord::cmp);
        let mut rank = vec![0; is_used.len()];
        order
            .iter()
            .enumerate()
            .for_each(|(place, run)| rank[run.1] = place);
        samples
            .iter_mut()
            .for_each(|sample| sample.run = rank[sample.run as usize] as u32);
        failures
            .iter_mut()
            .for_each(|failure| failure.run = rank[failure.run]);
        failures.order_by(Ord::cmp);
        failures.dedup();

        let identity = |sample: &Sample| (sample.series, sample.run, sample.job, sample.print);
        // A bundle is in order already, which the wasm module's compact sort would not notice.
        if !samples.is_sorted_by_key(identity) {
            samples.sort_unstable_by_key(identity);
        }
        samples.dedup_by_key(|sample| identity(sample));
        let details: Vec<_> = details.items.into_iter().map(Arc::new).collect();
        let series = |own: &[Sample]| Series {
            key: keys.items[own[0].series as usize].clone(),
            points: points(own, &details),
        };
        let mut series: Vec<_> = samples
            .chunk_by(|a, b| a.series == b.series)
            .map(series)
            .collect();
        series.order_by(|a, b| a.key.cmp(&b.key));
        let note = (valueless > 0).then(|| {
            format!(
                "Left out for want of a finite value: {}",
                count(valueless, "record")
            )
        });
        Dataset {
            runs: order.into_iter().map(|run| run.0).collect(),
            series,
            failures,
            notes: note.into_iter().collect(),
        }
    }
}

pub(super) struct RunKey<'a> {
    pub time: Option<i64>,
    pub id: Option<u64>,
    pub attempt: u64,
    pub repeat: u64,
    pub side: Option<Side>,
    /// Commit, branch, repository and file.
    pub texts: [&'a str; 4],
}

/// One point for each run and job. Times that a tool gave in several units are put in the latest one.
fn points(samples: &[Sample], details: &[Arc<Detail>]) -> Vec<Point> {
    let nanoseconds = |sample: &Sample| {
        let unit = &details[sample.detail as usize].unit;
        [("ns", 1.0), ("us", 1e3), ("ms", 1e6), ("s", 1e9)]
            .iter()
            .find(|known| known.0 == unit)
            .map(|known| known.1)
    };
    let latest = samples.iter().rev().find_map(nanoseconds);
    let value = |sample: &Sample| {
        sample.mean
            * nanoseconds(sample)
                .zip(latest)
                .map_or(1.0, |(own, latest)| own / latest)
    };
    let point = |own: &[Sample]| {
        let total: f64 = own.iter().map(|sample| f64::from(sample.count)).sum();
        Point {
            run: own[0].run as usize,
            job: own[0].job,
            value: own
                .iter()
                .map(|sample| value(sample) * (f64::from(sample.count) / total))
                .sum(),
            detail: details[own[0].detail as usize].clone(),
        }
    };
    samples
        .chunk_by(|a, b| (a.run, a.job) == (b.run, b.job))
        .map(point)
        .collect()
}
