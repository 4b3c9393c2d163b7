//! Bytes → records. Each format is one file in `formats/`, behind the `Reader` trait.

pub mod archive;
mod content;
pub mod farm;
mod files;
mod formats;
mod llama_settings;
mod objects;
mod reader;
mod tell_apart;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tool_tests;
mod unread;

pub use content::{Content, read};
pub use files::{FileErrors, Visit, is_result_name};
pub use objects::{MAX_DEPTH, Objects};
pub use tell_apart::tell_apart;
pub use unread::Unread;
