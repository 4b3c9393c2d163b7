//! The format of a catalog file, as plain structs.
//!
//! A field is a key, and its doc comment is what an editor shows for that key, so write it for the
//! catalog's author. The JSON Schema and the errors about unknown keys and wrong types are derived
//! from these structs. After a change, `UPDATE=1 cargo test` rewrites `docs/catalog.schema.json`.
//!
//! Every struct has `#[serde(default)]`: a key that is left out, or that had a wrong value, is
//! empty. `check/` says which keys may not be.

mod budget;
mod commands;
mod config;
mod device;
mod file;
mod length;
mod limit;
mod metric;
mod models;
mod under_test;
mod values;
mod workflow;

pub use commands::{Commands, MOST_ROUNDS};
pub use config::Config;
pub use device::{DEFAULT_VARIANT, Device, Variant};
pub use file::{CatalogFile, FILE_NAME, Platform, VERSION};
pub use length::Length;
pub use limit::Limit;
pub use metric::{AcceptedSeries, Baseline, Better, MetricRule, MetricTables};
pub use models::{Disabled, Family, Suite};
pub use under_test::UnderTest;
pub use values::{Args, Share, covers};
pub use workflow::{Planner, Workflow};
