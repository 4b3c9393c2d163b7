//! Splits a family by its units and names, and converts what stays together.

use std::collections::HashMap;
use std::sync::Arc;

use itertools::Itertools;

use super::entry::{Entry, grouped_by};
use crate::record::Unit;
use crate::store::series::{Detail, Point};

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
        Some(unit_of(entry, &assumed)?.dimension().clone())
    })
}

/// The unit of each name, for records that state none: the first that any record of that name
/// states. A tool that starts to state its unit seldom changes it just then.
fn assumed_units(entries: &[Entry]) -> HashMap<String, Unit> {
    let mut assumed = HashMap::new();
    if entries.iter().all(|entry| entry.label.unit.is_some()) {
        return assumed;
    }

    for Entry { label, .. } in entries {
        if let Some(unit) = &label.unit
            && !assumed.contains_key(&label.metric)
        {
            assumed.insert(label.metric.clone(), unit.clone());
        }
    }
    assumed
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
