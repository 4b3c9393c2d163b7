//! Many records: runs in order, folders and bundles.

mod bundle;
mod dataset;
mod folder;
mod ingest;
mod lean;
mod stream;

pub use dataset::{Dataset, Failure, Key, Point, RunInfo, Series};
pub use folder::files;
pub use ingest::{Origin, Reader};
pub use stream::FULL_WINDOW;
