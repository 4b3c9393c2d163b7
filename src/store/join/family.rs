//! What is left of a series' name without the parts that may change while it stays one series.

use crate::catalog::{Catalog, ReportedName};
use crate::readers::llama_settings::{is_default, respelled};
use crate::record::{SeriesKey, Settings, split_unit, usual_spelling};
use crate::store::series::Detail;
use crate::text::plain;

/// A series' name, taken apart.
pub struct NameParts {
    /// The same for all series that may be one.
    pub family: SeriesKey,
    /// The metric's name with its unit, but without settings.
    pub metric: String,
    /// The unit that is part of the metric's name.
    pub unit: Option<String>,
    /// Settings that are part of the name.
    settings: Settings,
}

impl NameParts {
    pub fn of(key: &SeriesKey, catalog: &Catalog) -> Self {
        let mut family = key.clone();
        family.device = usual_device(&key.device, catalog);

        let mut settings = Settings::new();
        if is_llama_test(&key.metric) {
            family.config = without_settings(&key.config, &mut settings);

            // A config names no defaults, but an older release knew fewer of them.
            settings.retain(|key, value| !is_default(key, &respelled(key, &value.as_str().into())));
            family.metric = without_settings(&key.metric, &mut settings);
        }

        let metric = std::mem::take(&mut family.metric);
        let named = split_unit(&metric);
        family.metric = named.stem;
        Self {
            family,
            metric,
            unit: named.unit,
            settings,
        }
    }

    /// All settings of a result under this name, each spelled one way.
    pub fn settings_with(&self, key: &SeriesKey, detail: &Detail) -> Settings {
        let mut settings = self.settings.clone();

        // A config that is named by its settings names only those that aren't defaults. Bundles of
        // 0.1.0 know no others, so the others must not count where that config is in use.
        if key.config == self.family.config {
            settings.extend(detail.settings());
        }

        if is_llama_test(&key.metric) {
            for (key, value) in &mut settings {
                *value = plain(&respelled(key, &value.as_str().into()));
            }
        }
        settings
    }
}

/// The catalog's name for a device that results call by another of its names.
fn usual_device(reported: &ReportedName, catalog: &Catalog) -> ReportedName {
    match catalog.variant_named(reported) {
        Some(variant) => variant.label().into(),
        None => reported.clone(),
    }
}

/// llama-bench's reader names a series by its settings, and stored results are under those names.
/// Its tests are called `pp512`, `tg128` and so on.
fn is_llama_test(metric: &str) -> bool {
    let tokens = metric
        .strip_prefix("pp")
        .or_else(|| metric.strip_prefix("tg"));
    tokens.is_some_and(|tokens| tokens.starts_with(|c: char| c.is_ascii_digit()))
}

/// Moves the `key=value` words at a name's end to `settings`. A value can hold spaces.
fn without_settings(name: &str, settings: &mut Settings) -> String {
    let mut kept = Vec::new();
    let mut last_key = None;

    for word in name.split(' ') {
        match (word.split_once('='), last_key) {
            (Some((key, value)), _) => {
                settings.insert(key.into(), usual_spelling(value));
                last_key = Some(key);
            }
            (None, Some(key)) => *settings.entry(key.into()).or_default() += &format!(" {word}"),
            (None, None) => kept.push(word),
        }
    }
    kept.join(" ")
}
