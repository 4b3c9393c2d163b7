//! Records against a plan: what became of each cell.

mod account;
mod attribution;
mod failure;
mod outcome;
mod ready;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

pub use account::{CellReport, FileRecords, Report};
pub use failure::failures_of_missing;
pub use outcome::{Evidence, Outcome};
pub use ready::{Readiness, ready};
