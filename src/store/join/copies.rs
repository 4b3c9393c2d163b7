//! Results that come twice. As two runs they would seem to have no noise.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::entry::Entry;
use crate::record::{IMPORTED_SETTING, PRINTED_SETTING};
use crate::store::run::DAY;

/// A tool's CSV may round a value to six digits, and its JSON each sample.
const ROUNDING: f64 = 1e-5;

/// The first run with each absolute value. Its bits sort as it does.
type RunsBySize = BTreeMap<u64, usize>;

/// A file that a tool has dated may lie beside a copy, such as `latest.json` or its CSV. The second
/// alone proves nothing, since quick runs can share one, so the value must be the same too.
pub fn drop_dated_copies(entries: &mut Vec<Entry>) {
    let mut seen: HashMap<_, RunsBySize> = HashMap::new();

    entries.retain(|entry| {
        let (run, point) = (entry.run, &entry.point);
        let Some(time) = run.time.filter(|it| !run.file.is_empty() && it % DAY != 0) else {
            return true;
        };

        let workload = (entry.label.key.clone(), entry.label.settings.clone());
        let result = (
            entry.role,
            time,
            run.commit.clone(),
            workload,
            point.value < 0.0,
        );
        let runs = seen.entry(result).or_default();

        let size = |share: f64| (point.value.abs() * share).to_bits();
        let alike = runs
            .range(size(1.0 - ROUNDING)..=size(1.0 + ROUNDING))
            .next();
        let is_copy = alike.is_some_and(|(_, &other)| other != point.run);
        runs.entry(size(1.0)).or_insert(point.run);
        !is_copy
    });
}

/// Those in another form, which therefore differ in their settings.
pub fn without_copies(entries: Vec<Entry>) -> Vec<Entry> {
    without_printed_copies(without_bare_copies(entries))
}

/// A folder often has a tool's JSON and also the table that the same run printed. A table that was
/// saved without its date is taken for a copy of any JSON of its commit.
fn without_printed_copies(mut entries: Vec<Entry>) -> Vec<Entry> {
    let is_printed = |entry: &Entry| entry.setting(PRINTED_SETTING).is_some();
    if !entries.iter().any(is_printed) {
        return entries;
    }

    let place = |entry: &Entry, time: Option<i64>| {
        let run = entry.run;
        let time = time.filter(|_| run.id.is_none());
        (entry.role, run.id, run.side, run.commit.clone(), time)
    };
    let is_json = |entry: &&Entry| !is_printed(entry) && entry.setting(IMPORTED_SETTING).is_none();
    let of_json: HashSet<_> = (entries.iter().filter(is_json))
        .flat_map(|entry| [place(entry, entry.run.time), place(entry, None)])
        .collect();

    entries.retain(|it| !is_printed(it) || !of_json.contains(&place(it, it.run.time)));
    entries
}

/// A bundle of 0.1.0 has no settings. Read together with its store, each result comes once with
/// them and once without.
fn without_bare_copies(mut entries: Vec<Entry>) -> Vec<Entry> {
    let result = |entry: &Entry| {
        (
            entry.role,
            entry.point.run,
            entry.point.job,
            entry.point.value.to_bits(),
        )
    };
    let is_bare = |entry: &Entry| entry.point.detail.settings.is_empty();

    if entries.iter().any(is_bare) {
        let described: HashSet<_> = entries
            .iter()
            .filter(|entry| !is_bare(entry))
            .map(result)
            .collect();
        entries.retain(|entry| !is_bare(entry) || !described.contains(&result(entry)));
    }
    entries
}
