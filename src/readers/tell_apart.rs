//! Keeps a tool's tests apart where only their settings differ.

use std::collections::HashSet;

use itertools::Itertools;
use serde_json::Value;

use super::llama_settings::{as_number, is_default};
use crate::catalog::Args;
use crate::record::{Info, MetricInfo, Record, SeriesKey};
use crate::text;

struct Test<'a> {
    settings: Args,
    record: &'a mut Record,
}

/// Where records would fall into one series though they ran with other settings, adds the settings
/// that differ to each one's metric: `pp512 n_threads=4`.
pub fn tell_apart(records: &mut [Record]) {
    let tests = records.iter_mut().filter_map(Test::of);
    let by_series = tests.into_group_map_by(|test| SeriesKey {
        os: String::new(),
        ..SeriesKey::of(test.record)
    });

    for series in by_series.into_values() {
        let mut differing = differing_within_a_build(&series);
        differing.extend(differing_between_builds(&series));

        for Test { settings, record } in series {
            let suffix =
                text::settings(settings.iter().filter(|(key, _)| differing.contains(*key)));
            if !suffix.is_empty() {
                record.metric.name += &format!(" {suffix}");
            }
        }
    }
}

impl<'a> Test<'a> {
    fn of(record: &'a mut Record) -> Option<Self> {
        if !record.is_from_a_tool() {
            return None;
        }

        let settings = serde_json::from_str(record.metric_info(MetricInfo::Settings)).ok()?;
        Some(Self { settings, record })
    }
}

fn differing_within_a_build(series: &[Test]) -> HashSet<String> {
    let builds = series
        .iter()
        .into_group_map_by(|test| test.record.info(Info::BuildCommit));
    let neighbours = builds
        .values()
        .flat_map(|tests| tests.iter().tuple_windows());

    let mut differing = HashSet::new();
    for (a, b) in neighbours {
        let differs = |key: &&String| match (a.settings.get(*key), b.settings.get(*key)) {
            (Some(a), Some(b)) => !are_the_same(a, b),
            (Some(value), None) | (None, Some(value)) => !is_default(key, value),
            (None, None) => false,
        };
        let keys = a.settings.keys().chain(b.settings.keys());
        differing.extend(keys.filter(differs).cloned());
    }
    differing
}

/// A key that only some builds have, or a default that has moved, is no other test.
fn differing_between_builds(series: &[Test]) -> Vec<String> {
    let by_key = series
        .iter()
        .flat_map(|test| &test.settings)
        .into_group_map();

    let differs = |key: &str, values: &[&Value]| {
        let is_constant = values.iter().all(|value| are_the_same(value, values[0]));
        !is_constant && !values.iter().all(|value| is_default(key, value))
    };
    by_key
        .into_iter()
        .filter(|(key, values)| differs(key, values))
        .map(|(key, _)| key.clone())
        .collect()
}

/// `false` and `0` are the same flag, even for a key whose type isn't known.
fn are_the_same(a: &Value, b: &Value) -> bool {
    let has_flag = a.is_boolean() || b.is_boolean();
    a == b || (has_flag && as_number(a) == as_number(b))
}
