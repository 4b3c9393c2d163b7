//! Gathers records into a dataset, at 48 bytes a record.

use std::hash::Hash;

use indexmap::{IndexMap, IndexSet};
use xxhash_rust::xxh64::xxh64;

use super::failed_run::FailedRun;
use super::memo::Memo;
use super::reading::{Reading, Subject, Subjects};
use super::run::RunInfo;
use super::series::Detail;
use super::timing;
use crate::record::{Bisection, Id, Info, Record, SeriesKey};

/// Sums and squares of larger values could overflow, and no benchmark measures one.
pub const LARGEST: f64 = 1e150;

/// Each series key, run and detail is kept once, and readings refer to it by its index.
#[derive(Clone, Default)]
pub struct DatasetBuilder {
    pub(super) keys: IndexSet<SeriesKey>,
    pub(super) details: IndexSet<Detail>,
    /// Each run by its [`RunInfo::identity`].
    pub(super) runs: IndexMap<RunInfo, RunInfo>,
    pub(super) readings: Vec<Reading>,
    pub(super) failures: Vec<FailedRun>,
    pub(super) bisections: Vec<Bisection>,
    /// How many records had no finite value.
    pub(super) valueless: usize,
    /// What there is to say of the files that were read.
    pub(super) notes: Vec<String>,
    pub(super) memo: Memo,
}

/// How far a builder had got, so that a broken file can be taken back.
pub struct Checkpoint {
    readings: usize,
    failures: usize,
    bisections: usize,
    valueless: usize,
}

impl DatasetBuilder {
    pub fn is_empty(&self) -> bool {
        self.readings.is_empty() && self.failures.is_empty() && self.bisections.is_empty()
    }

    /// Gives the dataset a note on one of its files.
    pub fn note(&mut self, note: String) {
        self.notes.push(note);
    }

    /// Adds a record of this file. Gives its subjects, if another record with the same ones can
    /// be added by its stamp, values and seconds alone.
    pub(super) fn add(&mut self, record: &Record, file: &str) -> Option<Subjects> {
        if record.is_bisection() {
            match record.bisection() {
                Some(bisection) => self.bisections.push(bisection),
                None => self.note(format!(
                    "{file}: a bisection is damaged, or of a later release"
                )),
            }
            return None;
        }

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
        let seconds = record.info(Info::Seconds);
        let subjects = Subjects {
            values: subject,
            seconds: (!seconds.is_empty())
                .then(|| self.subject(timing::key_of(record), timing::detail_of(record))),
        };
        let job = record.job_id.as_ref().map(Id::key);
        self.add_timed_values(subjects, run, job, &record.values(), seconds);

        let tells_its_run =
            [Info::Date, Info::BuildCommit].map(|info| record.info(info)) != [""; 2];
        (!tells_its_run).then_some(subjects)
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

    /// All records of a run carry the same seconds, which count once, as any copies do.
    pub(super) fn add_timed_values(
        &mut self,
        subjects: Subjects,
        run: u32,
        job: Option<u64>,
        values: &[f64],
        seconds: &str,
    ) {
        let before = self.readings.len();
        self.add_values(subjects.values, run, job, values);

        if let Some(subject) = subjects.seconds.filter(|_| self.readings.len() > before)
            && let Some(seconds) = timing::seconds(seconds)
        {
            self.add_values(subject, run, job, &[seconds]);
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
            bisections: self.bisections.len(),
            valueless: self.valueless,
        }
    }

    pub(super) fn roll_back(&mut self, checkpoint: Checkpoint) {
        self.readings.truncate(checkpoint.readings);
        self.failures.truncate(checkpoint.failures);
        self.bisections.truncate(checkpoint.bisections);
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
        self.bisections.extend(other.bisections);
        self.valueless += other.valueless;
        self.notes.extend(other.notes);
    }
}

fn index_in<T: Hash + Eq>(set: &mut IndexSet<T>, item: T) -> u32 {
    let (index, _is_new) = set.insert_full(item);
    index as u32
}

fn indexes_in<T: Hash + Eq>(set: &mut IndexSet<T>, items: IndexSet<T>) -> Vec<u32> {
    items.into_iter().map(|item| index_in(set, item)).collect()
}
