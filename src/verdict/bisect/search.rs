//! Decides which commit to measure next, and when the search is over.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::belief::{Account, Belief, Posterior};
use super::size::Runs;
use crate::verdict::figures::trifle;

/// The probability with which the commits that are named hold the culprit. It is higher than the
/// share of right answers that we need, since real noise is never quite the model's.
const SURE: f64 = 0.998;
/// The search between the ends starts at this probability of a change, and is given up at this
/// probability of none. The first can be wrong at no cost but runs, since none stays possible.
const REPRODUCED: f64 = 0.9;
const NOT_REPRODUCED: f64 = 0.98;
/// A commit that is built already is preferred, unless another would tell this many times more.
const WORTH_A_BUILD: f64 = 1.2;

/// Before a commit is named, it and the one before it have this many runs each. One run can be an
/// outlier, as the first in a new checkout often is.
const FEWEST_RUNS: usize = 3;
/// A coarse timer's runs often agree by chance, and then look surer than they are.
const FEWEST_COARSE_RUNS: usize = 9;
/// Those two must differ by the tolerance, or by this share of the whole change. If they still
/// don't after so many runs each, the change has no one cause.
const LEAST_SHARE: f64 = 1.0 / 3.0;
const PATIENCE: usize = 15;
/// Past this, the number of runs that are needed stops mattering.
const MOST_RUNS: f64 = 9999.0;

/// Values are scaled, so that a change is an addition.
#[derive(Clone)]
pub struct Search {
    belief: Belief,
    bad: usize,
    tolerance: f64,

    /// Since the level was last forgotten.
    runs: Runs,
    /// The values are kept near 0, as distances from this one.
    origin: Option<f64>,
    broken: BTreeSet<usize>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Next {
    /// The good and the bad commit, back to back.
    Reproduce,
    Measure(usize),
    Done(Conclusion),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Conclusion {
    NoChange,
    /// The runs so far show neither a change nor that there is none.
    Unclear,
    /// The culprit is one of these. They are several only where some can't be measured.
    Settled(RangeInclusive<usize>),
    /// It is one of these, and more runs would tell which.
    Open(RangeInclusive<usize>),
    /// The ends differ, but no two neighbours do by much.
    Gradual,
}

impl Search {
    /// `bad` is the bad commit's place, and `tolerance` a share. This is one of so many `series`,
    /// any of which may seem to move by chance.
    pub fn new(bad: usize, tolerance: f64, series: usize) -> Self {
        Self {
            belief: Belief::new(bad, tolerance.ln_1p(), 1.0 / series.max(1) as f64),
            bad,
            tolerance,

            runs: Runs::default(),
            origin: None,
            broken: BTreeSet::new(),
        }
    }

    pub fn observe(&mut self, commit: usize, value: f64) {
        let value = value - *self.origin.get_or_insert(value);

        self.belief.observe(commit, value);
        self.runs.add(commit, value);
    }

    /// The commit can't be measured.
    pub fn skip(&mut self, commit: usize) {
        self.broken.insert(commit);
    }

    /// The runs that follow may be on another machine.
    pub fn start_sitting(&mut self) {
        self.belief.forget_level();
        self.runs = Runs::default();
    }

    pub fn next(&self) -> Next {
        let posterior = self.belief.posterior();
        let changed = posterior.changed();

        let has_ends = self.has_ends();
        let is_reproduced = changed.probability >= REPRODUCED;
        let is_trifle = is_reproduced && changed.step.abs() < trifle(self.tolerance);
        if has_ends && (posterior.unchanged.probability >= NOT_REPRODUCED || is_trifle) {
            return Next::Done(Conclusion::NoChange);
        }
        if !has_ends || !is_reproduced {
            return Next::Reproduce;
        }

        match self.inseparable(&posterior) {
            Some(suspects) => self.verify(suspects, changed.step),
            None => Next::Measure(self.most_telling(&posterior)),
        }
    }

    /// What can be said if the search ends here.
    pub fn so_far(&self) -> Conclusion {
        if let Next::Done(conclusion) = self.next() {
            return conclusion;
        }

        let posterior = self.belief.posterior();

        if posterior.changed().probability < SURE || !self.has_ends() {
            return Conclusion::Unclear;
        }
        Conclusion::Open(posterior.shortest_range(SURE))
    }

    /// The level before the culprit, the step and the noise, if there is a change.
    pub fn estimate(&self) -> Account {
        let changed = self.belief.posterior().changed();
        Account {
            level: changed.level + self.origin.unwrap_or(0.0),
            ..changed
        }
    }

    /// About how many more runs it takes. One run tells two accounts apart by their squared
    /// distance over twice the noise's variance, and only half the runs are of the commit in doubt.
    pub fn runs_to_settle(&self) -> usize {
        let posterior = self.belief.posterior();
        let Account { step, noise, .. } = posterior.changed();

        let suspects = posterior.shortest_range(SURE).count() as f64;
        let to_learn = (suspects / (1.0 - SURE)).ln();
        let per_run = (step / noise).powi(2) / 4.0;
        (to_learn / per_run)
            .max(suspects.log2())
            .min(MOST_RUNS)
            .ceil() as usize
            + FEWEST_RUNS
    }

    fn has_ends(&self) -> bool {
        self.runs.count(0).min(self.runs.count(self.bad)) >= FEWEST_RUNS
    }

    /// The commits that surely hold the culprit, if no run can tell them apart.
    fn inseparable(&self, posterior: &Posterior) -> Option<RangeInclusive<usize>> {
        let mut first = 1;

        for last in (1..=self.bad).filter(|commit| !self.broken.contains(commit)) {
            let accounts = &posterior.commits[first..=last];
            if accounts
                .iter()
                .map(|account| account.probability)
                .sum::<f64>()
                >= SURE
            {
                return Some(first..=last);
            }
            first = last + 1;
        }
        None
    }

    /// The model takes it for granted that one commit made the whole change. So the suspects are
    /// named only once the runs on either side of them show that something changed just there.
    fn verify(&self, suspects: RangeInclusive<usize>, step: f64) -> Next {
        let [before, after] = [suspects.start() - 1, *suspects.end()];
        let fewer = if self.runs.count(before) <= self.runs.count(after) {
            before
        } else {
            after
        };
        let fewest = if self.runs.are_coarse() {
            FEWEST_COARSE_RUNS
        } else {
            FEWEST_RUNS
        };
        if self.runs.count(fewer) < fewest {
            return Next::Measure(fewer);
        }

        let there = self.runs.step([before, after]).unwrap_or(0.0);
        let least = (LEAST_SHARE * step.abs()).min(self.tolerance.ln_1p());
        if there * step.signum() >= least {
            Next::Done(Conclusion::Settled(suspects))
        } else if self.runs.count(fewer) < PATIENCE {
            Next::Measure(fewer)
        } else {
            Next::Done(Conclusion::Gradual)
        }
    }

    fn most_telling(&self, posterior: &Posterior) -> usize {
        let disagreements = posterior.disagreements();
        let worth = |commit: &usize| match self.runs.count(*commit) {
            0 => disagreements[*commit],
            _ => disagreements[*commit] * WORTH_A_BUILD,
        };

        let measurable = (0..=self.bad).filter(|commit| !self.broken.contains(commit));
        measurable
            .max_by(|a, b| worth(a).total_cmp(&worth(b)))
            .unwrap_or(0)
    }
}
