//! Finds the settings that define a workload, by how they vary.
//!
//! A request rate takes several values within one run, and the same ones in the next. A job's link
//! is new in each run. A setting that changes once, or differs between the sides, is the change
//! under test. Only the first kind splits a series, even where each of its values has a run of its
//! own: `alternation.rs` finds those.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use itertools::Itertools;

use super::alternation::{alternates, moves_results};
use super::entry::{Entry, Role};
use crate::plan::Side;
use crate::record::{IMPORTED_SETTING, Info, SUITE_SETTING};
use crate::store::run::{DAY, RunInfo};

/// With fewer occasions it can't be seen whether values come again.
const ENOUGH_OCCASIONS: usize = 3;
/// Short of always, since a few values come again by chance, and a sweep can gain or lose a few.
const MOSTLY: f64 = 0.75;
/// Each key takes a pass over the series. A serving benchmark has about a hundred.
const MOST_KEYS: usize = 256;
/// This many hexadecimal digits in a row are a hash, a time or a serial number.
const ID_DIGITS: usize = 8;

/// The results that were measured together. Without a run's id, each file is read as a run, but one
/// sweep is often several files.
#[derive(PartialEq, Eq, Hash)]
enum Occasion<'a> {
    Run(RunInfo),
    Commit(&'a str, Option<Side>),
    /// A commit of another tool's history, which has fewer settings than a tool's own results.
    Imported(&'a str),
    WholeSide(Role, Option<Side>),
    Day(i64),
}

impl<'a> Occasion<'a> {
    fn of(entry: &Entry<'a>) -> Self {
        let run = entry.run;
        match (entry.role, run.time) {
            _ if entry.setting(IMPORTED_SETTING).is_some() => Self::Imported(&run.commit),
            _ if run.id.is_some() => Self::Run(run.identity()),
            _ if !run.commit.is_empty() => Self::Commit(&run.commit, run.side),
            (Role::Side(_), _) => Self::WholeSide(entry.role, run.side),
            (Role::History, Some(time)) => Self::Day(time / DAY),
            (Role::History, None) => Self::Run(run.identity()),
        }
    }

    /// Whether one version of the tool made all its results. Only then does a setting that some of
    /// them lack mark another workload, and not an older tool.
    fn is_of_one_tool(&self) -> bool {
        matches!(self, Self::Run(_) | Self::Commit(..) | Self::Imported(_))
    }
}

/// The keys of as few settings as it takes to tell a family's workloads apart.
pub fn defining_keys(entries: &[Entry]) -> Vec<String> {
    let by_occasion = entries
        .iter()
        .into_group_map_by(|entry| Occasion::of(entry));
    let keys = changing_keys(entries);

    let mut chosen = Vec::new();
    if has_several_programs(entries) {
        chosen.push(Info::Program.key());
    }

    for key in swept_keys(&keys, &by_occasion, entries) {
        let before = workloads(&chosen, &by_occasion);
        chosen.push(key);
        if workloads(&chosen, &by_occasion) == before {
            chosen.pop();
        }
    }

    // A sweep can also take a run for each value.
    for key in keys {
        if alternates_within_a_workload(key, &chosen, entries) {
            chosen.push(key);
        }
    }
    chosen
        .into_iter()
        .sorted_unstable()
        .map(Into::into)
        .collect()
}

/// The keys whose value isn't always the same. A description often varies with the setting that it
/// describes, so those with short values go first.
fn changing_keys<'a>(entries: &'a [Entry]) -> Vec<&'a str> {
    let labels = entries
        .iter()
        .map(|entry| &entry.label)
        .unique_by(|label| Rc::as_ptr(label));
    let sightings = labels.flat_map(|label| label.settings.keys()).counts();
    let commonest = sightings
        .into_iter()
        .sorted_unstable_by_key(|&(key, times)| (Reverse(times), key))
        .take(MOST_KEYS);

    let changes = |key: &&str| !entries.iter().map(|entry| entry.setting(key)).all_equal();
    let keys = commonest.map(|(key, _)| key.as_str()).filter(changes);
    keys.sorted_by_cached_key(|&key| (longest_value(key, entries), key))
        .collect()
}

