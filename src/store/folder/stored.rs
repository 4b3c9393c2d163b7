//! What a store has already: which of its files matter, and which records they hold.

use std::collections::{HashMap, HashSet};

use memchr::memmem;
use serde_json::json;

use super::arrival::Arrival;
use super::naming::{content_hash, folder_of, hash_in, old_stem_in, stem};
use crate::record::{BENCHMARK_SETTING, Info, Record, SeriesKey, Stamp, Time};

const TIME_MARK: &str = "\"timestamp\":";
const COMMIT_MARK: &str = "\"head_sha\":\"";

/// Tells which files could hold new records already, so that no others need be parsed.
#[derive(Default)]
pub struct Search {
    folders: HashSet<String>,
    /// A dated record may have been stored by any run.
    times: HashSet<i64>,
}

impl Search {
    pub(super) fn for_copies_of(arrivals: &[Arrival]) -> Self {
        let mut search = Self::default();

        for arrival in arrivals {
            search.folders.insert(folder_of(&arrival.plain));
            if arrival.is_self_dated() {
                let by_day = Stamp {
                    time: arrival.own_time.map(Time::Seconds),
                    ..Stamp::default()
                };
                search.folders.insert(folder_of(&by_day));
                search.times.extend(arrival.own_time);
            }
        }
        search
    }

    pub fn enters(&self, folder: &str) -> bool {
        !self.times.is_empty() || self.folders.contains(folder)
    }

    pub fn wants(&self, folder: &str, content: &[u8]) -> bool {
        self.folders.contains(folder) || times_in(content).any(|time| self.times.contains(&time))
    }
}

/// The whole timestamps in a text, which need not be whole JSON.
fn times_in(content: &[u8]) -> impl Iterator<Item = i64> {
    memmem::find_iter(content, TIME_MARK).filter_map(|start| {
        let rest = content[start + TIME_MARK.len()..].trim_ascii_start();
        let digits = rest.iter().position(|byte| !byte.is_ascii_digit())?;
        str::from_utf8(&rest[..digits]).ok()?.parse().ok()
    })
}

pub struct StoredFile {
    /// Its path within the store.
    pub(super) name: String,
    /// There are none if it can't be read.
    pub(super) records: Vec<Record>,
    pub(super) remains: Remains,
}

/// What a damaged file may still tell.
#[derive(Default)]
pub struct Remains {
    pub time: Option<i64>,
    /// As much of its first commit as there is.
    commit: String,
    /// Those whose lines are whole.
    records: Vec<Record>,
}

impl Remains {
    fn of(content: &[u8]) -> Self {
        let text = String::from_utf8_lossy(content);
        let (_, after_mark) = text.split_once(COMMIT_MARK).unwrap_or_default();
        let mut commit = after_mark.split(|c: char| !c.is_ascii_alphanumeric());
        let record = |line: &str| serde_json::from_str(line.trim_end_matches(',')).ok();

        Self {
            time: times_in(content).next(),
            commit: commit.next().unwrap_or_default().into(),
            records: text
                .lines()
                .filter(|it| it.starts_with('{'))
                .filter_map(record)
                .collect(),
        }
    }
}

impl StoredFile {
    pub fn new(name: String, content: &[u8]) -> Self {
        let records: Vec<Record> = serde_json::from_slice(content).unwrap_or_default();
        let remains = match records.first() {
            None => Remains::of(content),
            Some(first) => Remains {
                time: first.stamp.seconds(),
                ..Remains::default()
            },
        };

        Self {
            name,
            records,
            remains,
        }
    }

    fn is_in(&self, folder: &str) -> bool {
        self.name.split('/').next() == Some(folder)
    }

    pub(super) fn is_named_by(&self, folder: &str, hash: &str) -> bool {
        self.is_in(folder) && hash_in(&self.name) == Some(hash)
    }

    pub(super) fn holds_what_its_name_says(&self) -> bool {
        hash_in(&self.name) == Some(&content_hash(&self.records))
    }

    pub(super) fn is_unreadable(&self) -> bool {
        hash_in(&self.name).is_some() && self.records.is_empty()
    }

