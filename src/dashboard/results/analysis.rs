//! One branch's history, with what is known of each series.

use std::collections::HashMap;
use std::sync::Arc;

use itertools::Itertools;

use super::filter::{Filter, Filterable};
use super::result_set::ResultSet;
use super::status::{AlertOn, Finding, SeriesStatus, Standing};
use crate::record::SeriesKey;
use crate::store::{Dataset, FailedRun, RunInfo, Series};
use crate::verdict::{self, AlertState, Alerts, DEFAULT_RUNS, History, MetricRules};
use crate::verdict::{PresentLevel, Trend};

/// All the costly work is done once, here. A change of filter only picks from it.
pub struct Analysis {
    pub results: Arc<ResultSet>,
    /// As the link names it. Empty for the one with most runs.
    pub branch: String,
    pub dataset: Dataset,
    /// What `benchmatrix history` and `benchmatrix alerts` give.
    pub history: History,
    pub alerts: Alerts,
    /// The latest failure of each cell that has never given a result.
    unmeasured: Vec<FailedRun>,
    /// In the order of the dataset's series, as the history's trends are.
    states: Vec<SeriesState>,
}

struct SeriesState {
    standing: Standing,
    level: PresentLevel,
    is_suspected: bool,
    /// The indexes of the runs in which it failed.
    failed_runs: Vec<usize>,
}

#[derive(Clone, Copy)]
pub struct AnalysedSeries<'a> {
    pub series: &'a Series,
    pub trend: &'a Trend,
    pub standing: &'a Standing,
    pub level: PresentLevel,
    /// That level is an alert's, which is yet to be confirmed.
    pub is_suspected: bool,
    failed_runs: &'a [usize],
}

impl Analysis {
    pub fn new(results: Arc<ResultSet>, branch: &str) -> Self {
        let catalog = &*results.catalog;
        let rules = MetricRules::of(catalog);
        let named = Some(branch).filter(|name| !name.is_empty());

        let dataset = verdict::prepare_history(results.history(), catalog, named);
        let history = verdict::history(&dataset, rules, DEFAULT_RUNS);
        let alerts = verdict::alerts(results.all.clone(), rules, named);

        let mut failures: HashMap<&SeriesKey, Vec<&FailedRun>> = HashMap::new();
        let mut unmeasured = Vec::new();
        for failure in &dataset.failures {
            let struck = dataset.struck_by(failure, catalog);
            if struck.is_empty() {
                unmeasured.push(failure);
            }
            for series in struck {
                failures.entry(&series.key).or_default().push(failure);
            }
        }

        let alerts_on = by_series(&alerts);
        let state = |(series, trend): (&Series, &Trend)| {
            let alerts = alerts_on.get(&series.key).map_or(&[][..], Vec::as_slice);
            let failures = failures.get(&series.key).map_or(&[][..], Vec::as_slice);
            let failure = failures
                .last()
                .and_then(|it| still_failing(it, series, &dataset.runs));
            let open = alerts.iter().find(|on| on.is_open());

            SeriesState {
                standing: Standing::new(trend, alerts, failure),
                level: PresentLevel::of(series, trend, open.map(|on| on.series.current)),
                is_suspected: open.is_some_and(|on| on.series.state == AlertState::Suspected),
                failed_runs: failures.iter().map(|failure| failure.run).collect(),
            }
        };

        let unmeasured = unmeasured
            .into_iter()
            .rev()
            .unique_by(|&failure| &failure.key);
        Self {
            states: dataset
                .series
                .iter()
                .zip(&history.series)
                .map(state)
                .collect(),
            unmeasured: unmeasured.cloned().collect(),
            branch: branch.into(),
            dataset,
            history,
            alerts,
            results,
        }
    }

    /// Every series, in the dataset's order.
    pub fn all(&self) -> impl Iterator<Item = AnalysedSeries<'_>> {
        (0..self.states.len()).map(|index| self.at(index))
    }

    pub fn at(&self, index: usize) -> AnalysedSeries<'_> {
        let state = &self.states[index];
        AnalysedSeries {
            series: &self.dataset.series[index],
            trend: &self.history.series[index],
            standing: &state.standing,
            level: state.level,
            is_suspected: state.is_suspected,
            failed_runs: &state.failed_runs,
        }
    }

    pub fn shows(&self, analysed: AnalysedSeries, filter: &Filter) -> bool {
        let measured = analysed.series.points.iter().map(|point| &point.run);
        let mut runs = measured.chain(analysed.failed_runs);

        filter.admits(&analysed.series.key)
            && analysed
                .standing
                .statuses()
                .any(|status| filter.admits_verdict(status.label()))
            && runs.any(|&run| filter.period.holds(&self.dataset.runs[run]))
    }

    /// The series that pass the filter, most urgent first.
    pub fn shown(&self, filter: &Filter) -> Vec<AnalysedSeries<'_>> {
        self.all()
            .filter(|&analysed| self.shows(analysed, filter))
            .sorted_by_key(|analysed| analysed.standing.status())
            .collect()
    }

    /// The cells that have only ever failed, and pass the filter.
    pub fn shown_unmeasured(&self, filter: &Filter) -> Vec<&FailedRun> {
        let is_shown = |failure: &&FailedRun| {
            filter.admits(&failure.key)
                && filter.admits_verdict(SeriesStatus::Failed.label())
                && filter.period.holds(&self.dataset.runs[failure.run])
        };
        self.unmeasured.iter().filter(is_shown).collect()
    }

    pub fn filterable(&self) -> Filterable {
        let of_series = self.dataset.series.iter().map(|series| &series.key);
        let of_failures = self.unmeasured.iter().map(|failure| &failure.key);

        let failed = self.unmeasured.iter().map(|_| SeriesStatus::Failed);
        let statuses = self.states.iter().flat_map(|it| it.standing.statuses());
        let statuses = statuses.chain(failed).chain([SeriesStatus::Regressed]);
        Filterable {
            keys: of_series.chain(of_failures).cloned().collect(),
            verdicts: statuses.sorted().dedup().map(SeriesStatus::label).collect(),
        }
    }
}

