//! One cell in a bisection, with those of its series that may have changed.

use std::collections::HashSet;
use std::time::Duration;

use itertools::Itertools;

use super::quest::Quest;
use super::trail::Trail;
use super::values::beside;
use crate::error::Error;
use crate::measure::executor::{Code, Executor, Failure, Stop};
use crate::measure::job::Job;
use crate::measure::meter::Meter;
use crate::measure::version::Version;
use crate::record::{Bisection, Probe, Record};
use crate::text::{short, stable_hash};

/// An end that fails this often in a row is no longer taken to be unlucky.
const MOST_FAILURES_OF_ENDS: usize = 3;

pub struct Lead<'a> {
    quest: &'a Quest<'a>,
    meter: Meter<'a>,
    /// The places of the commits that have been built, and of those that are warmed up too.
    built: HashSet<usize>,
    started: HashSet<usize>,
    /// The bad commit's first run.
    reference: Vec<Record>,
    /// There are none before the first round.
    pub trails: Vec<Trail>,
    /// Warm-up and failures included.
    pub runs: usize,
    /// All the time that has gone into builds, and how many those were.
    building: Duration,
    builds: u32,
    /// In a row, of the good end and of the bad one.
    failures_of_ends: [usize; 2],
    sitting: u32,
}

/// Why a lead can't go on.
pub enum Setback {
    /// Other cells may.
    Lost(Error),
    Halt(Stop),
}

impl<'a> Lead<'a> {
    pub fn new(quest: &'a Quest<'a>, job: &'a Job) -> Self {
        Self {
            quest,
            meter: Meter::new(job),
            built: HashSet::new(),
            started: HashSet::new(),
            reference: Vec::new(),
            trails: Vec::new(),
            runs: 0,
            building: Duration::ZERO,
            builds: 0,
            failures_of_ends: [0; 2],
            sitting: 0,
        }
    }

