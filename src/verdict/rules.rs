//! What the catalog and the caller say about a series: its direction, its tolerance, and where it
//! starts afresh.

use crate::catalog::{Baseline, Better, Catalog, MetricRule, covers};
use crate::record::{SeriesKey, direction};
use crate::store::{Dataset, RunInfo, Series};
use crate::text::glob;

/// PyTorch's dashboard flags a move of 10%, so its users know this figure.
const DEFAULT_TOLERANCE: f64 = 0.1;

#[derive(Clone, Copy)]
pub struct MetricRules<'a> {
    pub catalog: &'a Catalog,
    /// Outranks the catalog's.
    pub tolerance: Option<f64>,
}

impl<'a> MetricRules<'a> {
    /// The catalog's word, else the record's, else what the metric's name or unit suggests.
    pub fn better(&self, series: &Series) -> Better {
        let detail = series.detail();
        let stated = self
            .stated(&series.key, |rule| rule.better)
            .or(detail.better);

        let known = stated.or_else(|| direction(&series.key.metric, &detail.unit));
        known.unwrap_or(Better::Lower)
    }

    /// The smallest change that matters, as a share.
    pub fn tolerance(&self, key: &SeriesKey) -> f64 {
        self.tolerance
            .or_else(|| self.stated(key, |rule| rule.tolerance))
            .unwrap_or(DEFAULT_TOLERANCE)
    }

    /// An error that every comparison is taken to have: a twentieth of the tolerance, and at most
    /// half a percent. Five steady runs can still all sit that far off, in a warmer room or with
    /// another memory layout. Whoever sets a tighter tolerance knows their machine to be steadier.
    pub fn floor(&self, key: &SeriesKey) -> f64 {
        self.tolerance(key).min(DEFAULT_TOLERANCE) / 20.0
    }

    /// The smallest step in a noisy history that starts a new level: a quarter of the tolerance.
    pub fn least_step(&self, key: &SeriesKey) -> f64 {
        self.tolerance(key) / 4.0
    }

    /// Finds the catalog's baselines among the runs. One that no run measured gets a note.
    pub fn restarts(&self, datasets: &[&'a Dataset], notes: &mut Vec<String>) -> Restarts<'a> {
        let mut all = Vec::new();

        for baseline in &self.catalog.baselines {
            let commit = baseline.commit.to_ascii_lowercase();
            let runs = datasets.iter().flat_map(|dataset| &dataset.runs);
            match runs.filter(|run| run.commit.starts_with(&commit)).min() {
                Some(first_run) => all.push(Restart {
                    baseline,
                    first_run,
                }),
                None => notes.push(format!(
                    "No run here is of commit {commit}, so the catalog's baseline there is not \
                     applied"
                )),
            }
        }

        all.sort_by_key(|restart| restart.first_run);
        Restarts {
            catalog: self.catalog,
            all,
        }
    }

    /// From the first rule that covers the metric and states this part.
    fn stated<T>(&self, key: &SeriesKey, part: fn(&MetricRule) -> Option<T>) -> Option<T> {
        let rules = self.catalog.metric_rules();
        rules
            .filter(|(pattern, _)| glob(pattern, &key.metric))
            .find_map(|(_, rule)| part(rule))
    }
}

/// One of the catalog's baselines, with the first run of its commit.
#[derive(Clone, Copy)]
pub struct Restart<'a> {
    pub baseline: &'a Baseline,
    pub first_run: &'a RunInfo,
}

pub struct Restarts<'a> {
    catalog: &'a Catalog,
    all: Vec<Restart<'a>>,
}

impl<'a> Restarts<'a> {
    /// Those that apply to a series, oldest first.
    pub fn of(&self, key: &SeriesKey) -> Vec<Restart<'a>> {
        let applies = |Restart { baseline, .. }: &Restart| {
            covers(&baseline.model, &key.model)
                && covers(&baseline.config, &key.config)
                && covers(&baseline.metric, &key.metric)
                && self.covers_device(&baseline.device, key)
        };
        self.all.iter().copied().filter(applies).collect()
    }

    /// The pattern can name the device as results do, or as the catalog does.
    fn covers_device(&self, pattern: &str, key: &SeriesKey) -> bool {
        let mut variants = self.catalog.variants_reporting(&key.device);
        covers(pattern, &key.device.to_string()) || variants.any(|it| it.is_covered_by(pattern))
    }
}
