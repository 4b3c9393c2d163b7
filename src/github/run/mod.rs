//! A run from start to end: what to send, which run that made, and what its jobs say about each cell.

mod again;
mod board;
mod fetch;
mod find;
mod follow;
mod inputs;
mod launch;
mod preflight;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

pub use again::rerun_command;
pub use board::{Board, Tile};
pub use fetch::{catalog_of_run, download_artifact, read_run, result_artifacts, visit_results};
pub use follow::{Follower, cancel, retry};
pub use inputs::{Dispatch, by_workflow, dispatches};
pub use launch::{Started, launch};
pub use preflight::{Launch, pin_base, prepare, repository_catalog, target};
#[allow(unused_imports, reason = "only the page uses them")]
pub use {again::request_for, follow::Snapshot};
