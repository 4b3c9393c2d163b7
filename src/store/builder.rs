//! Gathers records into a dataset, at 40 bytes a record.

use std::hash::Hash;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use xxhash_rust::xxh64::xxh64;

use super::dataset::Dataset;
use super::failed_run::FailedRun;
use super::memo::Memo;
use super::reading::{Reading, Subject, points};
use super::run::{AbTurn, RunInfo};
use super::series::{Detail, Series};
use crate::record::{Record, SeriesKey};
use crate::text::{count, first_few};

/// Sums and squares of larger values could overflow, and no benchmark measures one.
pub const LARGEST: f64 = 1e150;

/// Each series key, run and detail is kept once, and readings refer to it by its index.
#[derive(Clone, Default)]
pub struct DatasetBuilder {
    keys: IndexSet<SeriesKey>,
    details: IndexSet<Detail>,
    /// Each run's [`RunInfo::identity`], with the earliest time of its records.
    runs: IndexMap<RunInfo, Option<i64>>,
    readings: Vec<Reading>,
    pub(super) failures: Vec<FailedRun>,
    /// How many records had no finite value.
    valueless: usize,
    /// What there is to say of the files that were read.
    notes: Vec<String>,
    pub(super) memo: Memo,
}

/// How far a builder had got, so that a broken file can be taken back.
pub struct Checkpoint {
    readings: usize,
    failures: usize,
    valueless: usize,
}

impl DatasetBuilder {
    pub fn is_empty(&self) -> bool {
        self.readings.is_empty() && self.failures.is_empty()
    }

    /// Gives the dataset a note on one of its files.
    pub fn note(&mut self, note: String) {
        self.notes.push(note);
    }

    /// Adds a record of this file. Gives its subject, unless it reports a failure.
    pub(super) fn add(&mut self, record: &Record, file: &str) -> Option<Subject> {
        let run = self.run(&RunInfo::new(&record.stamp, AbTurn::of(record), file));
        if record.is_failure() {
            self.failures.push(FailedRun::of(record, run as usize));
            return None;
        }

        let subject = self.subject(SeriesKey::of(record), Detail::of(record));
        self.add_values(subject, run, record.job_id, &record.values());
        Some(subject)
    }

    pub(super) fn subject(&mut self, key: SeriesKey, detail: Detail) -> Subject {
        Subject {
            series: index_in(&mut self.keys, key),
            detail: index_in(&mut self.details, detail),
        }
    }

    /// The run's index.
    pub(super) fn run(&mut self, run: &RunInfo) -> u32 {
        let entry = self.runs.entry(run.identity());
        let index = entry.index();

        let earliest = entry.or_default();
        *earliest = earliest.iter().chain(&run.time).min().copied();
        index as u32
    }

    pub(super) fn add_values(
        &mut self,
        subject: Subject,
        run: u32,
        job: Option<u64>,
        values: &[f64],
    ) {
        if values.is_empty() || !values.iter().all(|value| value.abs() < LARGEST) {
            self.valueless += 1;
            return;
        }

        // Two phones of a pool can give the same values, and are still two results.
        let machine = &self.details[subject.detail as usize].instance;
        let mut fingerprint = xxh64(machine.as_bytes(), 0);
        for value in values {
            fingerprint = xxh64(&value.to_le_bytes(), fingerprint);
        }

        self.readings.push(Reading {
            subject,
            run,
            job: job.unwrap_or(0),
            samples: values.len() as u32,
            mean: values.iter().sum::<f64>() / values.len() as f64,
            fingerprint,
        });
    }

    pub(super) fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            readings: self.readings.len(),
            failures: self.failures.len(),
            valueless: self.valueless,
        }
    }

    pub(super) fn roll_back(&mut self, checkpoint: Checkpoint) {
        self.readings.truncate(checkpoint.readings);
        self.failures.truncate(checkpoint.failures);
        self.valueless = checkpoint.valueless;
    }

    /// Adds all that another builder has gathered, as on another thread.
    pub fn append(&mut self, other: Self) {
        if self.is_empty() && self.valueless == 0 && self.notes.is_empty() {
            *self = other;
            return;
        }

        let keys = indexes_in(&mut self.keys, other.keys);
        let details = indexes_in(&mut self.details, other.details);
        let runs: Vec<u32> = timed_runs(other.runs).map(|run| self.run(&run)).collect();

        self.readings
            .extend(other.readings.into_iter().map(|reading| Reading {
                subject: Subject {
                    series: keys[reading.subject.series as usize],
                    detail: details[reading.subject.detail as usize],
                },
                run: runs[reading.run as usize],
                ..reading
            }));
        self.failures
            .extend(other.failures.into_iter().map(|failure| FailedRun {
                run: runs[failure.run] as usize,
                ..failure
            }));
        self.valueless += other.valueless;
        self.notes.extend(other.notes);
    }

    pub fn finish(mut self) -> Dataset {
        let runs = self.sort_runs();
        self.failures.sort();
        self.failures.dedup();

        // A record that was read twice counts once.
        let identity = |r: &Reading| (r.subject.series, r.run, r.job, r.fingerprint);
        self.readings.sort_unstable_by_key(identity);
        self.readings.dedup_by_key(|reading| identity(reading));

        let details: Vec<_> = self.details.into_iter().map(Arc::new).collect();
        let series = self
            .readings
            .chunk_by(|a, b| a.subject.series == b.subject.series)
            .map(|readings| Series {
                key: self.keys[readings[0].subject.series as usize].clone(),
                points: points(readings, &details),
            });

        let mut notes = first_few(self.notes.into_iter().unique().collect(), "note");
        if self.valueless > 0 {
            let records = count(self.valueless, "record");
            notes.push(format!("Left out for want of a finite value: {records}"));
        }
        Dataset {
            runs,
            series: series.sorted_by(|a, b| a.key.cmp(&b.key)).collect(),
            failures: self.failures,
            notes,
        }
    }

    /// The runs that have results, oldest first. Readings and failures then refer to this list.
    fn sort_runs(&mut self) -> Vec<RunInfo> {
        let mut is_used = vec![false; self.runs.len()];
        for reading in &self.readings {
            is_used[reading.run as usize] = true;
        }
        for failure in &self.failures {
            is_used[failure.run] = true;
        }

        let all = timed_runs(std::mem::take(&mut self.runs)).zip(0..);
        let sorted = all.filter(|(_, index)| is_used[*index]).sorted();
        let mut runs = Vec::new();
        let mut new_indexes = vec![0; is_used.len()];
        for (run, index) in sorted {
            new_indexes[index] = runs.len();
            runs.push(run);
        }

        for reading in &mut self.readings {
            reading.run = new_indexes[reading.run as usize] as u32;
        }
        for failure in &mut self.failures {
            failure.run = new_indexes[failure.run];
        }
        runs
    }
}

fn index_in<T: Hash + Eq>(set: &mut IndexSet<T>, item: T) -> u32 {
    let (index, _is_new) = set.insert_full(item);
    index as u32
}

fn indexes_in<T: Hash + Eq>(set: &mut IndexSet<T>, items: IndexSet<T>) -> Vec<u32> {
    items.into_iter().map(|item| index_in(set, item)).collect()
}

fn timed_runs(runs: IndexMap<RunInfo, Option<i64>>) -> impl Iterator<Item = RunInfo> {
    runs.into_iter().map(|(run, time)| RunInfo { time, ..run })
}
