//! The request view: pickers on one side, the matrix and its dispatch on the other.

mod draft;
mod form;
mod matrix;
mod picker;
mod preview;
mod screen;
mod send;
mod sender;

pub use screen::RequestScreen;
pub use sender::Sender;
