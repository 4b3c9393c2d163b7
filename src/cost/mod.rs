//! What a request will cost in device time, and whether that is within the catalog's budget.
//!
//! `pace` finds how long a cell's runs take, `rounds` how many an A/B run needs until it is sure,
//! and `estimate` adds those up. `budget` makes a plan's notes of the sum.
//! `night` shares out what a scheduled run has left.

mod budget;
mod estimate;
mod night;
mod pace;
mod past;
mod rounds;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

pub use budget::charge;
pub use estimate::{CellCost, Estimate, Total, shown};
pub use night::{minutes_left, share_out};
pub use pace::Basis;
