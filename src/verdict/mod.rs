//! Statistics: which changes are real. docs/statistics.md explains the methods in prose.
//!
//! [`compare`] sets a head against a baseline, and [`history`] follows each series over time.

mod changes;
mod coincidence;
mod compare;
mod comparison;
mod decide;
mod estimate;
mod failures;
mod history;
mod latest;
mod power;
mod rules;
mod scale;
mod sides;
mod silence;
mod stats;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
mod trend;
mod weigh;

pub use compare::compare;
pub use comparison::{Comparison, Judged, Verdict};
pub use history::{DEFAULT_RUNS, History, history, smallest_change_in};
pub use latest::{latest, levels_differ};
pub use rules::MetricRules;
pub use sides::choose_runs;
pub use trend::Trend;
