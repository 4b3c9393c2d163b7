//! Which series one of the catalog's rules or baselines is for.

use crate::catalog::{Catalog, MetricRule, covers};
use crate::record::{SeriesKey, Unit, split_unit};

/// Each part is a glob, or empty for all.
pub struct Scope<'a> {
    pub metric: &'a str,
    pub model: &'a str,
    pub config: &'a str,
    pub device: &'a str,
}

impl<'a> Scope<'a> {
    pub fn of_rule(metric: &'a str, rule: &'a MetricRule) -> Self {
        Self {
            metric,
            model: &rule.model,
            config: &rule.config,
            device: &rule.device,
        }
    }

    pub fn covers(&self, key: &SeriesKey, catalog: &Catalog) -> bool {
        covers(self.model, &key.model)
            && is_named(self.metric, &key.metric)
            && self.covers_config(&key.config, catalog)
            && self.covers_device(key, catalog)
    }

    /// A swept config also goes by the name of its entry.
    fn covers_config(&self, name: &str, catalog: &Catalog) -> bool {
        let mut configs = catalog.configs.iter();
        covers(self.config, name)
            || configs.any(|it| it.name == name && it.is_covered_by(self.config))
    }

    /// The pattern can name the device as results do, or as the catalog does.
    fn covers_device(&self, key: &SeriesKey, catalog: &Catalog) -> bool {
        let mut variants = catalog.variants_reporting(&key.device);
        covers(self.device, &key.device.to_string())
            || covers(self.device, &key.device.without_host().to_string())
            || variants.any(|it| it.is_covered_by(self.device))
    }
}

/// Whether a name or glob is for a metric. An empty one is for all.
///
/// A name needs neither the settings that set a series apart, nor the very same unit.
pub fn is_named(pattern: &str, metric: &str) -> bool {
    let name = without_settings(metric);
    if covers(pattern, metric) || covers(pattern, name) {
        return true;
    }

    let of_rule = split_unit(pattern);
    let of_series = split_unit(name);
    let dimension = |unit: &Option<String>| Some(Unit::parse(unit.as_ref()?)?.dimension().clone());
    let fits_unit =
        of_rule.unit.is_none() || dimension(&of_rule.unit) == dimension(&of_series.unit);
    fits_unit && covers(&of_rule.stem, &of_series.stem)
}

/// `ttft_ms` for `ttft_ms rate=4`.
pub fn without_settings(metric: &str) -> &str {
    let Some((to_first_key, _)) = metric.split_once('=') else {
        return metric;
    };
    to_first_key
        .rsplit_once(' ')
        .map_or(metric, |(name, _)| name)
}
