//! Puts what a builder has gathered in order, as a dataset.

use std::sync::Arc;

use itertools::Itertools;

use super::builder::DatasetBuilder;
use super::dataset::Dataset;
use super::reading::{Reading, points};
use super::run::RunInfo;
use super::series::{Detail, Series};
use super::timeline::Timeline;
use super::timing;
use crate::text::{count, first_few};

impl DatasetBuilder {
    pub fn finish(mut self) -> Dataset {
        let runs = self.sort_runs();
        let details = self.sort_details();
        self.failures.sort_unstable();
        self.failures.dedup();
        self.bisections
            .sort_by_cached_key(|it| (it.time, it.runs.len(), it.series.clone(), it.bad.clone()));
        self.bisections.dedup();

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
        let (timings, series) = series
            .sorted_unstable_by(|a, b| a.key.cmp(&b.key))
            .partition(timing::is_of_timings);

        let mut notes = first_few(self.notes.into_iter().unique().collect(), "note");
        if self.valueless > 0 {
            let records = count(self.valueless, "record");
            notes.push(format!("Left out for want of a finite value: {records}"));
        }
        Dataset {
            runs,
            series,
            timings,
            failures: self.failures,
            bisections: self.bisections,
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
