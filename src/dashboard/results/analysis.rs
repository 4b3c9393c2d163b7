//! The results of one period, with what is known of each series.

use std::collections::HashMap;

use itertools::{Itertools, izip};

use super::filter::{Period, SeriesFilter};
use super::status::Standing;
use crate::catalog::Catalog;
use crate::dashboard::grid::Square;
use crate::record::SeriesKey;
use crate::store::{Dataset, FailedRun, Series};
use crate::verdict::{self, DEFAULT_RUNS, History, MetricRules, Trend};

/// All the costly work is done once, here. A change of filter only picks from it.
pub struct Analysis {
    pub dataset: Dataset,
    pub history: History,
    /// The latest failure of each cell that has never given a result.
    pub unmeasured: Vec<FailedRun>,
    /// These two are in the order of the dataset's series, as the history's trends are.
    standings: Vec<Standing>,
    squares: Vec<Square>,
}

#[derive(Clone, Copy)]
pub struct AnalysedSeries<'a> {
    pub series: &'a Series,
    pub trend: &'a Trend,
    pub standing: &'a Standing,
    pub square: &'a Square,
}

impl Analysis {
    pub fn new(all: &Dataset, catalog: &Catalog, period: &Period) -> Self {
        let dataset = period.select(all, catalog);
        let rules = MetricRules::of(catalog);
        let history = verdict::history(&dataset, rules, DEFAULT_RUNS);
        let jumps = verdict::latest(&dataset, &history, rules);
        let OpenFailures { causes, unmeasured } = OpenFailures::find(&dataset, catalog);

        let mut standings = Vec::new();
        let mut squares = Vec::new();
        for (series, trend, jump) in izip!(&dataset.series, &history.series, jumps) {
            let jump = jump.map(|(verdict, change)| Standing::jumped(verdict, change));
            let standing = match causes.get(&series.key) {
                Some(cause) => Standing::failed(cause),
                None => Standing::of_trend(trend, jump),
            };

            squares.push(standing.square(series, trend));
            standings.push(standing);
        }

        Self {
            dataset,
            history,
            unmeasured,
            standings,
            squares,
        }
    }

    /// Every series, in the dataset's order.
    pub fn all(&self) -> impl Iterator<Item = AnalysedSeries<'_>> {
        (0..self.standings.len()).map(|index| AnalysedSeries {
            series: &self.dataset.series[index],
            trend: &self.history.series[index],
            standing: &self.standings[index],
            square: &self.squares[index],
        })
    }

    /// The series that pass the filter, most urgent first.
    pub fn shown(&self, filter: &SeriesFilter) -> Vec<AnalysedSeries<'_>> {
        self.all()
            .filter(|analysed| filter.admits(&analysed.series.key))
            .sorted_by_key(|analysed| analysed.standing.status)
            .collect()
    }
}

/// The failures that no result has followed.
struct OpenFailures<'a> {
    /// The latest cause for each series that has failed since its last result.
    causes: HashMap<&'a SeriesKey, &'a str>,
    unmeasured: Vec<FailedRun>,
}

impl<'a> OpenFailures<'a> {
    fn find(dataset: &'a Dataset, catalog: &Catalog) -> Self {
        let mut causes = HashMap::new();
        let mut unmeasured = Vec::new();

        for failure in dataset.failures.iter().rev() {
            let struck = dataset.struck_by(failure, catalog);
            if struck.is_empty() {
                unmeasured.push(failure);
            }

            for series in struck {
                let last_result = series.points.last();
                if last_result.is_some_and(|point| point.run < failure.run) {
                    causes.entry(&series.key).or_insert(failure.cause.as_str());
                }
            }
        }

        let unmeasured = unmeasured.into_iter().unique_by(|&failure| &failure.key);
        Self {
            causes,
            unmeasured: unmeasured.cloned().collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dashboard::results::example::{ANALYSIS, analyse, filter};
    use crate::dashboard::results::status::SeriesStatus;

    fn most_urgent(analysis: &Analysis) -> Standing {
        analysis.shown(&filter(""))[0].standing.clone()
    }

    #[test]
    fn the_most_urgent_series_come_first() {
        let shown = ANALYSIS.shown(&filter(""));
        let labels = shown.iter().map(|it| it.standing.status.label()).dedup();

        assert_eq!(
            labels.collect_vec(),
            ["regressed", "failed", "silent", "improved", "steady"]
        );
        assert_eq!(shown[1].square.detail, "failed: The model did not load");
    }

    #[test]
    fn a_regression_shows_in_its_first_run_and_later_as_a_change() {
        let first_night = most_urgent(&analyse("to=2026-02-16"));
        assert_eq!(first_night.status, SeriesStatus::Regressed);
        assert!(first_night.reason.ends_with("% in the last run"));

        assert!(most_urgent(&ANALYSIS).reason.ends_with("since 2026-02-16"));
    }

    #[test]
    fn a_failure_counts_until_the_next_result() {
        let has_failed = |day| {
            let analysis = analyse(&format!("to={day}"));
            let mut statuses = analysis.all().map(|it| it.standing.status);
            statuses.contains(&SeriesStatus::Failed)
        };

        assert!(has_failed("2026-02-01"));
        assert!(!has_failed("2026-02-02"));
    }

    #[test]
    fn a_cell_that_only_fails_is_listed_once() {
        let last_two_nights = analyse("from=2026-02-28");

        assert_eq!(last_two_nights.unmeasured.len(), 1);
        assert_eq!(most_urgent(&last_two_nights).status, SeriesStatus::New);
    }
}
