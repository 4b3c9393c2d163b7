//! Takes every series out of the datasets, and puts its points back under the series they are of.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::copies::{drop_dated_copies, without_copies};
use super::entry::{Entry, Role, are_alike, entries, grouped_by};
use super::family::NameParts;
use super::naming::{Distinctions, Names};
use super::units::{convert, split_by_dimension, split_by_name};
use super::workloads::defining_keys;
use crate::catalog::Catalog;
use crate::record::SeriesKey;
use crate::store::dataset::Dataset;
use crate::store::series::{Point, Series};
use crate::text::some_of;

/// Makes the series of a history, and of the sides that are compared with it, the head last.
///
/// Afterwards each has one point for a run and job, and has the same name and unit in every
/// dataset. Doing it again changes nothing.
pub fn join_series(catalog: &Catalog, history: &mut Dataset, sides: &mut [&mut Dataset]) {
    let mut datasets = BTreeMap::from([(Role::History, history)]);
    for (position, side) in sides.iter_mut().enumerate() {
        datasets.insert(Role::Side(position), side);
    }

    let mut joiner = Joiner::default();
    for members in take_families(catalog, &mut datasets).into_values() {
        let of_member =
            |Member { role, series, name }| entries(series, &name, role, &datasets[&role].runs);
        joiner.add_family(members.into_iter().flat_map(of_member).collect());
    }

    for (role, dataset) in &mut datasets {
        dataset.series = joiner.series.remove(role).unwrap_or_default();
        dataset.series.sort_unstable_by(|a, b| a.key.cmp(&b.key));
    }
    if let Some(last) = datasets.values_mut().next_back() {
        last.notes.extend(joiner.notes.into_iter().unique());
    }
}

/// A series as it was read.
struct Member {
    role: Role,
    series: Series,
    name: NameParts,
}

fn take_families(
    catalog: &Catalog,
    datasets: &mut BTreeMap<Role, &mut Dataset>,
) -> BTreeMap<SeriesKey, Vec<Member>> {
    let mut families: BTreeMap<_, Vec<_>> = BTreeMap::new();

    for (&role, dataset) in datasets {
        for series in std::mem::take(&mut dataset.series) {
            let name = NameParts::of(&series.key, catalog);
            let family = families.entry(name.family.clone()).or_default();
            family.push(Member { role, series, name });
        }
    }
    families
}

#[derive(Default)]
struct Joiner {
    names: Names,
    series: BTreeMap<Role, Vec<Series>>,
    notes: Vec<String>,
}

impl Joiner {
    fn add_family(&mut self, mut family: Vec<Entry>) {
        family.sort_by_key(|entry| (entry.role, entry.point.run, entry.point.job));
        drop_dated_copies(&mut family);

        if are_alike(&family) {
            convert(&mut family);
            let nothing = Distinctions {
                settings: &[],
                by_unit: false,
            };
            return self.add_series(family, &nothing);
        }

        let by_dimension = split_by_dimension(without_copies(family)).into_iter();
        let groups = by_dimension.flat_map(split_by_name).collect_vec();
        let ambiguous = self.names_with_several_units(&groups);

        for group in groups {
            let by_unit = group
                .last()
                .is_some_and(|entry| ambiguous.contains(&entry.label.key));
            self.add_workloads(group, by_unit);
        }
    }

    /// The names that several groups would go by, as their units don't convert. Each gets a note.
    fn names_with_several_units(&mut self, groups: &[Vec<Entry>]) -> Vec<SeriesKey> {
        let latest = groups.iter().filter_map(|group| Some(&group.last()?.label));
        let keys = latest
            .clone()
            .map(|label| label.key.clone())
            .duplicates()
            .collect_vec();

        for key in &keys {
            let of_name = latest.clone().filter(|label| label.key == *key);
            let units = some_of(
                of_name.map(|label| {
                    if label.unit.is_some() {
                        &label.unit_text
                    } else {
                        "none"
                    }
                }),
                4,
            );
            self.notes.push(format!(
                "'{}' comes in units that don't convert ({units}), so each is a series of its own",
                key.metric
            ));
        }
        keys
    }

    fn add_workloads(&mut self, mut entries: Vec<Entry>, by_unit: bool) {
        convert(&mut entries);
        let keys = defining_keys(&entries);
        let workload = |entry: &Entry| -> Vec<Option<String>> {
            keys.iter()
                .map(|key| entry.setting(key).map(Into::into))
                .collect()
        };

        let distinctions = Distinctions {
            settings: &keys,
            by_unit,
        };
        for of_workload in grouped_by(entries, workload) {
            self.add_series(of_workload, &distinctions);
        }
    }

    fn add_series(&mut self, entries: Vec<Entry>, distinctions: &Distinctions) {
        let Some(latest) = entries.last() else {
            return;
        };
        let key = self.names.give(&latest.label, distinctions);

        for of_dataset in entries.chunk_by(|a, b| a.role == b.role) {
            let by_job = of_dataset
                .chunk_by(|a, b| (a.point.run, a.point.job) == (b.point.run, b.point.job));
            let mut points = Vec::with_capacity(of_dataset.len());
            points.extend(by_job.map(mean_point));

            let series = Series {
                key: key.clone(),
                points,
            };
            self.series
                .entry(of_dataset[0].role)
                .or_default()
                .push(series);
        }
    }
}

/// One job can run on several phones of a pool. They count alike.
fn mean_point(of_job: &[Entry]) -> Point {
    let share = |entry: &Entry| entry.point.value / of_job.len() as f64;

    Point {
        value: of_job.iter().map(share).sum(),
        ..of_job[0].point.clone()
    }
}
