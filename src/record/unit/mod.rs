//! Units: how they are spelled, which of them convert, and where a metric's name holds one.

mod in_name;
mod parse;
mod shown;
mod spellings;
#[cfg(test)]
mod tests;
mod words;

pub use in_name::{NamedUnit, split_unit};
pub use parse::{Dimension, Unit};
pub use shown::ShownUnit;
#[allow(unused_imports)]
pub(super) use spellings::Kind;
#[allow(unused_imports)]
pub(super) use words::{Word, words};
