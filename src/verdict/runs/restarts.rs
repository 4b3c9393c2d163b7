//! Where the catalog's baselines start a series afresh.

use crate::catalog::{AcceptedSeries, Baseline, Catalog};
use crate::record::SeriesKey;
use crate::store::{Dataset, RunInfo, RunPlace, Timeline};
use crate::verdict::rules::MetricRules;
use crate::verdict::same_series::is_same_series;
use crate::verdict::scope::Scope;

/// One of the catalog's baselines, with the first run of its commit.
#[derive(Clone, Copy)]
pub struct Restart<'a> {
    pub baseline: &'a Baseline,
    pub first: RunPlace<'a>,
}

pub struct Restarts<'a> {
    rules: MetricRules<'a>,
    timeline: Timeline<'a>,
    /// Oldest first.
    all: Vec<Restart<'a>>,
}

impl<'a> Restarts<'a> {
    /// Finds the catalog's baselines among the runs. One that no run measured gets a note.
    pub fn find(rules: MetricRules<'a>, datasets: &[&'a Dataset], notes: &mut Vec<String>) -> Self {
        let runs = datasets.iter().flat_map(|dataset| &dataset.runs);
        let timeline = Timeline::of(runs.clone());

        let mut all = Vec::new();
        for baseline in &rules.catalog.baselines {
            let commit = baseline.commit.to_ascii_lowercase();
            let of_commit = runs.clone().filter(|run| match commit.as_str() {
                "" => baseline.time.is_some() && run.time >= baseline.time,
                _ => run.commit.starts_with(&commit) || run.commit == baseline.commit,
            });
            match of_commit.map(|run| timeline.place(run)).min() {
                Some(first) => all.push(Restart { baseline, first }),
                // Acceptances pile up, and most results are of other commits.
                None if baseline.is_acceptance() => {}
                None => notes.push(format!(
                    "No run here is of commit {commit}, so the catalog's baseline there is not \
                     applied"
                )),
            }
        }

        all.sort_by_key(|restart| restart.first);
        Self {
            rules,
            timeline,
            all,
        }
    }

    /// Those that apply to a series, oldest first.
    pub fn of(&self, key: &SeriesKey) -> Vec<Restart<'a>> {
        let applies = |Restart { baseline, .. }: &Restart| {
            let scope = Scope {
                metric: &baseline.metric,
                model: &baseline.model,
                config: &baseline.config,
                device: &baseline.device,
            };
            scope.covers(key, self.rules.catalog)
                && (!baseline.is_acceptance()
                    || listed_series(baseline, key, self.rules.catalog).is_some())
        };
        self.all.iter().copied().filter(applies).collect()
    }

    /// The last one that applies to a series in this run.
    pub fn latest_for(&self, key: &SeriesKey, run: &'a RunInfo) -> Option<Restart<'a>> {
        self.of(key)
            .into_iter()
            .rfind(|restart| !self.is_before(run, restart))
    }

    pub fn is_before(&self, run: &'a RunInfo, restart: &Restart<'a>) -> bool {
        self.timeline.place(run) < restart.first
    }
}

/// Whether a series is one of those that an alert had when it was accepted.
pub fn listed_series<'a>(
    acceptance: &'a Baseline,
    key: &SeriesKey,
    catalog: &Catalog,
) -> Option<&'a AcceptedSeries> {
    let is_it = |listed: &AcceptedSeries| {
        let listed = SeriesKey {
            model: listed.model.clone(),
            config: listed.config.clone(),
            device: listed.device.as_str().into(),
            os: listed.os.clone(),
            metric: listed.metric.clone(),
        };
        is_same_series(&listed, key, catalog)
    };

    let mut all = acceptance.series.iter();
    all.find(|listed| listed.model == key.model && is_it(listed))
}
