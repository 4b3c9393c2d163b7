//! Keeps a tool's tests apart where only their settings differ.

use std::collections::HashSet;

use itertools::Itertools;

use crate::catalog::Args;
use crate::record::{Info, MetricInfo, Record, SeriesKey};
use crate::text;

/// Where records would fall into one series though they ran with other settings, adds the settings
/// that differ to each one's metric: `pp512 n_threads=4`.
pub fn tell_apart(records: &mut [Record]) {
    let with_settings = records
        .iter_mut()
        .filter(|record| !record.info(Info::Reader).is_empty())
        .filter_map(|record| Some((settings(record)?, record)));
    let by_series = with_settings.into_group_map_by(|(_, record)| SeriesKey {
        os: String::new(),
        ..SeriesKey::of(record)
    });

    for series in by_series.into_values() {
        let differing = differing_keys(series.iter().map(|(settings, _)| settings));

        for (settings, record) in series {
            let suffix =
                text::settings(settings.iter().filter(|(key, _)| differing.contains(*key)));
            if !suffix.is_empty() {
                record.metric.name += &format!(" {suffix}");
            }
        }
    }
}

fn settings(record: &Record) -> Option<Args> {
    serde_json::from_str(record.metric_info(MetricInfo::Settings)).ok()
}

fn differing_keys<'a>(all: impl Iterator<Item = &'a Args>) -> HashSet<String> {
    let mut differing = HashSet::new();

    for (a, b) in all.tuple_windows() {
        let keys = a.keys().chain(b.keys());
        differing.extend(keys.filter(|key| a.get(*key) != b.get(*key)).cloned());
    }
    differing
}
