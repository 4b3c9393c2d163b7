//! A run that has started: polling it, laying its jobs over its cells, retrying and cancelling it.

mod board;
mod by_names;
mod by_plan;
mod control;
mod follower;
mod snapshot;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
mod tile;
mod watcher;

pub use board::Board;
pub use control::{cancel, retry};
pub use tile::{StagedJob, Tile};
pub use watcher::{BoardSource, RunView, Watcher};