    /// Whether release 0.1.0 wrote it for these records, and it can no longer be read.
    ///
    /// Its hash was of the source's own spelling, which records don't keep. So its name and its
    /// remains must tell, and nothing in it may be lost with it.
    pub(super) fn is_old_wreck_of(&self, arrivals: &[Arrival], source: &str) -> bool {
        let Some(old_stem) = old_stem_in(&self.name).filter(|_| self.is_unreadable()) else {
            return false;
        };

        let Remains {
            commit,
            records: whole,
            ..
        } = &self.remains;
        let is_of_its_run = |record: &&Record| {
            let stamped = record.stamp.commit.as_deref().unwrap_or_default();
            self.is_in(&folder_of(&record.stamp)) && stamped.starts_with(commit)
        };
        let mut new = arrivals.iter().map(|it| &it.record).filter(is_of_its_run);

        let measurements: HashSet<_> = new.clone().map(measurement).collect();
        let loses_nothing = whole
            .iter()
            .all(|it| measurements.contains(&measurement(it)));
        loses_nothing && new.any(|record| stem(record, source) == old_stem)
    }
}

/// A record in the store, with the name of its file.
#[derive(Clone, Copy)]
pub struct Held<'a> {
    pub file: &'a str,
    pub record: &'a Record,
}

/// Stored records by what they measured. Each can stand for only one new record, since several
/// runs can give the very same values.
#[derive(Default)]
pub struct Holdings<'a>(HashMap<String, Vec<Held<'a>>>);

impl<'a> Holdings<'a> {
    pub fn of(files: impl Iterator<Item = &'a StoredFile>) -> Self {
        let mut all: HashMap<String, Vec<Held>> = HashMap::new();

        for file in files {
            for record in &file.records {
                let file = &file.name;
                let alike = all.entry(measurement(record)).or_default();
                alike.push(Held { file, record });
            }
        }
        Self(all)
    }

    pub fn take_copy_of(&mut self, arrival: &Arrival) -> Option<Held<'a>> {
        let Self(all) = self;
        let alike = all.get_mut(&measurement(&arrival.record))?;

        let is_copy = |Held { record, .. }: &Held| {
            is_of_its_run(record, arrival)
                && is_of_its_turn(record, arrival)
                && has_its_settings(record, &arrival.record)
        };
        let position = alike.iter().position(is_copy)?;
        Some(alike.swap_remove(position))
    }
}

/// What a record measured and found, in the parts that every release has written alike.
fn measurement(record: &Record) -> String {
    let values = record.values();
    let finite = values.iter().all(|value| value.is_finite());
    let values = if finite { values } else { Vec::new() };

    let side = record.info(Info::Side).to_ascii_lowercase();
    let cell = record.info(Info::CellId);
    let detail = if record.is_failure() {
        record.failure_cause()
    } else {
        record.instance().into()
    };
    json!([SeriesKey::of(record), cell, side, detail, values]).to_string()
}

fn is_of_its_run(stored: &Record, arrival: &Arrival) -> bool {
    let Arrival { plain, certain, .. } = arrival;
    let stamp = &stored.stamp;

    let has_its_id = plain.run.is_some() && stamp.run == plain.run;
    let has_its_time = stamp.time == plain.time;
    let is_same_job = has_its_id && stamp.attempt == plain.attempt && stamp.commit == plain.commit;
    let fits_what_is_certain = agree(&stamp.run, &certain.run)
        && agree(&stamp.attempt, &certain.attempt)
        && agree(&stamp.commit, &certain.commit)
        && agree(&stamp.branch_name(), &arrival.own.branch_name());

    if arrival.is_self_dated() {
        // Release 0.1.0 didn't read a file's date, and stamped the moment of collecting.
        let lost_its_date = arrival.own.time.is_none() && stored.info(Info::Date).is_empty();
        (has_its_time && fits_what_is_certain) || (lost_its_date && is_same_job)
    } else if plain.run.is_none() {
        has_its_time && stamp.run.is_none() && stamp.commit == plain.commit
    } else if arrival.is_of_another_run {
        has_its_id && fits_what_is_certain
    } else {
        is_same_job
    }
}

fn agree<T: PartialEq>(a: &Option<T>, b: &Option<T>) -> bool {
    a.is_none() || b.is_none() || a == b
}

/// The store may have numbered a record that states no repeat or job, and need not number it alike.
fn is_of_its_turn(stored: &Record, arrival: &Arrival) -> bool {
    let repeat = arrival.own_repeat.as_str();

    (repeat.is_empty() || repeat == stored.info(Info::Repeat))
        && (arrival.own_job.is_none() || arrival.own_job == stored.job_id)
}

/// A stored record may lack what the store fills in now, or what a newer reader keeps.
fn has_its_settings(stored: &Record, record: &Record) -> bool {
    let mut old = stored.settings();
    let mut new = record.settings();

    if stored.benchmark.name.is_empty() {
        new.remove(BENCHMARK_SETTING);
    }
    if record.is_from_a_tool() {
        old.retain(|key, _| new.contains_key(key));
        new.retain(|key, _| old.contains_key(key));
    }
    old == new
}
