//! The store: a folder of plain v3 files, one for each run, attempt and cell.
//!
//! `arrival.rs` stamps each new record with its run, and `turns.rs` keeps apart the files that
//! would otherwise become one run. `naming.rs` says where they go. `update.rs` sets them against
//! what the store has (`stored.rs`), and says what to write.

mod arrival;
mod naming;
mod repeats;
mod stored;
mod update;

pub use arrival::{Collected, Stamps};
pub use stored::{Search, StoredFile};
pub use update::Update;
