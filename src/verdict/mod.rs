//! Statistics: which changes are real. docs/statistics.md explains the method in prose.

mod bundle;
mod changes;
mod compare;
mod dataset;
mod decide;
mod estimate;
mod history;
mod ingest;
#[cfg(target_arch = "wasm32")]
mod latest;
mod lean;
mod rules;
mod stats;
mod stream;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

pub use compare::{Comparison, Judged, Verdict, choose_runs, compare};
pub use dataset::{Dataset, Key, Point, RunInfo, Series};
pub use history::{DEFAULT_RUNS, History, Trend, history, smallest_change_in};
pub use ingest::{Origin, Reader};
pub use rules::Rules;
pub use stream::FULL_WINDOW;
#[cfg(target_arch = "wasm32")]
pub use {
    dataset::Failure,
    latest::{latest, levels_differ},
};
