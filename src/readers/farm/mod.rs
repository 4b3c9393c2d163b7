//! A Device Farm listing: one GitHub job, and the artifacts of each phone in its pool.
//!
//! `listing` reads the file, `harvest` fetches and reads one phone's artifacts, and `records` names
//! what they held.

mod harvest;
mod listing;
mod records;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

pub use harvest::Harvest;
pub use listing::{App, Listing};
pub use records::ConfigFile;
