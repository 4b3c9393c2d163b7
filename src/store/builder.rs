//! Gathers records into a dataset, at 48 bytes a record.

use std::hash::Hash;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use xxhash_rust::xxh64::xxh64;

use super::dataset::Dataset;
use super::failed_run::FailedRun;
use super::memo::Memo;
use super::reading::{Reading, Subject, points};
use super::run::RunInfo;
use super::series::{Detail, Series};
use super::timeline::Timeline;
use crate::record::{Id, Info, Record, SeriesKey};
use crate::text::{count, first_few};

/// Sums and squares of larger values could overflow, and no benchmark measures one.
pub const LARGEST: f64 = 1e150;

/// Each series key, run and detail is kept once, and readings refer to it by its index.
#[derive(Clone, Default)]
pub struct DatasetBuilder {
    keys: IndexSet<SeriesKey>,
    details: IndexSet<Detail>,
    /// Each run by its [`RunInfo::identity`].
    runs: IndexMap<RunInfo, RunInfo>,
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

    /// Adds a record of this file. Gives its subject, if another record with the same subject can
    /// be added by its stamp and values alone.
    pub(super) fn add(&mut self, record: &Record, file: &str) -> Option<Subject> {
        let run = self.run(&RunInfo::of_record(record, file));
        if record.is_failure() {
            self.failures.push(FailedRun::of(record, run as usize));
            return None;
        }

        let hashes = record.bookkeeping().map(|value| xxh64(value.as_bytes(), 0));
        let subject = Subject {
            sample: hashes.fold(0, u64::wrapping_add) as u32,
            ..self.subject(SeriesKey::of(record), Detail::of(record))
        };
        let job = record.job_id.as_ref().map(Id::key);
        self.add_values(subject, run, job, &record.values());

        let tells_its_run =
            [Info::Date, Info::BuildCommit].map(|info| record.info(info)) != [""; 2];
        (!tells_its_run).then_some(subject)
    }

    pub(super) fn subject(&mut self, key: SeriesKey, detail: Detail) -> Subject {
        Subject {
            series: index_in(&mut self.keys, key),
            detail: index_in(&mut self.details, detail),
            sample: 0,
        }
    }

    /// The run's index. Its time is the earliest of its records'.
    pub(super) fn run(&mut self, run: &RunInfo) -> u32 {
        let position = self.position_of_new(run);
        let entry = self.runs.entry(run.identity());
        let index = entry.index();

        let known = entry.or_insert_with(|| RunInfo {
            position,
            ..run.clone()
        });
        known.time = known.time.iter().chain(&run.time).min().copied();
        index as u32
    }

    /// A file is read in one go, so its runs are added one after another.
    fn position_of_new(&self, run: &RunInfo) -> usize {
        let is_dated = |run: &RunInfo| run.time.is_some() || run.id.is_some();

        match self.runs.last() {
            Some((_, last)) if last.file == run.file && !is_dated(last) && !is_dated(run) => {
                run.position.max(last.position + 1)
            }
            _ => run.position,
        }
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

        let mut fingerprint = u64::from(subject.sample);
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
        let runs: Vec<u32> = other.runs.values().map(|run| self.run(run)).collect();

        self.readings
            .extend(other.readings.into_iter().map(|reading| Reading {
                subject: Subject {
                    series: keys[reading.subject.series as usize],
                    detail: details[reading.subject.detail as usize],
                    ..reading.subject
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
        let details = self.sort_details();
        self.failures.sort_unstable();
        self.failures.dedup();

        // A record that was read twice counts once.
        let identity = |r: &Reading| {
            (
                r.subject.series,
                r.run,
                r.job,
                r.subject.detail,
                r.fingerprint,
            )
        };
        self.readings.sort_unstable_by_key(identity);
        self.readings.dedup_by_key(|reading| identity(reading));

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
            series: series
                .sorted_unstable_by(|a, b| a.key.cmp(&b.key))
                .collect(),
            failures: self.failures,
            notes,
        }
    }

    /// Sorts the details, so that nothing depends on which was read first.
    fn sort_details(&mut self) -> Vec<Arc<Detail>> {
        let mut details = Vec::new();
        let mut new_indexes = vec![0; self.details.len()];
        for (detail, index) in std::mem::take(&mut self.details)
            .into_iter()
            .zip(0..)
            .sorted_unstable()
        {
            new_indexes[index] = details.len() as u32;
            details.push(Arc::new(detail));
        }

        for reading in &mut self.readings {
            reading.subject.detail = new_indexes[reading.subject.detail as usize];
        }
        details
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

        let used = self
            .runs
            .values()
            .zip(0..)
            .filter(|(_, index)| is_used[*index]);
        let timeline = Timeline::of(used.clone().map(|(run, _)| run));
        let mut runs = Vec::new();
        let mut new_indexes = vec![0; is_used.len()];
        for (run, index) in used.sorted_by_cached_key(|(run, _)| timeline.place(run)) {
            new_indexes[index] = runs.len();
            runs.push(run.clone());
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
