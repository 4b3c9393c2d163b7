//! Results as series of runs.

use std::cmp::Reverse;

use itertools::Itertools;

use super::failed_run::FailedRun;
use super::run::RunInfo;
use super::series::Series;
use crate::catalog::Catalog;
use crate::plan::Side;
use crate::record::{Bisection, SeriesKey};

/// Everything in it is in an order that doesn't depend on the order of the records.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Dataset {
    /// Oldest first.
    pub runs: Vec<RunInfo>,
    /// Sorted by key.
    pub series: Vec<Series>,
    /// The seconds that each run took, with a series for each model, config and device.
    pub timings: Vec<Series>,
    pub failures: Vec<FailedRun>,
    /// Oldest first. They belong to no run.
    pub bisections: Vec<Bisection>,
    /// What was left out, for the user.
    pub notes: Vec<String>,
}

impl Dataset {
    pub fn find(&self, key: &SeriesKey) -> Option<&Series> {
        let index = self.series.binary_search_by(|series| series.key.cmp(key));
        self.series.get(index.ok()?)
    }

    /// Whether a series goes on as its percentiles. A bundle of 0.1.0 has only their mean.
    pub fn continues_as_percentiles(&self, key: &SeriesKey) -> bool {
        let median = SeriesKey {
            metric: format!("{} P50", key.metric),
            ..key.clone()
        };
        self.find(&median).is_some()
    }

    /// The series of one model and config.
    pub fn siblings(&self, key: &SeriesKey) -> &[Series] {
        let wanted = (&key.model, &key.config);
        let order = |series: &Series| (&series.key.model, &series.key.config).cmp(&wanted);

        let start = self.series.partition_point(|series| order(series).is_lt());
        let end = self.series.partition_point(|series| order(series).is_le());
        &self.series[start..end]
    }

    /// The series that a failure belongs to.
    pub fn struck_by(&self, failure: &FailedRun, catalog: &Catalog) -> Vec<&Series> {
        failure.strikes(self.siblings(&failure.key), catalog)
    }

    /// A copy with only the wanted runs and series.
    pub fn only(
        &self,
        wants_run: &dyn Fn(&RunInfo) -> bool,
        wants_series: &dyn Fn(&SeriesKey) -> bool,
    ) -> Self {
        let mut kept = self.clone();
        kept.series.retain(|series| wants_series(&series.key));
        kept.retain_runs(wants_run);
        kept
    }

    /// Asks about each run once, in order.
    pub fn retain_runs(&mut self, mut is_wanted: impl FnMut(&RunInfo) -> bool) {
        let mut new_indexes = Vec::new();
        for run in std::mem::take(&mut self.runs) {
            if is_wanted(&run) {
                new_indexes.push(Some(self.runs.len()));
                self.runs.push(run);
            } else {
                new_indexes.push(None);
            }
        }

        // Moves an index to its run's new place. False where that run has gone.
        let follow = |run: &mut usize| {
            let Some(new_index) = new_indexes[*run] else {
                return false;
            };
            *run = new_index;
            true
        };
        for all in [&mut self.series, &mut self.timings] {
            for series in all.iter_mut() {
                series.points.retain_mut(|point| follow(&mut point.run));
            }
            all.retain(|series| !series.points.is_empty());
        }
        self.failures.retain_mut(|failure| follow(&mut failure.run));
    }

    pub fn has_side(&self, side: Side) -> bool {
        self.runs.iter().any(|run| run.side == Some(side))
    }

    /// Branch names, the one with most runs first. The many runs of an A/B run don't count.
    pub fn branches(&self) -> Vec<&str> {
        let named = self.runs.iter().filter(|run| !run.branch.is_empty());
        let runs_by_branch = named
            .map(|run| (run.branch.as_str(), usize::from(run.side.is_none())))
            .into_grouping_map()
            .sum();

        runs_by_branch
            .into_iter()
            .sorted_unstable_by_key(|&(name, runs)| (Reverse(runs), name))
            .map(|(name, _)| name)
            .collect()
    }
}
