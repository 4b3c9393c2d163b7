//! A point on its way from the series that it was read into to the one that it belongs to.

use std::collections::HashMap;
use std::rc::Rc;

use super::family::NameParts;
use crate::record::{SeriesKey, Settings, Unit};
use crate::store::run::RunInfo;
use crate::store::series::{Detail, Point, Series};

/// What a dataset is to a comparison.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Role {
    History,
    /// The base or the head, by its position.
    Side(usize),
}

pub struct Entry<'a> {
    pub role: Role,
    pub run: &'a RunInfo,
    pub point: Point,
    pub label: Rc<Label>,
}

impl Entry<'_> {
    pub fn setting(&self, key: &str) -> Option<&str> {
        self.label.settings.get(key).map(String::as_str)
    }
}

/// What a record said that it measured. Many entries share one.
pub struct Label {
    pub key: SeriesKey,
    /// The metric's name without settings.
    pub metric: String,
    /// The record's own unit, or else the one in its name. Empty if it has neither.
    pub unit_text: String,
    pub unit: Option<Unit>,
    /// What looks like a unit in the name, where the record states another kind: `copy(KB)` in ns.
    pub false_unit: Option<String>,
    pub settings: Settings,
}

impl Label {
    fn new(key: &SeriesKey, name: &NameParts, detail: &Detail) -> Self {
        let unit_text = match detail.unit.trim() {
            "" => name.unit.clone().unwrap_or_default(),
            stated => stated.into(),
        };

        let unit = Unit::parse(&unit_text);
        let is_false = |named: &String| {
            let units = Unit::parse(named).zip(unit.as_ref());
            units.is_some_and(|(named, stated)| named.dimension() != stated.dimension())
        };

        Self {
            false_unit: name.unit.clone().filter(is_false),
            key: key.clone(),
            metric: name.metric.clone(),
            unit,
            unit_text,
            settings: name.settings_with(key, detail),
        }
    }
}

pub fn entries<'a>(
    series: Series,
    name: &NameParts,
    role: Role,
    runs: &'a [RunInfo],
) -> Vec<Entry<'a>> {
    let mut labels: HashMap<(&str, &str), Rc<Label>> = HashMap::new();
    let mut entries: Vec<Entry> = Vec::with_capacity(series.points.len());

    for point in &series.points {
        let detail = &point.detail;
        let label = match entries.last() {
            Some(last) if std::sync::Arc::ptr_eq(&last.point.detail, detail) => &last.label,
            _ => labels
                .entry((&detail.unit, &detail.settings))
                .or_insert_with(|| Rc::new(Label::new(&series.key, name, detail))),
        };

        entries.push(Entry {
            role,
            run: &runs[point.run],
            point: point.clone(),
            label: label.clone(),
        });
    }
    entries
}

/// Whether all entries say the same, as those of most families do.
pub fn are_alike(entries: &[Entry]) -> bool {
    let is_alike = |a: &Label, b: &Label| {
        a.key == b.key && a.unit_text == b.unit_text && a.settings == b.settings
    };

    entries.windows(2).all(|pair| {
        Rc::ptr_eq(&pair[0].label, &pair[1].label) || is_alike(&pair[0].label, &pair[1].label)
    })
}

/// The entries with the same key, each group in its old order.
pub fn grouped_by<'a, K: std::hash::Hash + Eq>(
    entries: Vec<Entry<'a>>,
    key: impl Fn(&Entry) -> K,
) -> Vec<Vec<Entry<'a>>> {
    let mut groups = indexmap::IndexMap::<K, Vec<Entry>>::new();
    for entry in entries {
        groups.entry(key(&entry)).or_default().push(entry);
    }
    groups.into_values().collect()
}
