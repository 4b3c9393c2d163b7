//! The signals that all views share, and the tools that tie a value to its inputs.

mod catalogs;
mod era;
mod shared;
mod sources;
mod task;

pub use era::{Era, Fleeting, Slot, watch};
pub use shared::{Shared, use_shared};
pub use task::{Task, TaskControl, TaskState};
