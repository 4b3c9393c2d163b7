//! Many records: runs in order, folders and bundles.

mod bundle;
mod dataset;
mod folder;
mod ingest;
mod lean;
mod stream;

pub use dataset::{Dataset, FailedRun, Point, RunInfo, Series, SeriesKey};
pub use folder::files;
pub use ingest::{DatasetBuilder, Provenance};
pub use stream::FULL_WINDOW;
