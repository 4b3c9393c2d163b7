//! Statistics: which changes are real. docs/statistics.md explains the method in prose.

mod changes;
mod compare;
mod decide;
mod estimate;
mod history;
mod latest;
mod rules;
mod stats;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

pub use compare::{Comparison, Judged, Verdict, choose_runs, compare};
pub use history::{DEFAULT_RUNS, History, Trend, history, smallest_change_in};
pub use latest::{latest, levels_differ};
pub use rules::MetricRules;
