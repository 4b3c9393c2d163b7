//! Units: how they are spelled, which of them convert, and where a metric's name holds one.

mod clues;
mod in_name;
mod parse;
mod shown;
mod spellings;
#[cfg(test)]
mod tests;
mod words;

pub(super) use clues::is_measure;
pub use in_name::split_unit;
pub use parse::{Dimension, Unit};
pub use shown::ShownUnit;
pub(super) use spellings::Kind;
pub(super) use words::{Word, words};
