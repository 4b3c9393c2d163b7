//! All that a run is asked to do.

use std::time::Duration;

use super::job::Job;
use super::version::{Occasion, Version};
use crate::verdict::MetricRules;

pub struct Order<'a> {
    pub jobs: Vec<Job>,
    /// The base and the head, or one version alone.
    pub versions: Vec<Version>,
    pub repeat: Repeat,
    /// No round starts that would end later.
    pub budget: Option<Duration>,
    /// How many cells the whole request has. A workflow's job measures only one of them.
    pub cells: usize,
    pub rules: MetricRules<'a>,
    pub occasion: Occasion,
    /// Decides which side goes first in each round.
    pub seed: u64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Repeat {
    /// For two sides: up to each job's `max_repeat`.
    UntilSure,
    Exactly(u32),
    /// Only the round of this number, where other jobs of a workflow make the others.
    Round(u32),
}

impl Order<'_> {
    pub fn is_paired(&self) -> bool {
        self.versions.len() > 1
    }

    pub fn most_rounds(&self, job: &Job) -> u32 {
        match self.repeat {
            Repeat::UntilSure => job.max_repeat,
            Repeat::Exactly(rounds) => rounds,
            Repeat::Round(_) => 1,
        }
    }
}