fn by_series(alerts: &Alerts) -> HashMap<&SeriesKey, Vec<AlertOn<'_>>> {
    let all = alerts.alerts.iter();
    all.flat_map(|alert| {
        alert
            .series
            .iter()
            .map(move |series| AlertOn { alert, series })
    })
    .into_group_map_by(|on| &on.series.key)
}

/// A failure counts until a later run, or a later attempt at its own, gives a result.
fn still_failing(failure: &FailedRun, series: &Series, runs: &[RunInfo]) -> Option<Finding> {
    let last = series.points.last()?.run;
    let attempt = |run: usize| Some((runs[run].id?, runs[run].attempt));
    let is_beside_a_result =
        failure.run == last || attempt(last).is_some_and(|it| Some(it) == attempt(failure.run));

    match is_beside_a_result {
        true => Some(SeriesStatus::PartlyFailed.because(&failure.cause)),
        false => (failure.run > last).then(|| SeriesStatus::Failed.because(&failure.cause)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dashboard::results::example::{ANALYSIS, RESULTS, analyse, during, filter};

    fn most_urgent(analysis: &Analysis) -> String {
        analysis.shown(&filter(""))[0].standing.describe()
    }

    /// The sample's nights, with these levels in place of its regressed series' own.
    fn with_levels(level_on: impl Fn(usize) -> f64) -> Arc<Analysis> {
        let key = &ANALYSIS.shown(&filter(""))[0].series.key;
        let mut all = RESULTS.history();
        let series = all.series.iter_mut().find(|it| it.key == *key).unwrap();
        for (night, point) in series.points.iter_mut().enumerate() {
            point.value = level_on(night) + 0.01 * (night % 3) as f64;
        }
        analyse(all)
    }

    #[test]
    fn the_most_urgent_series_come_first() {
        let shown = ANALYSIS.shown(&filter(""));
        let labels = shown.iter().map(|it| it.standing.status().label()).dedup();

        assert_eq!(
            labels.collect_vec(),
            ["regressed", "failed", "silent", "improved", "steady"]
        );
        assert_eq!(
            shown[1].standing.describe(),
            "failed: The model did not load"
        );
    }

    #[test]
    fn a_regression_has_its_date_and_commits_from_its_first_night() {
        let range = &ANALYSIS.alerts.alerts[0].range;

        for last in ["2026-02-16", "2026-02-17", "2026-03-01"] {
            let standing = most_urgent(&during("2026-01-01", last));
            assert!(
                standing.contains(&format!("% since 2026-02-16, {range}")),
                "{standing}"
            );
        }
    }

    #[test]
    fn a_small_gain_hides_no_regression() {
        let analysis = with_levels(|night| [10.0, 15.0, 13.0][night / 20]);
        assert!(most_urgent(&analysis).starts_with("regressed: +50.0% since 2026-01-21"));
        assert!(most_urgent(&analysis).contains("now +30.0%"));

        let change = analysis.shown(&filter(""))[0].trend.standing_change();
        assert_eq!(change.unwrap().point, 20);
    }

    #[test]
    fn a_blip_that_has_passed_hides_no_earlier_step() {
        // A step this early is too new for an alert.
        let analysis = with_levels(|night| match night {
            ..3 => 10.0,
            40 => 25.0,
            _ => 15.0,
        });

        let standing = most_urgent(&analysis);
        assert!(
            standing.starts_with("regressed: +50.0% since 2026-01-04"),
            "{standing}"
        );
    }

    #[test]
    fn a_failure_counts_until_the_next_result() {
        let failed = |day| {
            during("2026-01-01", day)
                .shown(&filter("verdict=failed"))
                .len()
        };
        assert_eq!([failed("2026-02-01"), failed("2026-02-02")], [1, 0]);
    }

    #[test]
    fn a_failure_beside_the_last_result_shows() {
        let mut all = during("2026-01-01", "2026-02-02").results.all.clone();
        all.failures[0].run += 1;

        let analysis = analyse(all);
        let shown = analysis.shown(&filter("verdict=partly failed"));
        let expected = "partly failed: The model did not load";
        assert_eq!(shown[0].standing.describe(), expected);
    }

    #[test]
    fn dates_hide_series_and_change_no_status() {
        let in_january = ANALYSIS.shown(&filter("to=2026-01-20"));
        assert_eq!(in_january[0].standing.status(), SeriesStatus::Regressed);

        let of_late = ANALYSIS.shown(&filter("from=2026-02-28"));
        assert_eq!(
            of_late.len(),
            in_january.len() - 1,
            "the silent one has no run then"
        );
    }
}
