//! Decides which results are one series.
//!
//! A builder keeps records under the names that they came with. Those can differ where the thing
//! measured is the same, as `latency(ms)` and `latency(us)` do, and be the same where it differs,
//! as for two request rates. So series are made in two steps:
//!
//! 1. `family` brings together all that may be the same thing.
//! 2. `units` and `workloads` split a family into what is not.
//!
//! `regroup` takes those steps, over all the datasets of a comparison at once so that they agree.

mod alternation;
mod copies;
mod entry;
mod family;
mod naming;
mod regroup;

mod units;
mod workloads;

pub use regroup::join_series;
pub use workloads::looks_like_an_id;
