//! The run view: a run's grid as it fills in, and the recent runs to choose from.

mod actions;
mod panel;
mod recent;
mod screen;
mod tracker;

pub use panel::RunPanels;
pub use screen::RunScreen;
