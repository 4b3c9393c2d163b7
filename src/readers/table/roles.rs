//! What a column's name says of it.

use itertools::Itertools;

use crate::readers::private::is_private;
use crate::record::{direction, split_unit};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Role {
    /// In a long table: the name of the row's metric, its value, its unit and its direction.
    Metric,
    Value,
    Unit,
    Better,
    /// Such as `time_unit`, which holds the unit of the columns with `time` in their name.
    UnitOfSome,

    Test,
    Model,
    Config,
    Device,
    Os,

    Date,
    Commit,
    Branch,
    Status,

    /// In a wide table: the values of the metric that the column is named after.
    Measure,
    Setting,
    /// It counts repetitions, names a person, or is a spread or a remark.
    Unused,
}

/// Each role's names, as [`key`] spells them.
const NAMES: [(Role, &str); 19] = [
    (Role::Metric, "metric metric_name measure"),
    (Role::Value, "value values metric_value measurement"),
    (Role::Unit, "unit units metric_unit"),
    (Role::Better, "better direction"),
    (
        Role::Test,
        "benchmark benchmark_name bench test test_name name case test_case command",
    ),
    (Role::Model, "model model_name model_id"),
    (Role::Config, "config configuration backend"),
    (Role::Device, "device device_name"),
    (Role::Os, "os"),
    (
        Role::Date,
        "date datetime date_time timestamp time_stamp created_at run_date commit_date day",
    ),
    (
        Role::Commit,
        "commit sha git_sha head_sha commit_sha commit_hash commit_id git_commit git_hash",
    ),
    (Role::Branch, "branch head_branch git_branch"),
    (Role::Status, "status outcome"),
    (
        Role::Setting,
        "bs tp pp dp ctx context qps_target request_rate lr learning_rate bits seq sparsity",
    ),
    (Role::Unused, COUNTERS),
    (Role::Unused, "id index idx"),
    (
        Role::Unused,
        "tester owner contact engineer reviewer submitter maintainer assignee user_name run_by \
         tested_by measured_by created_by submitted_by triggered_by host hostname host_name",
    ),
    (Role::Unused, "iterations runs reps repeats"),
    (
        Role::Unused,
        "note notes comment comments remark remarks description message",
    ),
];

const COUNTERS: &str = "run run_id trial rep repeat repetition round iteration iter seed";

/// The first word that makes any column a setting.
const SETTING_MARK: &str = "setting";
/// What a benchmark is given. Its `size` is a setting, even with a unit.
const INPUTS: &str = "input image img message msg payload problem block chunk buffer array matrix";

/// The words that start or end the name of a setting whose values are numbers.
const SETTING_STARTS: &str = "n num batch";
const SETTING_ENDS: &str =
    "batch concurrency gpus len length resolution threads version workers streams";
const SPREADS: &str = "std stddev stdev stderr sd variance";

/// None where only the column's cells can tell.
pub fn role_of(name: &str) -> Option<Role> {
    let named = split_unit(name);
    let whole = key(name);
    let words = whole.split('_').collect_vec();
    let by_name = |key: &str| Some(NAMES.iter().find(|(_, names)| lists(names, key))?.0);

    let is_spread = words.iter().any(|word| lists(SPREADS, word));
    let is_setting = lists(SETTING_STARTS, words[0]) || lists(SETTING_ENDS, words[words.len() - 1]);
    let is_count = matches!(whole.as_str(), "n" | "batch" | "batch_size");
    let is_input = matches!(words[..], [of, "size", ..] if lists(INPUTS, of));
    let is_measure = named.unit.is_some() || direction(name, "").is_some();

    match by_name(&whole).or_else(|| by_name(&key(&named.stem)).filter(|&it| it == Role::Value)) {
        Some(role) => Some(role),
        None if name.is_empty() || whole.starts_with("unnamed") => Some(Role::Unused),
        None if words[0] == SETTING_MARK || is_input => Some(Role::Setting),
        None if is_spread || (is_private(name, "") && !is_measure) => Some(Role::Unused),
        None if is_count || (is_setting && !is_measure) => Some(Role::Setting),
        None => is_measure.then_some(Role::Measure),
    }
}

pub fn counts_repeats(name: &str) -> bool {
    lists(COUNTERS, &key(name))
}

/// `commit_hash` for `Commit Hash` and `commitHash`.
pub fn key(name: &str) -> String {
    let mut spaced = String::new();
    for (before, letter) in " ".chars().chain(name.chars()).tuple_windows() {
        if before.is_lowercase() && letter.is_uppercase() {
            spaced.push(' ');
        }
        spaced.extend(letter.to_lowercase());
    }

    let words = spaced.split(|c: char| !c.is_alphanumeric());
    words.filter(|word| !word.is_empty()).join("_")
}

/// Whether a word is among those of a text.
pub fn lists(words: &str, word: &str) -> bool {
    words.split(' ').any(|listed| listed == word)
}
