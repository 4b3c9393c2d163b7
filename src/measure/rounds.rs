//! The loop: a round for each cell that is still in doubt, until none is.

use std::time::Duration;

use super::executor::{Executor, Stop};
use super::order::Order;
use super::tally::Tally;
use super::trial::{Halt, Trial};
use crate::error::Error;
use crate::record::{Record, SeriesKey};
use crate::verdict::Comparison;

/// Is told of each step, with the trial's place among the order's jobs.
pub trait Watcher {
    /// Its sides are about to be checked out, built and warmed up.
    fn starts(&mut self, index: usize, trial: &Trial);

    /// It has had another round, or has failed.
    fn has_moved(&mut self, index: usize, trial: &Trial);
}

pub struct Measured {
    pub records: Vec<Record>,
    pub comparison: Comparison,
    pub ending: Ending,
    pub took: Duration,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Ending {
    Complete,
    OutOfTime,
    /// A bisection has had all the runs that it was allowed.
    OutOfRuns,
    Interrupted,
    Broken(Error),
}

/// Whatever ends it, all that was measured is kept.
pub fn measure(
    order: &Order,
    executor: &mut impl Executor,
    watcher: &mut impl Watcher,
) -> Measured {
    let mut trials: Vec<Trial> = order
        .jobs
        .iter()
        .map(|job| Trial::new(order, job))
        .collect();

    let ending = match take_turns(&mut trials, order.budget, executor, watcher) {
        Err(Stop::Broken(error)) => Ending::Broken(error),
        Err(_) => Ending::Interrupted,
        Ok(()) if trials.iter().all(|trial| trial.is_done) => Ending::Complete,
        Ok(()) => Ending::OutOfTime,
    };

    let tally = Tally::of(trials.iter().flat_map(|trial| trial.tally.records.clone()));
    let mut comparison = tally.judge(order.rules, order.is_paired());
    for trial in trials.iter().filter(|trial| trial.tally.records.is_empty()) {
        let job = trial.job();
        let named = order
            .occasion
            .mark(job.own(Record::default()), &order.versions[0], None);
        comparison = comparison.with_missing(&SeriesKey::of(&named), &job.task.id, ending.excuse());
    }

    Measured {
        records: tally.records,
        comparison,
        ending,
        took: executor.elapsed(),
    }
}

/// The cells take turns, so that an early end leaves each with its share of the time.
fn take_turns(
    trials: &mut [Trial],
    budget: Option<Duration>,
    executor: &mut impl Executor,
    watcher: &mut impl Watcher,
) -> Result<(), Halt> {
    let mut has_moved = true;

    while std::mem::take(&mut has_moved) {
        for (index, trial) in trials.iter_mut().enumerate() {
            let would_end = executor.elapsed() + trial.last_round_took;
            if trial.is_done || budget.is_some_and(|budget| would_end > budget) {
                continue;
            }

            if trial.rounds == 0 {
                watcher.starts(index, trial);
                trial.start(executor)?;
            }
            if !trial.is_done {
                trial.round(executor)?;
            }
            watcher.has_moved(index, trial);
            has_moved = true;
        }
    }
    Ok(())
}

impl Ending {
    /// Why a cell has no results.
    fn excuse(&self) -> &'static str {
        match self {
            Self::OutOfTime => "The budget ran out before its first round",
            _ => "The run was stopped before its first round",
        }
    }
}
