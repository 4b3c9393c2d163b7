//! Many records: runs in order, folders and bundles.
//!
//! A [`DatasetBuilder`] reads files, and gives a [`Dataset`] of results under the names that they
//! came with. [`join_series`] then makes the series that `verdict/` judges.

mod builder;
mod bundle;
mod dataset;
mod failed_run;
mod finish;
mod folder;
mod ingest;
mod join;
mod memo;
mod reading;
mod run;
mod series;
mod stream;
#[cfg(all(test, not(target_arch = "wasm32")))]
pub mod tests;
mod timeline;
mod timing;

pub use builder::DatasetBuilder;
pub use dataset::Dataset;
pub use failed_run::FailedRun;
pub use folder::{Collected, Search, Stamps, StoredFile, Update};
pub use ingest::Provenance;
pub use join::{join_series, looks_like_an_id};
pub use run::{DAY, RunInfo};
pub use series::{Point, Series};
pub use timeline::{RunPlace, Timeline};
