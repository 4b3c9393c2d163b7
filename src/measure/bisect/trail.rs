//! A series that a bisection follows.

use itertools::Itertools;

use super::quest::Quest;
use super::values::beside;
use crate::error::Error;
use crate::measure::job::Job;
use crate::record::{Bisection, Probe, Record};
use crate::text::some_of;
use crate::verdict::{Track, is_named};

/// How many metrics an error names.
const MOST_NAMED: usize = 8;

/// A series, with every run that was made of it.
pub struct Trail {
    pub track: Track,
    pub probes: Vec<Probe>,
    /// How many earlier sittings its runs come from.
    pub earlier_sittings: u32,
}

impl Trail {
    /// One for each wanted metric that the first runs of both ends have.
    pub fn all(quest: &Quest, job: &Job, [good, bad]: [&[Record]; 2]) -> Result<Vec<Self>, Error> {
        let Quest {
            rules,
            metric,
            jobs,
            ..
        } = quest;
        let (named, others): (Vec<_>, Vec<_>) = beside(good, bad, *rules)
            .into_iter()
            .partition(|(series, _)| is_named(metric, &series.key.metric));

        let among = jobs.len() * named.len();
        let trail = |(series, ends)| Self {
            track: Track::new(&series, ends, *rules, quest.bad(), among),
            probes: Vec::new(),
            earlier_sittings: 0,
        };
        if !named.is_empty() {
            return Ok(named.into_iter().map(trail).collect());
        }

        let label = job.label();
        let metrics = others.iter().map(|(series, _)| &series.key.metric).unique();
        Err(match some_of(metrics, MOST_NAMED) {
            none if none.is_empty() => Error::new(
                format!("{label}: the good and the bad commit have no metric in common"),
                "Measure both with today's script, through BENCH_HOME.",
            ),
            known => Error::new(
                format!("{label} has no metric '{metric}'"),
                format!("It has {known}."),
            ),
        })
    }

    /// A hosted runner is another machine each time, and a tool may name it. So the device isn't
    /// compared.
    pub fn is_of(&self, earlier: &Bisection) -> bool {
        let key = &self.track.key;
        (&key.model, &key.metric) == (&earlier.series.model, &earlier.series.metric)
            && self.track.unit == earlier.unit
    }

    /// Takes over the runs of a bisection that is continued. Its failures are tried again.
    pub fn replay(&mut self, quest: &Quest, earlier: &Bisection) {
        for sitting in earlier.runs.chunk_by(|a, b| a.sitting == b.sitting) {
            for probe in sitting {
                if let Some((place, value)) = quest.place_of(&probe.commit).zip(probe.value) {
                    self.track.observe(place, value);
                }
            }
            self.track.start_sitting();
            self.earlier_sittings += 1;
        }
        self.probes.clone_from(&earlier.runs);
    }
}
