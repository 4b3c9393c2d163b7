//! Takes measurements: rounds of an A/B run, over an [`Executor`].
//!
//! An `assignment` turns a request into jobs. `rounds` gives each job's `trial` its turns, in which
//! a `meter` takes one run at a time. Only `local/` touches the machine.

mod assignment;
mod bisect;
mod executor;
mod job;
pub mod local;
mod meter;
mod order;
mod output;
mod rounds;
mod tally;
mod task;
#[cfg(test)]
mod tests;
mod trial;
mod version;

pub use assignment::{Assignment, Settings, planned_cells};
pub use bisect::{DEFAULT_MAX_RUNS, Hunt, Quest};
pub use executor::{Code, Executor, Stop};
pub use job::Job;
pub use order::Order;
pub use rounds::{Ending, Measured, Watcher, measure};
pub use trial::Trial;
pub use version::{Occasion, Version};
