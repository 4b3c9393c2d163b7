//! The settings that differ between two stretches of a series.

use itertools::Itertools;

use crate::record::{BENCHMARK_SETTING, IMPORTED_SETTING, Info, Settings, settings_in};
use crate::store::{Point, looks_like_an_id};
use crate::text::some_of;

/// More would bury the verdict.
const MOST_SHOWN: usize = 4;
const UNSET: &str = "unset";

/// The config's args that differ, such as `q 8 → 4`.
pub fn changed_args(before: &[&Point], after: &[&Point]) -> Option<String> {
    differences(before, after, |point| &point.detail.args)
}

/// What the tool or the record says of its run that differs.
pub fn changed_settings(before: &[&Point], after: &[&Point]) -> Option<String> {
    differences(before, after, |point| &point.detail.settings)
}

fn differences(before: &[&Point], after: &[&Point], json: fn(&Point) -> &String) -> Option<String> {
    let (last, first) = (json(before.last()?), json(after.first()?));
    // Results that state no settings at all, as those of an older bundle, may have had any.
    if last == first || last.is_empty() || first.is_empty() {
        return None;
    }

    let distinct = |points: &[&Point]| -> Vec<Settings> {
        points
            .iter()
            .map(|point| json(point))
            .unique()
            .map(|text| settings_in(text))
            .collect()
    };
    let (old, new) = (distinct(before), distinct(after));
    // An imported history has kept few settings, so it may have had any of the others.
    let has_import = old.iter().any(|it| it.contains_key(IMPORTED_SETTING));

    let change = |key: &String| {
        let (from, to) = (steady_value(&old, key)?, steady_value(&new, key)?);
        let is_telling = from != to && !looks_like_an_id(from) && !looks_like_an_id(to);
        let is_only_named = (has_import || key == BENCHMARK_SETTING) && [from, to].contains(&UNSET);
        // Each side is mostly built in a folder of its own.
        let is_folder = key == Info::ProgramFolder.key();
        (is_telling && !is_only_named && !is_folder).then(|| format!("{key} {from} → {to}"))
    };
    let keys = old.iter().chain(&new).flat_map(Settings::keys).unique();
    let changes = keys.filter_map(change).collect_vec();

    (!changes.is_empty()).then(|| some_of(changes, MOST_SHOWN))
}

/// None for a setting that varies within the stretch, and so explains no step.
fn steady_value<'a>(all: &'a [Settings], key: &str) -> Option<&'a str> {
    let mut values = all
        .iter()
        .map(|settings| settings.get(key).map_or(UNSET, String::as_str));
    values.all_equal_value().ok()
}
