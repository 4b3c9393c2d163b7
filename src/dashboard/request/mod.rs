//! The values of the request view.

pub mod command;
pub mod form;
pub mod matrix;
pub mod notes;
pub mod picker;
pub mod preview;
pub mod progress;
pub mod submission;
