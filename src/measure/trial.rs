//! One job's rounds.

use std::time::Duration;

use super::executor::{Executor, Failure, Stop};
use super::job::Job;
use super::meter::Meter;
use super::order::{Order, Repeat};
use super::tally::Tally;
use super::version::Version;
use crate::plan::Side;
use crate::record::{FailureKind, Info, Record, Rounds};
use crate::text::stable_hash;
use crate::verdict::{Comparison, FEWEST_ROUNDS, Verdict};

pub struct Trial<'a> {
    order: &'a Order<'a>,
    meter: Meter<'a>,
    pub(super) tally: Tally,
    /// Those that haven't failed.
    versions: Vec<&'a Version>,
    /// How many are complete.
    pub rounds: u32,
    pub(super) last_round_took: Duration,
    pub is_done: bool,
}

/// Why all trials end early.
pub type Halt = Stop;

impl<'a> Trial<'a> {
    pub(super) fn new(order: &'a Order<'a>, job: &'a Job) -> Self {
        Self {
            order,
            meter: Meter::new(job),
            tally: Tally::default(),
            versions: order.versions.iter().collect(),
            rounds: 0,
            last_round_took: Duration::ZERO,
            is_done: false,
        }
    }

    pub fn job(&self) -> &'a Job {
        self.meter.job
    }

    pub fn comparison(&self) -> Comparison {
        self.tally.judge(self.order.rules, self.order.is_paired())
    }

    /// Builds each side and warms it up.
    pub(super) fn start(&mut self, executor: &mut impl Executor) -> Result<(), Halt> {
        // The head comes first: where it can't be built, the base is of no use.
        for version in self.versions.clone().into_iter().rev() {
            let prepared = executor.prepare(&self.job().task, &version.code);
            self.unless_failed(prepared, version, FailureKind::Export)?;
            if self.is_done {
                return Ok(());
            }
        }

        for _ in 0..self.job().warmup {
            self.run_each(executor, self.versions.clone())?;
            if self.is_done {
                break;
            }
        }
        Ok(())
    }

    /// Runs each side once. A round that is interrupted counts for neither.
    pub(super) fn round(&mut self, executor: &mut impl Executor) -> Result<(), Halt> {
        let start = executor.elapsed();
        let records = self.run_each(executor, self.in_random_order())?;

        self.tally.extend(records);
        self.rounds += 1;
        self.last_round_took = executor.elapsed() - start;

        let has_lost_a_side = self.versions.len() < self.order.versions.len();
        self.is_done = has_lost_a_side
            || self.rounds >= self.order.most_rounds(self.job())
            || (self.order.repeat == Repeat::UntilSure && self.is_sure());
        Ok(())
    }

    fn run_each(
        &mut self,
        executor: &mut impl Executor,
        versions: Vec<&'a Version>,
    ) -> Result<Vec<Record>, Halt> {
        let mut records = Vec::new();
        for version in versions {
            let run = self.meter.run(executor, &version.code);
            let found = self.unless_failed(run, version, FailureKind::Device)?;
            records.extend(
                found
                    .into_iter()
                    .flatten()
                    .map(|it| self.marked(it, version)),
            );
        }

        for version in self.versions.clone() {
            if let Some(failure) = self.meter.failure_in_hindsight(&version.code) {
                let side = version.side.map_or("", Side::name);
                let is_others = |record: &Record| record.info(Info::Side) != side;

                records.retain(is_others);
                self.tally = Tally::of(self.tally.records.drain(..).filter(is_others));
                self.fail(version, FailureKind::Device, &failure);
            }
        }
        Ok(records)
    }

    /// Whatever repeats every second run then hits both sides alike.
    fn in_random_order(&self) -> Vec<&'a Version> {
        let draw = format!("{} {} {}", self.order.seed, self.job().task.id, self.rounds);
        let mut versions = self.versions.clone();

        if stable_hash(&[&draw]).is_multiple_of(2) {
            versions.reverse();
        }
        versions
    }

    fn is_sure(&self) -> bool {
        let has_enough = self.rounds as usize >= FEWEST_ROUNDS;

        // A value that is past a limit has its verdict at once, though it may be noise.
        self.comparison().series.iter().all(|judged| {
            let is_noisy = judged.p_value.is_some();
            judged.verdict != Verdict::Inconclusive && (has_enough || !is_noisy)
        })
    }

    /// Records a version's own failure. Any other stop is passed on.
    fn unless_failed<T>(
        &mut self,
        outcome: Result<T, Stop>,
        version: &Version,
        kind: FailureKind,
    ) -> Result<Option<T>, Halt> {
        match outcome {
            Err(Stop::Failed(failure)) => {
                self.fail(version, kind, &failure);
                Ok(None)
            }
            other => other.map(Some),
        }
    }

    /// After the base has failed the head still gets a round, to show whether it works.
    fn fail(&mut self, version: &Version, kind: FailureKind, failure: &Failure) {
        let record = self
            .job()
            .own(Record::failure("", kind, &failure.describe()));

        self.tally.extend([self.marked(record, version)]);
        self.versions.retain(|other| other.side != version.side);
        self.is_done |= version.side != Some(Side::Base) || self.versions.is_empty();
    }

    fn marked(&self, record: Record, version: &Version) -> Record {
        let Order {
            occasion,
            repeat,
            cells,
            ..
        } = self.order;
        let round = match *repeat {
            Repeat::Round(number) => Some(number),
            Repeat::Exactly(1) if version.side.is_none() => None,
            _ => Some(self.rounds + 1),
        };

        let record = occasion.mark(record, version, round);
        if !self.order.is_paired() {
            return record;
        }
        record.with_rounds(Rounds {
            started: occasion.started,
            most: self.order.most_rounds(self.job()),
            until_sure: *repeat == Repeat::UntilSure,
            cells: *cells as u32,
        })
    }
}
