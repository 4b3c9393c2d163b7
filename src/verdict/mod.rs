//! Statistics: which changes are real. docs/statistics.md explains the methods in prose.
//!
//! [`compare`] sets a head against a baseline, and [`history`] follows each series over time.
//! A comparison goes through `runs/` (which runs count), `weigh` and `method/` (one series),
//! `decide` (the report as a whole) and `gate` (limits).

mod changes;
mod coincidence;
mod compare;
mod comparison;
mod decide;
mod differences;
mod failures;
mod few_runs;
mod gate;
mod history;
mod latest;
mod method;
mod power;
mod rules;
mod runs;
mod scale;
mod scope;
mod silence;
mod stats;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
mod trend;
mod weigh;
mod wording;

pub use compare::compare;
pub use comparison::{Comparison, Judged, Verdict};
pub use history::{DEFAULT_RUNS, History, history, smallest_change_in};
pub use latest::{latest, levels_differ};
pub use rules::MetricRules;
pub use runs::{Compared, check_branch, prepare_history};
pub use trend::Trend;
