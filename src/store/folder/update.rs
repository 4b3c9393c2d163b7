//! Works out what to write to a store, so that it holds each new record once and whole.

use std::collections::HashSet;
use std::mem;

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;

use super::arrival::{Arrival, Collected, Stamps, check_stamped, keep_dated_runs_apart};
use super::naming::{content_hash, stem};
use super::repeats::number_repeats;
use super::stored::{Holdings, Search, StoredFile};
use crate::error::Result;
use crate::record::{Record, Time};

/// Records that are to be added to a store.
pub struct Update<'a> {
    arrivals: Vec<Arrival>,
    /// Stands in for the cell in a file's name.
    source: &'a str,
    now: i64,
}

/// What to do to a store. Files go by their paths within it.
#[derive(Default)]
pub struct StoreChanges {
    pub to_write: Vec<(String, Vec<Record>)>,
    /// Damaged files whose records are written anew under another name.
    pub to_remove: Vec<String>,
    /// The files that hold the records afterwards.
    pub holders: IndexSet<String>,
    /// Files that can't be read, and that these records don't mend.
    pub unreadable: Vec<String>,
}

/// The records of one file of the store.
struct Batch {
    stem: String,
    arrivals: Vec<Arrival>,
    /// That of the damaged file that it replaces.
    earlier_time: Option<i64>,
}

impl<'a> Update<'a> {
    /// `benchmark` is the name for records that have none.
    pub fn new(
        collected: Vec<Collected>,
        stamps: &Stamps,
        benchmark: &str,
        source: &'a str,
    ) -> Result<Self> {
        let arrive = |collected| Arrival::new(collected, stamps);
        let mut arrivals = collected.into_iter().map(arrive).collect_vec();
        check_stamped(&arrivals)?;

        for arrival in &mut arrivals {
            arrival.record.suit_uploader(benchmark);
        }

        Ok(Self {
            arrivals,
            source,
            now: stamps.of_job.seconds().unwrap_or_default(),
        })
    }

    pub fn search(&self) -> Search {
        Search::for_copies_of(&self.arrivals)
    }

    /// `stored` are the files that [`Self::search`] wants.
    pub fn changes(mut self, mut stored: Vec<StoredFile>) -> StoreChanges {
        let mut changes = StoreChanges::default();

        let is_wreck = |file: &mut StoredFile| file.is_old_wreck_of(&self.arrivals, self.source);
        let wrecks = stored.extract_if(.., is_wreck).collect_vec();
        let earlier_time = wrecks.iter().filter_map(|file| file.remains.time).min();
        changes.to_remove = wrecks.into_iter().map(|file| file.name).collect();

        let records = stored.iter().flat_map(|file| &file.records);
        keep_dated_runs_apart(&mut self.arrivals, records, self.now);
        number_repeats(&mut self.arrivals);

        let mut new_batches = Vec::new();
        for batch in self.batches(earlier_time) {
            match batch.take_its_file(&mut stored) {
                Some(file) => changes.keep_or_mend(file, batch),
                None => new_batches.push(batch),
            }
        }

        let mut holdings = Holdings::of(stored.iter());
        for batch in new_batches {
            changes.add_what_is_new(batch, &mut holdings);
        }

        let is_lost = |it: &&StoredFile| it.is_unreadable() && !changes.holders.contains(&it.name);
        let lost = stored.iter().filter(is_lost).map(|file| file.name.clone());
        changes.unreadable = lost.collect();
        changes
    }

    fn batches(&mut self, earlier_time: Option<i64>) -> Vec<Batch> {
        let mut batches = IndexMap::new();

        for arrival in mem::take(&mut self.arrivals) {
            let stem = stem(&arrival.record, self.source);
            let commit = arrival.record.stamp.commit.clone();

            let batch = batches.entry((stem.clone(), commit)).or_insert(Batch {
                stem,
                arrivals: Vec::new(),
                earlier_time,
            });
            batch.arrivals.push(arrival);
        }
        batches.into_values().collect()
    }
}

impl Batch {
    fn hash(&self) -> String {
        content_hash(self.arrivals.iter().map(|arrival| &arrival.record))
    }

    /// The file that was written for these very records, from a source of whatever name.
    fn take_its_file(&self, stored: &mut Vec<StoredFile>) -> Option<StoredFile> {
        let (folder, _) = self.stem.split_once('/')?;
        let hash = self.hash();

        let position = stored.iter().position(|it| it.is_named_by(folder, &hash))?;
        Some(stored.remove(position))
    }

    /// A mended run keeps its place among the others, if its time can still be read.
    fn into_records(self) -> Vec<Record> {
        let timed = |mut arrival: Arrival| {
            if arrival.is_undated() && arrival.plain.run.is_some() {
                let earlier_time = self.earlier_time.map(Time::Seconds);
                arrival.record.stamp.time = earlier_time.or(arrival.plain.time);
            }
            arrival.record
        };
        self.arrivals.into_iter().map(timed).collect()
    }
}

impl StoreChanges {
    fn keep_or_mend(&mut self, file: StoredFile, mut batch: Batch) {
        if !file.holds_what_its_name_says() {
            batch.earlier_time = file.remains.time;
            self.to_write
                .push((file.name.clone(), batch.into_records()));
        }
        self.holders.insert(file.name);
    }

    /// Leaves out the records that the store has in other files.
    fn add_what_is_new(&mut self, mut batch: Batch, holdings: &mut Holdings) {
        let arrivals = mem::take(&mut batch.arrivals);
        let copies = arrivals.iter().map(|it| holdings.take_copy_of(it));
        let copies = copies.collect_vec();

        let without_copy = arrivals.iter().zip(&copies).filter(|(_, it)| it.is_none());
        let new_times: HashSet<_> = without_copy.map(|(it, _)| it.plain.seconds()).collect();

        for (arrival, copy) in arrivals.into_iter().zip(copies) {
            // Where a time is only a day, another commit's run can have it, and some of its values.
            let is_new_run = new_times.contains(&arrival.plain.seconds());
            let commit = &arrival.record.stamp.commit;

            match copy.filter(|copy| !is_new_run || copy.record.stamp.commit == *commit) {
                Some(copy) => _ = self.holders.insert(copy.file.into()),
                None => batch.arrivals.push(arrival),
            }
        }

        if !batch.arrivals.is_empty() {
            let name = format!("{}-{}.json", batch.stem, batch.hash());
            self.holders.insert(name.clone());
            self.to_write.push((name, batch.into_records()));
        }
    }
}
