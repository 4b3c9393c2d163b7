//! The datasets of a comparison, set in relation.

use std::collections::{BTreeSet, HashSet};

use itertools::Itertools;

use super::choose::Compared;
use super::earlier::{Relation, relations};
use super::expected::{companions, has_many_commits, stopped_series};
use super::restarts::Restarts;
use crate::record::SeriesKey;
use crate::store::{Dataset, Series};
use crate::verdict::rules::MetricRules;

pub struct Sides<'a> {
    pub base: Option<&'a Dataset>,
    pub head: &'a Dataset,
    pub history: &'a Dataset,
    /// For each of the history's runs.
    pub(super) relations: Vec<Relation>,
    pub(super) stopped_in_head: HashSet<&'a SeriesKey>,
    pub rules: MetricRules<'a>,
    pub restarts: Restarts<'a>,
    pub notes: Vec<String>,
}

impl<'a> Sides<'a> {
    pub fn new(compared: &'a Compared, rules: MetricRules<'a>) -> Self {
        let Compared {
            base,
            head,
            history,
        } = compared;
        let datasets = base.iter().chain([head, history]).collect_vec();
        let mut notes = datasets
            .iter()
            .flat_map(|side| side.notes.clone())
            .collect();

        Self {
            base: base.as_ref(),
            head,
            history,
            relations: relations(history, base.as_ref(), head),
            stopped_in_head: stopped_series(head),
            rules,
            restarts: Restarts::find(rules, &datasets, &mut notes),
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
            Some(base) if has_many_commits(base) => companions(base, &self.of_head(), |_| true),
            Some(base) => base.series.iter().collect(),
            None => self.expected_by_history(),
        };

        let is_due = |series: &&Series| !self.head.continues_as_percentiles(&series.key);
        let all = self
            .head
            .series
            .iter()
            .chain(of_baseline.into_iter().filter(is_due));
        all.map(|series| &series.key).collect()
    }

    fn expected_by_history(&self) -> Vec<&'a Series> {
        let counts = |run: usize| {
            matches!(
                self.relations[run],
                Relation::Earlier | Relation::SameCommit
            )
        };
        let mut series = companions(self.history, &self.of_head(), counts);

        // The head can be one job's results, or those of the jobs that were run again.
        series.retain(|series| {
            let mut points = series.points.iter().rev();
            !points.any(|point| self.relations[point.run] == Relation::Head)
        });
        series
    }

    /// The baseline's series that the head measured or tried to.
    fn of_head(&self) -> Vec<&'a Series> {
        let measured = self
            .head
            .series
            .iter()
            .filter_map(|series| self.baseline().find(&series.key));
        let failures = self.head.failures.iter();
        let failed =
            failures.flat_map(|failure| self.baseline().struck_by(failure, self.rules.catalog));

        measured.chain(failed).collect()
    }
}
