//! Records against a plan: what became of each cell.

mod outcome;
mod place;
mod ready;

pub use outcome::{CellReport, Evidence, Outcome, Report, Source};
pub use ready::ready;