/// The keys that take several values on one occasion, those whose values come again first.
///
/// The suite goes before all, as it is the one that an imported history and new results both have.
fn swept_keys<'a>(keys: &[&'a str], by_occasion: &ByOccasion, entries: &[Entry]) -> Vec<&'a str> {
    let is_swept = |key: &&str| {
        let is_reading = || {
            !comes_each_time(key, by_occasion) && !moves_results(key, &entries.iter().collect_vec())
        };
        let is_sure = *key != Info::ProgramFolder.key() && varies_on_an_occasion(key, by_occasion);
        is_sure && !is_new_each_time(key, by_occasion) && !is_reading()
    };

    let swept = keys.iter().copied().filter(is_swept);
    swept
        .sorted_by_cached_key(|key| (*key != SUITE_SETTING, !comes_each_time(key, by_occasion)))
        .collect()
}

fn alternates_within_a_workload(key: &str, chosen: &[&str], entries: &[Entry]) -> bool {
    let by_workload = entries
        .iter()
        .into_group_map_by(|entry| chosen.iter().map(|key| entry.setting(key)).collect_vec());

    let mut workloads = by_workload.values();
    workloads.any(|entries| alternates(key, entries) && moves_results(key, entries))
}

type ByOccasion<'a> = HashMap<Occasion<'a>, Vec<&'a Entry<'a>>>;

/// Two programs are two things even if they never run together, unless each is a side of its own.
fn has_several_programs(entries: &[Entry]) -> bool {
    let programs = entries.iter().filter_map(|entry| {
        let program = entry.setting(Info::Program.key())?;
        Some(((entry.role, entry.run.side), program))
    });

    programs
        .into_group_map()
        .values()
        .any(|programs| !programs.iter().all_equal())
}

fn varies_on_an_occasion(key: &str, by_occasion: &ByOccasion) -> bool {
    by_occasion.iter().any(|(occasion, entries)| {
        let values = entries.iter().map(|entry| entry.setting(key));
        !values
            .filter(|value| value.is_some() || occasion.is_of_one_tool())
            .all_equal()
    })
}

/// The values that a setting takes on each occasion that has it.
fn values_by_occasion<'a>(key: &str, by_occasion: &ByOccasion<'a>) -> Vec<HashSet<&'a str>> {
    let values = |entries: &Vec<&'a Entry>| {
        entries
            .iter()
            .filter_map(|entry| entry.setting(key))
            .collect::<HashSet<_>>()
    };
    by_occasion
        .values()
        .map(values)
        .filter(|values| !values.is_empty())
        .collect()
}

fn is_new_each_time(key: &str, by_occasion: &ByOccasion) -> bool {
    let values = values_by_occasion(key, by_occasion);
    let sightings: usize = values.iter().map(HashSet::len).sum();
    let distinct: HashSet<_> = values.iter().flatten().copied().collect();

    if values.len() < ENOUGH_OCCASIONS {
        let none_comes_again = distinct.len() == sightings;
        return none_comes_again && distinct.into_iter().all(looks_like_an_id);
    }
    distinct.len() as f64 > MOSTLY * sightings as f64
}

/// Whether some value comes on most occasions, as none of a reading like the battery's level does.
fn comes_each_time(key: &str, by_occasion: &ByOccasion) -> bool {
    let values = values_by_occasion(key, by_occasion);
    let mut sightings = values.iter().flatten().counts().into_values();

    sightings.any(|times| times as f64 >= MOSTLY * values.len() as f64)
}

/// Whether a value is a link, a hash, a serial number or a time. A round number is a size.
pub fn looks_like_an_id(value: &str) -> bool {
    let is_round = value
        .parse::<u64>()
        .is_ok_and(|number| number % 1000 == 0 || number % 1024 == 0);
    let mut digit_runs = value.split(|c: char| !c.is_ascii_hexdigit());

    value.contains("://")
        || value.starts_with("arn:")
        || (!is_round && digit_runs.any(|digits| digits.len() >= ID_DIGITS))
        || (value.contains(':') && crate::time::parse(value).is_some())
}

fn longest_value(key: &str, entries: &[Entry]) -> Option<usize> {
    entries
        .iter()
        .filter_map(|entry| entry.setting(key))
        .map(str::len)
        .max()
}

/// How many workloads these settings tell apart, added up over the occasions.
fn workloads(keys: &[&str], by_occasion: &ByOccasion) -> usize {
    let on_occasion = |entries: &Vec<&Entry>| {
        let values = entries
            .iter()
            .map(|entry| keys.iter().map(|key| entry.setting(key)).collect_vec());
        values.unique().count()
    };
    by_occasion.values().map(on_occasion).sum()
}
