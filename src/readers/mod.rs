//! Bytes → records. Each format is one file in `formats/`, behind the `Reader` trait.

pub mod archive;
mod content;
mod earlier_copies;
pub mod farm;
mod file_results;
mod files;
mod formats;
mod frames;
mod leftovers;
pub mod llama_settings;
mod packed;
mod reader;
mod repeats;
mod split;
mod tell_apart;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
mod unread;

pub use content::{Content, Found, ResultObject, read};
pub use files::{FileErrors, MOST_NAMED, Visit, is_hidden, is_result_name};
pub use frames::percentiles_of_stored;
pub use split::{BUNDLE_MARK, MAX_DEPTH, Objects};
pub use tell_apart::tell_apart;
pub use unread::{Caveats, Unread};
