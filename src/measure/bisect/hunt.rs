//! The loop: reproduce the change on every cell, then follow the series that moved most.

use std::time::Duration;

use super::answer::answer;
use super::lead::{Lead, Setback};
use super::quest::Quest;
use super::trail::Trail;
use crate::error::{Error, Result};
use crate::measure::executor::{Executor, Stop};
use crate::measure::rounds::Ending;
use crate::record::{Bisection, Outcome};
use crate::verdict::{Conclusion, Next};

/// A series that surely moved waits this many rounds for a noisier one that may have moved more.
const PATIENT_ROUNDS: usize = 20;

pub struct Hunt<'a> {
    quest: &'a Quest<'a>,
    leads: Vec<Lead<'a>>,
    /// Why other cells were left out.
    pub lost: Vec<Error>,
    /// Those of cells that are no longer followed.
    other_runs: usize,
    rounds: usize,
    /// Only one series is left.
    has_chosen: bool,
    elapsed: Duration,
    /// Without its builds, which the next step may not need.
    last_step_took: Duration,
}

impl<'a> Hunt<'a> {
    pub fn new(quest: &'a Quest<'a>) -> Self {
        let chosen = quest
            .unfinished()
            .filter(|earlier| earlier.outcome == Outcome::Narrowed);
        let jobs = quest
            .jobs
            .iter()
            .filter(|job| chosen.is_none_or(|it| it.cell_id == job.task.id));

        Self {
            quest,
            leads: jobs.map(|job| Lead::new(quest, job)).collect(),
            lost: Vec::new(),
            other_runs: 0,
            rounds: 0,
            has_chosen: false,
            elapsed: Duration::ZERO,
            last_step_took: Duration::ZERO,
        }
    }

    /// Goes on until the search is over, or the runs or the time are. `watch` sees each step.
    pub fn run(&mut self, executor: &mut impl Executor, mut watch: impl FnMut(&Self)) -> Ending {
        loop {
            let next = self.next();
            if matches!(next, Next::Done(_)) {
                return Ending::Complete;
            }
            if let Some(ending) = self.limit_reached(&next) {
                return ending;
            }

            let stepped = self.step(executor, &next);
            self.elapsed = executor.elapsed();
            match stepped {
                Ok(()) => watch(self),
                Err(Stop::Broken(error)) => return Ending::Broken(error),
                Err(_) => return Ending::Interrupted,
            }
        }
    }

    /// What the runs so far come to. None before the first round.
    pub fn answer(&self) -> Option<Bisection> {
        let (lead, trail) = self.leader()?;
        let run_time = self.elapsed.checked_div(self.runs() as u32);

        let mut bisection = answer(self.quest, lead.job(), trail, run_time.unwrap_or_default());
        bisection.time += self.elapsed.as_secs() as i64;
        Some(bisection)
    }

    pub fn runs(&self) -> usize {
        self.other_runs + self.leads.iter().map(|lead| lead.runs).sum::<usize>()
    }

    fn limit_reached(&self, next: &Next) -> Option<Ending> {
        let runs = if *next == Next::Reproduce {
            2 * self.leads.len()
        } else {
            1
        };
        let builds = self.leads.iter().map(|lead| match next {
            Next::Measure(place) => lead.time_to_build(*place),
            _ => Duration::ZERO,
        });
        let would_end = self.elapsed + builds.sum() + self.last_step_took;

        if self.runs() + runs > self.quest.max_runs {
            Some(Ending::OutOfRuns)
        } else if self.quest.budget.is_some_and(|budget| would_end > budget) {
            Some(Ending::OutOfTime)
        } else {
            None
        }
    }

    fn step(&mut self, executor: &mut impl Executor, next: &Next) -> Result<(), Stop> {
        self.last_step_took = Duration::ZERO;

        let mut index = 0;
        while let Some(lead) = self.leads.get_mut(index) {
            let before = executor.elapsed() - lead.time_of_builds();
            let outcome = match next {
                Next::Measure(place) => lead.measure(executor, *place),
                _ => lead.round(executor),
            };
            self.last_step_took += executor.elapsed() - lead.time_of_builds() - before;

            match outcome {
                Ok(()) => index += 1,
                Err(Setback::Halt(stop)) => return Err(stop),
                Err(Setback::Lost(error)) if self.leads.len() == 1 => {
                    return Err(Stop::Broken(error));
                }
                Err(Setback::Lost(error)) => {
                    self.lost.push(error);
                    self.other_runs += self.leads.remove(index).runs;
                }
            }
        }

        self.rounds += 1;
        if !self.has_chosen {
            self.narrow_down();
        }
        Ok(())
    }

    fn next(&self) -> Next {
        match self.leader() {
            Some((_, trail)) if self.has_chosen => trail.track.next(),
            _ => Next::Reproduce,
        }
    }

    /// Drops the series that have not moved, and chooses among the others once that can be done.
    fn narrow_down(&mut self) {
        let is_flat = |trail: &Trail| trail.track.next() == Next::Done(Conclusion::NoChange);
        let has_moved = |trail: &Trail| !is_flat(trail) && trail.track.next() != Next::Reproduce;

        if self.trails().any(|trail| !is_flat(trail)) {
            self.keep(|trail| !is_flat(trail));
        }
        if self.rounds >= PATIENT_ROUNDS && self.trails().any(has_moved) {
            self.keep(has_moved);
        }

        let Some((_, leader)) = self.leader() else {
            return;
        };
        if leader.track.next() != Next::Reproduce {
            let key = leader.track.key.clone();
            self.keep(|trail| trail.track.key == key);
            self.has_chosen = true;
        }
    }

    fn keep(&mut self, is_wanted: impl Fn(&Trail) -> bool) {
        for lead in &mut self.leads {
            lead.trails.retain(&is_wanted);
        }

        let dropped = self.leads.extract_if(.., |lead| lead.trails.is_empty());
        self.other_runs += dropped.map(|lead| lead.runs).sum::<usize>();
    }

    fn trails(&self) -> impl Iterator<Item = &Trail> {
        self.leads.iter().flat_map(|lead| &lead.trails)
    }

    /// The series that an earlier sitting chose, or else the one whose ends lie furthest apart.
    fn leader(&self) -> Option<(&Lead<'a>, &Trail)> {
        let was_chosen = self
            .quest
            .unfinished()
            .is_some_and(|it| it.outcome == Outcome::Narrowed);
        let rank = |trail: &Trail| {
            if was_chosen && trail.earlier_sittings > 0 {
                f64::INFINITY
            } else {
                trail.track.distance()
            }
        };

        let all = self
            .leads
            .iter()
            .flat_map(|lead| lead.trails.iter().map(move |trail| (lead, trail)));
        all.max_by(|(_, a), (_, b)| rank(a).total_cmp(&rank(b)))
    }
}