    pub fn job(&self) -> &'a Job {
        self.meter.job
    }

    /// The good and the bad commit, back to back and in random order.
    pub fn round(&mut self, executor: &mut impl Executor) -> Result<(), Setback> {
        let mut ends = [0, self.quest.bad()];
        let draw = format!("{} {} {}", self.quest.seed, self.job().task.id, self.runs);
        if stable_hash(&[&draw]).is_multiple_of(2) {
            ends.reverse();
        }

        if self.trails.is_empty() {
            return self.first_round(executor, ends);
        }
        ends.into_iter()
            .try_for_each(|end| self.measure(executor, end))
    }

    /// A commit between the ends that can't be built or measured is gone around from now on.
    pub fn measure(&mut self, executor: &mut impl Executor, place: usize) -> Result<(), Setback> {
        if self.end_at(place).is_some() {
            return self.try_once(executor, place);
        }
        match self.build(executor, place) {
            Ok(()) => {}
            Err(Stop::Failed(failure)) => return self.take_failure(place, &failure),
            Err(stop) => return Err(Setback::Halt(stop)),
        }

        match self.run(executor, place) {
            Ok(records) => self.take(place, &records),
            Err(Stop::Failed(_)) => self.try_again(executor, place),
            Err(stop) => Err(Setback::Halt(stop)),
        }
    }

    /// A device that has dropped off fails every commit. So one is blamed for its failure only if
    /// it fails again, right after the bad end has worked.
    fn try_again(&mut self, executor: &mut impl Executor, place: usize) -> Result<(), Setback> {
        self.try_once(executor, self.quest.bad())?;

        match self.failures_of_ends {
            [_, 0] => self.try_once(executor, place),
            _ => Ok(()),
        }
    }

    fn try_once(&mut self, executor: &mut impl Executor, place: usize) -> Result<(), Setback> {
        match self.run(executor, place) {
            Ok(records) => self.take(place, &records),
            Err(Stop::Failed(failure)) => self.take_failure(place, &failure),
            Err(stop) => Err(Setback::Halt(stop)),
        }
    }

    pub fn time_of_builds(&self) -> Duration {
        self.building
    }

    /// What it would take to build this commit, going by the others.
    pub fn time_to_build(&self, place: usize) -> Duration {
        let usual = self.building.checked_div(self.builds);
        usual
            .filter(|_| !self.built.contains(&place))
            .unwrap_or_default()
    }

    fn first_round(
        &mut self,
        executor: &mut impl Executor,
        ends: [usize; 2],
    ) -> Result<(), Setback> {
        // A build between the two runs would keep them apart.
        for end in ends {
            self.start(executor, end)
                .map_err(|stop| self.stopped_at(end, stop))?;
        }
        let mut runs = Vec::new();
        for end in ends {
            let records = self
                .run(executor, end)
                .map_err(|stop| self.stopped_at(end, stop))?;
            runs.push((end, records));
        }
        if let Some(failure) = self.meter.failure_in_hindsight(&self.code(ends[0])) {
            return Err(self.lost(ends[0], &failure.describe()));
        }

        let [good, bad] = if ends[0] == 0 { [0, 1] } else { [1, 0] }.map(|turn| &runs[turn].1);
        self.reference.clone_from(bad);
        self.trails = Trail::all(self.quest, self.job(), [good, bad]).map_err(Setback::Lost)?;
        if let Some(earlier) = self.quest.unfinished() {
            self.replay(earlier);
        }

        runs.iter()
            .try_for_each(|(end, records)| self.take(*end, records))
    }

    fn replay(&mut self, earlier: &Bisection) {
        let is_its_cell = self.job().task.id == earlier.cell_id;
        let its_trail = self.trails.iter_mut().find(|trail| trail.is_of(earlier));

        if let Some(trail) = its_trail.filter(|_| is_its_cell) {
            trail.replay(self.quest, earlier);
            self.sitting = trail.earlier_sittings;
        }
    }

    fn take(&mut self, place: usize, records: &[Record]) -> Result<(), Setback> {
        let values = beside(records, &self.reference, self.quest.rules);
        let probe = self.probe(place);
        let mut lacking = Vec::new();

        for (index, Trail { track, probes, .. }) in self.trails.iter_mut().enumerate() {
            let found = values.binary_search_by(|(series, _)| series.key.cmp(&track.key));
            match found.map(|index| values[index].1[0]) {
                Ok(value) if track.observe(place, value) => probes.push(Probe {
                    value: Some(value),
                    ..probe.clone()
                }),
                _ => lacking.push(index),
            }
        }

        let cause = "The command gave no usable value for this metric";
        self.fail(place, &lacking, cause)
    }

    fn take_failure(&mut self, place: usize, failure: &Failure) -> Result<(), Setback> {
        let all = (0..self.trails.len()).collect_vec();
        self.fail(place, &all, &failure.describe())
    }

    /// An end is tried again, and any other commit is gone around.
    fn fail(&mut self, place: usize, trails: &[usize], cause: &str) -> Result<(), Setback> {
        let end = self.end_at(place);
        let probe = Probe {
            failure: cause.into(),
            ..self.probe(place)
        };

        for &index in trails {
            self.trails[index].probes.push(probe.clone());
            if end.is_none() {
                self.trails[index].track.skip(place);
            }
        }

        let Some(end) = end else {
            return Ok(());
        };
        let failures = &mut self.failures_of_ends[end];
        *failures = if trails.len() == self.trails.len() {
            *failures + 1
        } else {
            0
        };

        if *failures < MOST_FAILURES_OF_ENDS {
            return Ok(());
        }
        Err(self.lost(place, cause))
    }

    /// 0 for the good commit, and 1 for the bad one.
    fn end_at(&self, place: usize) -> Option<usize> {
        [0, self.quest.bad()].iter().position(|end| *end == place)
    }

    fn run(&mut self, executor: &mut impl Executor, place: usize) -> Result<Vec<Record>, Stop> {
        self.start(executor, place)?;
        self.runs += 1;
        let records = self.meter.run(executor, &self.code(place))?;

        let version = Version {
            side: None,
            code: self.code(place),
            commit: String::new(),
        };
        let mark = |record| self.quest.occasion.mark(record, &version, None);
        Ok(records.into_iter().map(mark).collect())
    }

    fn start(&mut self, executor: &mut impl Executor, place: usize) -> Result<(), Stop> {
        if self.started.contains(&place) {
            return Ok(());
        }

        self.build(executor, place)?;
        let code = self.code(place);
        for _ in 0..self.job().warmup {
            self.runs += 1;
            self.meter.run(executor, &code)?;
        }
        self.started.insert(place);
        Ok(())
    }

    fn build(&mut self, executor: &mut impl Executor, place: usize) -> Result<(), Stop> {
        if self.built.contains(&place) {
            return Ok(());
        }

        let before = executor.elapsed();
        let built = executor.prepare(&self.job().task, &self.code(place));
        self.building += executor.elapsed() - before;
        self.builds += 1;

        built?;
        self.built.insert(place);
        Ok(())
    }

    fn code(&self, place: usize) -> Code {
        Code::Commit(self.quest.commits[place].hash.clone())
    }

    fn probe(&self, place: usize) -> Probe {
        Probe {
            commit: self.quest.commits[place].hash.clone(),
            sitting: self.sitting,
            ..Probe::default()
        }
    }

    fn stopped_at(&self, end: usize, stop: Stop) -> Setback {
        match stop {
            Stop::Failed(failure) => self.lost(end, &failure.describe()),
            other => Setback::Halt(other),
        }
    }

    fn lost(&self, end: usize, cause: &str) -> Setback {
        let name = if end == 0 { "good" } else { "bad" };
        let commit = short(&self.quest.commits[end].hash);

        Setback::Lost(Error::new(
            format!(
                "{}: the {name} commit {commit} can't be measured. {cause}",
                self.job().label()
            ),
            "Choose one that can. If it lacks the script, run today's through BENCH_HOME.",
        ))
    }
}
