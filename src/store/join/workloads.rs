//! Finds the settings that define a workload, by how they vary.
//!
//! A request rate takes several values within one run, and the same ones in the next. A job's link
//! is new in each run. A setting that differs only from run to run, or between the sides, is the
//! change under test. Only the first kind splits a series.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use itertools::Itertools;

use super::alternation::{alternates, moves_results};
use super::entry::{Entry, Role};
use crate::plan::Side;
use crate::record::Info;
use crate::store::run::{DAY, RunInfo};

/// With fewer occasions it can't be seen whether values come again.
const ENOUGH_OCCASIONS: usize = 3;
/// Short of always, since a few values come again by chance, and a sweep can gain or lose a few.
const MOSTLY: f64 = 0.75;
/// This many hexadecimal digits in a row are a hash, a time or a serial number.
const ID_DIGITS: usize = 8;

/// The results that were measured together. Without a run's id, each file is read as a run, but one
/// sweep is often several files.
#[derive(PartialEq, Eq, Hash)]
enum Occasion<'a> {
    Run(RunInfo),
    Commit(&'a str, Option<Side>),
    WholeSide(Role, Option<Side>),
    Day(i64),
}

impl<'a> Occasion<'a> {
    fn of(entry: &Entry<'a>) -> Self {
        let run = entry.run;
        match (entry.role, run.time) {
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
        matches!(self, Self::Run(_) | Self::Commit(..))
    }
}

/// The keys of as few settings as it takes to tell a family's workloads apart.
pub fn defining_keys(entries: &[Entry]) -> Vec<String> {
    let by_occasion = entries
        .iter()
        .into_group_map_by(|entry| Occasion::of(entry));

    let mut chosen = Vec::new();
    if has_several_programs(entries) {
        chosen.push(Info::Program.key());
    }

    // A description often varies with the setting that it describes, so short values go first.
    let candidates = varying_keys(&by_occasion)
        .into_iter()
        .filter(|key| *key != Info::ProgramFolder.key())
        .filter(|key| {
            !is_new_each_time(key, &by_occasion) && !is_a_reading(key, &by_occasion, entries)
        })
        .sorted_by_cached_key(|key| longest_value(key, entries));
    for key in candidates {
        let before = workloads(&chosen, &by_occasion);
        chosen.push(key);
        if workloads(&chosen, &by_occasion) == before {
            chosen.pop();
        }
    }

    add_alternating_keys(&mut chosen, entries);
    chosen.into_iter().sorted().map(Into::into).collect()
}

/// A sweep can also take a run for each value.
fn add_alternating_keys<'a>(chosen: &mut Vec<&'a str>, entries: &'a [Entry]) {
    let labels = entries
        .iter()
        .map(|entry| &entry.label)
        .dedup_by(|a, b| Rc::ptr_eq(a, b));
    let keys: BTreeSet<_> = labels.flat_map(|label| label.settings.keys()).collect();
    let varies = |key: &&String| !entries.iter().map(|entry| entry.setting(key)).all_equal();

    for key in keys
        .into_iter()
        .filter(varies)
        .sorted_by_cached_key(|key| longest_value(key, entries))
    {
        let workload =
            |entry: &&'a Entry| chosen.iter().map(|key| entry.setting(key)).collect_vec();
        let by_workload = entries.iter().into_group_map_by(workload);

        if by_workload
            .values()
            .any(|entries| alternates(key, entries) && moves_results(key, entries))
        {
            chosen.push(key);
        }
    }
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

/// The settings that take several values on one occasion.
fn varying_keys<'a>(by_occasion: &ByOccasion<'a>) -> BTreeSet<&'a str> {
    let mut varying = BTreeSet::new();

    for (occasion, entries) in by_occasion.iter().filter(|(_, entries)| entries.len() > 1) {
        let keys = entries.iter().flat_map(|entry| entry.label.settings.keys());
        for key in keys.unique() {
            let mut values = entries
                .iter()
                .map(|entry| entry.setting(key))
                .filter(|value| value.is_some() || occasion.is_of_one_tool());
            if !values.all_equal() {
                varying.insert(key.as_str());
            }
        }
    }
    varying
}

fn is_new_each_time(key: &str, by_occasion: &ByOccasion) -> bool {
    let mut distinct = HashSet::new();
    let mut sightings = 0;
    let mut occasions = 0;
    for entries in by_occasion.values() {
        let values: HashSet<_> = entries
            .iter()
            .filter_map(|entry| entry.setting(key))
            .collect();
        sightings += values.len();
        occasions += usize::from(!values.is_empty());
        distinct.extend(values);
    }

    if occasions < ENOUGH_OCCASIONS {
        let none_comes_again = distinct.len() == sightings;
        return none_comes_again && distinct.into_iter().all(looks_like_an_id);
    }

    distinct.len() as f64 > MOSTLY * sightings as f64
}

/// A reading, such as the battery's level, has no value that comes each time, and the results don't
/// go by it.
fn is_a_reading(key: &str, by_occasion: &ByOccasion, entries: &[Entry]) -> bool {
    let values = |entries: &'_ Vec<&Entry>| -> HashSet<String> {
        entries
            .iter()
            .filter_map(|entry| entry.setting(key))
            .map(Into::into)
            .collect()
    };
    let by_occasion = by_occasion
        .values()
        .map(values)
        .filter(|values| !values.is_empty())
        .collect_vec();
    let most_sightings = by_occasion
        .iter()
        .flatten()
        .counts()
        .into_values()
        .max()
        .unwrap_or(0);

    (most_sightings as f64) < MOSTLY * by_occasion.len() as f64
        && !moves_results(key, &entries.iter().collect_vec())
}

/// Whether a value is a link, a hash, a serial number or a time.
pub fn looks_like_an_id(value: &str) -> bool {
    let mut digit_runs = value.split(|c: char| !c.is_ascii_hexdigit());

    value.contains("://")
        || value.starts_with("arn:")
        || digit_runs.any(|digits| digits.len() >= ID_DIGITS)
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
