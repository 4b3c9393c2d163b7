//! Unfolds a config's `sweep`: `cpu` with `sweep = { threads = [4, 8] }` gives the configs
//! `cpu_threads4` and `cpu_threads8`.

use std::mem;

use indexmap::IndexMap;
use itertools::iproduct;
use serde_json::Value;

use super::finding::Findings;
use super::format::Config;
use crate::text;

/// A few short lists multiply into millions of configs. GitHub's matrix holds 256 jobs, so this
/// is already several runs' worth.
const MAX_CONFIGS: usize = 1000;

/// Every config of the `[configs]` tables, in the file's order.
pub fn unfold_sweeps(tables: IndexMap<String, Config>, findings: &mut Findings) -> Vec<Config> {
    let mut configs = Vec::new();

    for (name, mut config) in tables {
        if combinations(&config) > MAX_CONFIGS - configs.len() {
            let cause =
                format!("With '{name}' the catalog is over the limit of {MAX_CONFIGS} configs");
            findings.error(&["configs", &name], cause, "Sweep fewer values.");
            continue;
        }

        config.entry.clone_from(&name);
        config.name = name;
        configs.extend(unfold(config, findings));
    }

    configs
}

fn combinations(config: &Config) -> usize {
    let lengths = config.sweep.values().map(|values| values.len().max(1));
    lengths.fold(1, usize::saturating_mul)
}

fn unfold(mut config: Config, findings: &mut Findings) -> Vec<Config> {
    let sweep = mem::take(&mut config.sweep);
    let entry = config.entry.clone();
    let mut unfolded = vec![config];

    for (key, values) in &sweep {
        if values.is_empty() {
            let path = ["configs", &entry, "sweep", key];
            findings.error(
                &path,
                format!("'{key}' has no values"),
                "List at least one.",
            );
            continue;
        }

        unfolded = iproduct!(&unfolded, values)
            .map(|(config, value)| with_setting(config, key, value))
            .collect();
    }

    unfolded
}

/// A copy that has the setting in its args and in its name: `cpu_threads4`, or `cpu_kv_f16`.
fn with_setting(config: &Config, key: &str, value: &Value) -> Config {
    let word = text::plain(value);
    let is_number = word.starts_with(|c: char| c.is_ascii_digit());
    let gap = if is_number { "" } else { "_" };

    let mut copy = config.clone();
    copy.name += &text::file_safe(&format!("_{key}{gap}{word}"));
    copy.args.insert(key.into(), value.clone());
    copy
}
