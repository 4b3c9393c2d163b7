//! What the catalog and the caller say about a series: its direction, its tolerance, and where it starts afresh.

use crate::catalog::{Baseline, Better, Catalog, covers};
use crate::order::Order;
use crate::record::direction;
use crate::store::{Dataset, RunInfo, Series, SeriesKey};
use crate::text::glob;

const DEFAULT_TOLERANCE: f64 = 0.1;

#[derive(Clone, Copy)]
pub struct MetricRules<'a> {
    pub catalog: &'a Catalog,
    /// Outranks the catalog's.
    pub tolerance: Option<f64>,
}

impl<'a> MetricRules<'a> {
    fn stated<T>(
        &self,
        key: &SeriesKey,
        part: fn(&crate::catalog::MetricRule) -> Option<T>,
    ) -> Option<T> {
        self.catalog
            .metrics
            .iter()
            .filter(|(pattern, _)| glob(pattern, &key.metric))
            .find_map(|(_, rule)| part(rule))
    }

    /// The catalog's word, else the record's, else what the metric's name or unit suggests.
    pub fn better(&self, series: &Series) -> Better {
        let detail = series.detail();
        let guess = || direction(&format!("{} {}", series.key.metric, detail.unit));
        self.stated(&series.key, |rule| rule.better)
            .or(detail.better)
            .unwrap_or_else(guess)
    }

    pub fn tolerance(&self, key: &SeriesKey) -> f64 {
        self.tolerance
            .or_else(|| self.stated(key, |rule| rule.tolerance))
            .unwrap_or(DEFAULT_TOLERANCE)
    }

    /// Five steady runs can still all sit half a percent off: a warmer room, another memory layout. Whoever sets
    /// a tighter tolerance knows their machine to be steadier.
    pub fn floor(&self, key: &SeriesKey) -> f64 {
        self.tolerance(key).min(DEFAULT_TOLERANCE) / 20.0
    }

    /// The catalog's baselines, each with the first run of its commit. One that no run measured gets a note.
    pub fn restarts(&self, datasets: &[&'a Dataset], notes: &mut Vec<String>) -> Restarts<'a> {
        let mut found = Vec::new();
        for baseline in &self.catalog.baselines {
            let start = baseline.commit.to_ascii_lowercase();
            match datasets.iter().flat_map(|dataset| &dataset.runs).filter(|run| run.commit.starts_with(&start)).min() {
                Some(first) => found.push((baseline, first)),
                None => notes
                    .push(format!("No run here is of commit {start}, so the catalog's baseline there is not applied")),
            }
        }
        found.order_by_key(|restart| restart.1);
        Restarts(self.catalog, found)
    }
}

pub struct Restarts<'a>(&'a Catalog, Vec<(&'a Baseline, &'a RunInfo)>);

impl<'a> Restarts<'a> {
    /// Oldest first.
    pub fn of(&self, key: &SeriesKey) -> Vec<(&'a Baseline, &'a RunInfo)> {
        let on_device = |pattern: &str| {
            let mut variants = self.0.variants_reporting(&key.device);
            covers(pattern, &key.device.to_string())
                || variants.any(|variant| variant.is_covered_by(pattern))
        };
        let applies = |(b, _): &&(&Baseline, &RunInfo)| {
            covers(&b.model, &key.model)
                && covers(&b.config, &key.config)
                && covers(&b.metric, &key.metric)
                && on_device(&b.device)
        };
        self.1.iter().filter(applies).copied().collect()
    }
}
