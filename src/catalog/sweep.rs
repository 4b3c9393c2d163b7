//! Unfolds a config's `sweep`: `cpu` with `sweep = { threads = [4, 8] }` gives the configs
//! `cpu_threads4` and `cpu_threads8`.

use std::mem;

use indexmap::IndexMap;
use itertools::Itertools;
use serde_json::Value;

use super::finding::Findings;
use super::format::Config;
use crate::text;

/// Every config of the `[configs]` tables, in the file's order.
pub fn unfold_sweeps(tables: IndexMap<String, Config>, findings: &mut Findings) -> Vec<Config> {
    let mut configs = Vec::new();

    for (name, mut config) in tables {
        config.entry.clone_from(&name);
        config.name = name;
        configs.extend(unfold(config, findings));
    }

    configs
}

fn unfold(mut config: Config, findings: &mut Findings) -> Vec<Config> {
    let sweep = mem::take(&mut config.sweep);
    let (empty, swept): (Vec<_>, Vec<_>) = sweep.iter().partition(|(_, values)| values.is_empty());

    for (key, _) in empty {
        let path = ["configs", &config.entry, "sweep", key];
        let cause = format!("'{key}' has no values");
        findings.error(&path, cause, "List at least one.");
    }

    // With nothing swept there is one combination, which has no settings.
    let combinations = swept
        .into_iter()
        .map(|(key, values)| values.iter().map(move |value| (key, value)))
        .multi_cartesian_product();
    combinations
        .map(|settings| with_settings(&config, settings))
        .collect()
}

/// A copy that has the settings in its args and in its name: `cpu_threads4`, or `cpu_kv_f16`.
fn with_settings(config: &Config, settings: Vec<(&String, &Value)>) -> Config {
    let mut copy = config.clone();

    for (key, value) in settings {
        let word = text::plain(value);
        let is_number = word.starts_with(|c: char| c.is_ascii_digit());
        let gap = if is_number { "" } else { "_" };

        copy.name += &text::file_safe(&format!("_{key}{gap}{word}"));
        copy.args.insert(key.clone(), value.clone());
    }
    copy
}
