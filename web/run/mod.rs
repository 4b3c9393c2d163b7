//! The run view: a run's grid as it fills in, and the recent runs to choose from.

mod actions;
mod panel;
mod recent;
mod screen;
mod tracker;
mod verdict;

pub use panel::RunPanels;
pub use screen::RunScreen;
pub use tracker::{RunTracker, note_as_just_started};
