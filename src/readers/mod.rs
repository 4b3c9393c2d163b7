//! Bytes → records: one file a format.

pub mod archive;
mod content;
pub mod farm;
mod files;
mod google;
mod jetpack;
mod llama_bench;
mod minibench;
mod objects;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
mod v3;
mod xctest;

pub use content::{Content, Unread, is_result_name, read, tell_apart};
pub use files::{FileErrors, Visit};
pub use objects::{MAX_DEPTH, Objects};
pub use v3::record as v3_record;
