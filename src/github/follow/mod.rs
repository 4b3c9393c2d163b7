//! Following a run: polling it, and laying its jobs over its cells.

mod board;
mod follower;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
mod watcher;

pub use board::{Board, Tile};
pub use follower::{Follower, Snapshot, cancel, retry};
pub use watcher::{BoardSource, RunView, Watcher};
