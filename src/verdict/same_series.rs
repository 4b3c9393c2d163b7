//! Whether a name that was written down earlier is still that of a series.

use super::scope::without_settings;
use crate::catalog::Catalog;
use crate::record::{SeriesKey, Unit, split_unit};

/// A series goes by its latest name, whose unit or device may have been spelled otherwise.
pub fn is_same_series(a: &SeriesKey, b: &SeriesKey, catalog: &Catalog) -> bool {
    (&a.model, &a.config, &a.os) == (&b.model, &b.config, &b.os)
        && is_same_metric(&a.metric, &b.metric)
        && is_same_device(a, b, catalog)
}

pub fn is_same_device(a: &SeriesKey, b: &SeriesKey, catalog: &Catalog) -> bool {
    let label = |key: &SeriesKey| catalog.variant_named(&key.device).map(|it| it.label());
    a.device == b.device || label(a).is_some_and(|own| Some(own) == label(b))
}

fn is_same_metric(a: &str, b: &str) -> bool {
    if a == b {
        return true;
    }

    let [(name_a, settings_a), (name_b, settings_b)] =
        [a, b].map(|metric| metric.split_at(without_settings(metric).len()));
    let [a, b] = [name_a, name_b].map(split_unit);
    let dimension = |unit: &Option<String>| Some(Unit::parse(unit.as_ref()?)?.dimension().clone());
    let units_convert =
        a.unit.is_none() || b.unit.is_none() || dimension(&a.unit) == dimension(&b.unit);

    // A setting is named only where it sets the series apart from another.
    let settings_fit = settings_a == settings_b || settings_a.is_empty() || settings_b.is_empty();
    a.stem == b.stem && units_convert && settings_fit
}
