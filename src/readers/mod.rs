//! Bytes → records. Each format is one file in `formats/`, behind the `Reader` trait.

pub mod archive;
mod cargo;
mod content;
mod earlier_copies;
pub mod farm;
mod figures;
mod file_results;
mod files;
mod formats;
mod frames;
mod google_counters;
mod home_folders;
mod leftovers;
mod llama;
pub mod llama_settings;
mod log;
mod logs;
mod namesakes;
mod packed;
mod patterns;
mod plain_text;
mod private;
mod reader;
mod repeats;
mod run_log;
mod serving;
mod split;
mod suites;
mod table;
mod tell_apart;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
mod tool_run;
mod unread;

#[cfg(test)]
pub use content::read;
pub use content::{Content, Found, ResultObject, read_printed, read_with};
pub use file_results::FileResults;
pub use files::{FileErrors, MOST_NAMED, Visit, is_hidden, is_result_name};
pub use frames::percentiles_of_stored;
pub use split::{BUNDLE_MARK, MAX_DEPTH, Objects};
pub use suites::in_suite;
pub use tell_apart::tell_apart;
pub use unread::{Caveats, Unread};
