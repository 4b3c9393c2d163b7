//! The verdict on rounds that went on until it was sure.
//!
//! A test that is made again after each round gets many chances to be wrong. `levels` says how
//! strict each look must be, `ranks` is the test, and `judge` gives the verdict.

mod judge;
mod levels;
mod ranks;

pub use judge::{FEWEST_ROUNDS, judge_rounds};
pub use levels::Levels;
