//! Bayesian bisection: which commit moved a noisy series, and which to measure next.
//!
//! Commits go by their place: the good one is 0, and the bad one is last. `filter` is one account
//! of the runs, `belief` weighs many of those, and `search` decides what to do. A `track`
//! is a search in one series' own unit and under its rule.

mod belief;
mod filter;
mod search;
mod size;
mod track;

pub use search::{Conclusion, Next};
pub use track::Track;
