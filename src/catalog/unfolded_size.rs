//! Counts what a catalog's sweeps and variants would unfold to, and refuses too much.

use super::finding::Findings;
use super::format::{CatalogFile, Config, Device};
use super::weight;

/// A few short lists multiply into millions of configs. GitHub's matrix holds 256 jobs, so this
/// is already several runs' worth.
const MAX_CONFIGS: usize = 1000;
/// Our own limit. It has room for the most configs with two hundred args each.
const MAX_BYTES: usize = 32 << 20;

/// Whether the file is small enough to unfold. If not, a finding names the table that is too much.
pub fn check_unfolded_size(file: &CatalogFile, findings: &mut Findings) -> bool {
    let mut configs: usize = 0;
    let mut bytes: usize = 0;

    for (name, config) in &file.config_tables {
        let copies = combinations(config);
        configs = configs.saturating_add(copies);
        bytes = bytes.saturating_add(copies.saturating_mul(config_weight(name, config)));

        if configs > MAX_CONFIGS {
            let cause =
                format!("With '{name}' the catalog is over the limit of {MAX_CONFIGS} configs");
            findings.error(&["configs", name], cause, "Sweep fewer values.");
            return false;
        }
        if bytes > MAX_BYTES {
            let next = "Each config of a sweep has a copy of the table. Shorten it, or sweep less.";
            findings.error(&["configs", name], too_heavy(name), next);
            return false;
        }
    }

    for (name, device) in &file.device_tables {
        bytes = bytes.saturating_add(variants_weight(name, device));

        if bytes > MAX_BYTES {
            let next = "Each variant has a copy of the table. Shorten it, or list fewer variants.";
            findings.error(&["devices", name], too_heavy(name), next);
            return false;
        }
    }
    true
}

fn too_heavy(name: &str) -> String {
    let mebibytes = MAX_BYTES >> 20;
    format!("With '{name}' the catalog unfolds to over the limit of {mebibytes} MiB")
}

fn combinations(config: &Config) -> usize {
    let lengths = config.sweep.values().map(|values| values.len().max(1));
    lengths.fold(1, usize::saturating_mul)
}

/// Of an average config of the table. A swept value goes into both its args and its name.
fn config_weight(name: &str, config: &Config) -> usize {
    let swept = config.sweep.iter().map(|(key, values)| {
        let average = weight::of_values(values) / values.len().max(1);
        2 * (weight::of_text(key) + average)
    });

    2 * weight::of_text(name)
        + weight::of_text(&config.about)
        + weight::of_texts(&config.platforms)
        + weight::of_texts(&config.needs)
        + weight::of_args(&config.args)
        + swept.sum::<usize>()
}

/// Of what the variants inherit. What is their own is in the text, which has its own limit.
fn variants_weight(name: &str, device: &Device) -> usize {
    let shared = &device.shared;
    let inherited = weight::of_text(name)
        + weight::of_text(&device.about)
        + weight::of_text(&device.platform)
        + weight::of_texts(&shared.traits)
        + weight::of_texts(&shared.reports_as)
        + weight::of_values(&shared.pools)
        + weight::of_args(&shared.args);

    inherited.saturating_mul(device.variants.len().max(1))
}
