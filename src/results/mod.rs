//! Result files → v3 records, and records against a plan.

pub mod archive;
#[cfg(not(target_arch = "wasm32"))]
pub mod farm;
mod files;
mod objects;
mod place;
#[cfg(not(target_arch = "wasm32"))]
pub mod prepare;
mod readers;
mod ready;
mod record;
mod report;
pub mod store;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

pub use files::{Faults, Visit};
pub use objects::{MAX_DEPTH, Objects};
pub use readers::{Content, Unread, direction, is_result_name, read, tell_apart, v3_record};
pub use ready::ready;
pub use record::{FAILURE_METRIC, FailureKind, Record};
pub use report::{CellReport, Evidence, Outcome, Report, Source};
