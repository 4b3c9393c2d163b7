//! Finds the commit that changed a series, over an `Executor`.
//!
//! `hunt` is the loop, a `lead` is one cell with the series that may have changed, and `answer`
//! says what came of it. The statistics are in `verdict/bisect/`.

mod answer;
mod hunt;
mod lead;
mod quest;
mod trail;
mod values;

pub use hunt::Hunt;
pub use quest::{DEFAULT_MAX_RUNS, Quest};
