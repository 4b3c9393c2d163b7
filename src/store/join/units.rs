//! Splits a family by its units and names, and converts what stays together.

use std::collections::HashMap;
use std::sync::Arc;

use itertools::Itertools;

use super::entry::{Entry, grouped_by};
use crate::record::Unit;
use crate::store::series::{Detail, Point};

/// Values this many times apart are more likely in two units, as 0.8 and 40% are, than a change.
const OTHER_UNIT: f64 = 20.0;

/// A new name for a metric or a device continues its series. But two names in one run are two
/// things, whatever they look like. Entries must be sorted by run.
pub fn split_by_name(entries: Vec<Entry>) -> Vec<Vec<Entry>> {
    let share_a_run = entries.iter().tuple_windows().any(|(a, b)| {
        let is_one_run = a.role == b.role && a.point.run == b.point.run;
        is_one_run && (a.label.metric != b.label.metric || a.label.key.device != b.label.key.device)
    });
    if !share_a_run {
        return vec![entries];
    }

    grouped_by(entries, |entry| {
        (entry.label.metric.clone(), entry.label.key.device.clone())
    })
}

/// Units that don't convert are never compared.
pub fn split_by_dimension(entries: Vec<Entry>) -> Vec<Vec<Entry>> {
    let assumed = assumed_units(&entries);

    grouped_by(entries, |entry| {
        let dimension = unit_of(entry, &assumed).map(|unit| unit.dimension().clone());
        (dimension, entry.label.false_unit.clone())
    })
}

/// The unit of each name, for records that state none. A tool that starts to state its unit seldom
/// changes it just then, so that is the first one stated, unless the values say otherwise.
fn assumed_units(entries: &[Entry]) -> HashMap<String, Unit> {
    let (stated, bare): (Vec<_>, Vec<_>) =
        entries.iter().partition(|entry| entry.label.unit.is_some());
    let last_of_each_name = bare
        .into_iter()
        .rev()
        .unique_by(|&entry| &entry.label.metric);

    let assume = |bare: &Entry| {
        let is_of_name = |entry: &&&Entry| entry.label.metric == bare.label.metric;
        let mut of_name = stated.iter().filter(is_of_name).peekable();
        let unit = of_name.peek()?.label.unit.clone()?;

        let mut in_unit = of_name.filter(|entry| entry.label.unit.as_ref() == Some(&unit));
        let fits = in_unit.any(|entry| are_of_a_size(entry.point.value, bare.point.value));
        fits.then(|| (bare.label.metric.clone(), unit.clone()))
    };
    last_of_each_name.filter_map(assume).collect()
}

fn are_of_a_size(a: f64, b: f64) -> bool {
    a == 0.0 || b == 0.0 || (1.0 / OTHER_UNIT..OTHER_UNIT).contains(&(a / b).abs())
}

fn unit_of<'a>(entry: &'a Entry, assumed: &'a HashMap<String, Unit>) -> Option<&'a Unit> {
    entry
        .label
        .unit
        .as_ref()
        .or_else(|| assumed.get(&entry.label.metric))
}

/// Puts every value in the latest unit that is stated, and has every detail say so.
pub fn convert(entries: &mut [Entry]) {
    let assumed = assumed_units(entries);
    let stated = entries
        .iter()
        .rev()
        .find(|entry| entry.label.unit.is_some());
    let Some(target) = stated.map(|entry| entry.label.clone()) else {
        return;
    };

    let mut relabelled = Relabelled::default();
    for entry in entries {
        if entry.label.unit_text != target.unit_text {
            let units = unit_of(entry, &assumed).zip(target.unit.as_ref());
            let value = entry.point.value;
            entry.point.value = units
                .and_then(|(from, to)| from.convert(value, to))
                .unwrap_or(value);
        }
        relabelled.set_unit(&mut entry.point, &target.unit_text);
    }
}

/// The last detail that was given another unit, and what it became. Neighbours mostly share one.
#[derive(Default)]
struct Relabelled {
    old: Arc<Detail>,
    new: Arc<Detail>,
}

impl Relabelled {
    fn set_unit(&mut self, point: &mut Point, unit: &str) {
        if point.detail.unit == unit {
            return;
        }

        if !Arc::ptr_eq(&self.old, &point.detail) {
            self.old = point.detail.clone();
            self.new = Arc::new(Detail {
                unit: unit.into(),
                ..Detail::clone(&self.old)
            });
        }
        point.detail = self.new.clone();
    }
}
