//! Which runs and series take part in a comparison.

use std::collections::BTreeSet;

use super::rules::{MetricRules, Restarts};
use crate::plan::Side;
use crate::record::SeriesKey;
use crate::store::{Dataset, RunInfo, Series};

/// Against history alone, a series that has been absent from this many runs is retired, and no
/// longer missing.
const RETIRED_AFTER: usize = 3;

/// Gives each side its own runs of an A/B run, and the history one branch: the one named, or else
/// the base's.
pub fn choose_runs(
    base: Option<&mut Dataset>,
    head: &mut Dataset,
    history: &mut Dataset,
    branch: Option<&str>,
) {
    let are_the_same = base.as_deref() == Some(head);
    if are_the_same || head.has_side(Side::Head) {
        head.keep_side(Side::Head);
    }

    let Some(base) = base else {
        return history.keep_branch(branch);
    };
    if are_the_same || base.has_side(Side::Base) {
        base.keep_side(Side::Base);
    }

    // Both sides of an A/B run carry the head's branch, so only a plain run tells the base's.
    let plain_run = base.runs.last().filter(|run| run.side.is_none());
    let base_branch = plain_run
        .map(|run| run.branch.as_str())
        .filter(|name| history.branches().contains(name));
    history.keep_branch(branch.or(base_branch));
}

/// The three datasets of a comparison.
pub struct Sides<'a> {
    pub base: Option<&'a Dataset>,
    pub head: &'a Dataset,
    pub history: &'a Dataset,
    /// For each of the history's runs, whether it may count as a baseline.
    pub is_earlier: Vec<bool>,
    pub rules: MetricRules<'a>,
    pub restarts: Restarts<'a>,
    pub notes: Vec<String>,
}

impl<'a> Sides<'a> {
    pub fn new(
        base: Option<&'a Dataset>,
        head: &'a Dataset,
        history: &'a Dataset,
        rules: MetricRules<'a>,
    ) -> Self {
        let datasets: Vec<_> = base.into_iter().chain([head, history]).collect();
        let mut notes = datasets
            .iter()
            .flat_map(|side| side.notes.clone())
            .collect();
        let restarts = rules.restarts(&datasets, &mut notes);

        // The head's own runs, and any after them, would carry its change into the baseline.
        let compared: Vec<_> = base
            .into_iter()
            .chain([head])
            .flat_map(|side| &side.runs)
            .collect();
        let head_time = head.runs.iter().filter_map(|run| run.time).max();
        let is_earlier = |run: &RunInfo| {
            let is_later = run
                .time
                .zip(head_time)
                .is_some_and(|(time, head)| time > head);
            !is_later && !compared.iter().any(|other| run.is_same_run(other))
        };

        Self {
            base,
            head,
            history,
            is_earlier: history.runs.iter().map(is_earlier).collect(),
            rules,
            restarts,
            notes,
        }
    }

    /// The base, or else the history.
    pub fn baseline(&self) -> &'a Dataset {
        self.base.unwrap_or(self.history)
    }

    /// The series that get a verdict: the head's, and those that it should have had.
    pub fn expected(&self) -> BTreeSet<&'a SeriesKey> {
        let of_baseline = match self.base {
            Some(base) => base.series.iter().collect(),
            None => self.still_reporting(),
        };

        let all = self.head.series.iter().chain(of_baseline);
        all.map(|series| &series.key).collect()
    }

    fn still_reporting(&self) -> Vec<&'a Series> {
        let latest_runs: Vec<usize> = (0..self.is_earlier.len())
            .rev()
            .filter(|&run| self.is_earlier[run])
            .take(RETIRED_AFTER)
            .collect();

        let reports = |series: &&Series| {
            let mut points = series.points.iter().rev();
            points.any(|point| latest_runs.contains(&point.run))
        };
        self.history.series.iter().filter(reports).collect()
    }
}
