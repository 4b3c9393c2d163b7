//! All that a bisection is asked to do.

use std::time::Duration;

use crate::measure::job::Job;
use crate::measure::version::Occasion;
use crate::record::Bisection;
use crate::record::Commit;
use crate::verdict::{MetricRules, is_named};

/// With this many, nine searches in ten on a phone end with one commit of 64.
pub const DEFAULT_MAX_RUNS: u32 = 300;

pub struct Quest<'a> {
    pub jobs: Vec<Job>,
    /// Along first parents, from the good commit to the bad one. There are at least those two.
    pub commits: Vec<Commit>,
    /// A name or glob. Empty for whichever metric moved most.
    pub metric: String,
    pub max_runs: usize,
    /// No run starts that would end later.
    pub budget: Option<Duration>,
    /// Bisections that may be continued, oldest first.
    pub earlier: Vec<Bisection>,
    pub rules: MetricRules<'a>,
    pub occasion: Occasion,
    /// Decides which end goes first in each round.
    pub seed: u64,
}

impl Quest<'_> {
    /// The bad commit's place.
    pub fn bad(&self) -> usize {
        self.commits.len() - 1
    }

    pub fn place_of(&self, hash: &str) -> Option<usize> {
        self.commits.iter().position(|commit| commit.hash == hash)
    }

    /// The last bisection of these commits and one of these cells, unless it came to its end.
    pub fn unfinished(&self) -> Option<&Bisection> {
        let is_alike = |earlier: &&Bisection| {
            [&earlier.good, &earlier.bad] == [0, self.bad()].map(|end| &self.commits[end].hash)
                && self.jobs.iter().any(|job| job.task.id == earlier.cell_id)
                && is_named(&self.metric, &earlier.series.metric)
        };
        self.earlier
            .iter()
            .rfind(is_alike)
            .filter(|last| !last.is_final)
    }
}
