//! Names each series after its latest result, and adds what it takes to tell it from the others.

use std::collections::HashSet;

use super::entry::Label;
use crate::record::SeriesKey;

#[derive(Default)]
pub struct Names {
    taken: HashSet<SeriesKey>,
}

/// What sets a series apart from the rest of its family.
pub struct Distinctions<'a> {
    /// The keys of the settings that define its workload.
    pub settings: &'a [String],
    /// Whether another has its name, and a unit that doesn't convert to this one's.
    pub by_unit: bool,
}

impl Names {
    pub fn give(&mut self, latest: &Label, distinctions: &Distinctions) -> SeriesKey {
        let mut key = latest.key.clone();

        if distinctions.by_unit && !latest.unit_text.is_empty() {
            key.metric += &format!(" ({})", latest.unit_text);
        }
        for name in distinctions.settings {
            if let Some(value) = latest.settings.get(name)
                && !names_setting(&latest.key, name)
            {
                key.metric += &format!(" {name}={value}");
            }
        }

        // A record can come with the very name that was just made up for another series.
        let wanted = key.metric.clone();
        for number in 2.. {
            if self.taken.insert(key.clone()) {
                break;
            }
            key.metric = format!("{wanted} #{number}");
        }
        key
    }
}

fn names_setting(key: &SeriesKey, setting: &str) -> bool {
    let words = key.config.split(' ').chain(key.metric.split(' '));
    words
        .filter_map(|word| word.split_once('='))
        .any(|(name, _)| name == setting)
}
