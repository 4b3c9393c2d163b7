//! The catalog: what there is to ask for, and which combinations work.
//!
//! The structs in `format/` are the file's format. `read.rs` takes a text through these steps:
//! `conform.rs` keeps what fits the format's schema, serde fills the structs, `assembled.rs`
//! unfolds them into a [`Catalog`], and `check/` applies the rules between its parts.

#[cfg(not(target_arch = "wasm32"))]
mod accepted;
mod assembled;
mod bundled;
mod check;
mod conform;
mod finding;
mod format;
mod lookup;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod metric_tests;
mod model_names;
mod needs;
mod pattern;
mod read;
mod reported;
mod schema;
mod sweep;
pub mod template;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
mod unfolded_size;
pub mod weight;

#[cfg(not(target_arch = "wasm32"))]
pub use accepted::with_acceptance;
pub use assembled::Catalog;
pub use bundled::{DEFAULT_CATALOG, bundled_names, bundled_text};
pub use finding::Finding;
pub use format::{
    AcceptedSeries, Args, Baseline, Better, Commands, Config, FILE_NAME, Family, Length, Limit,
    MOST_ROUNDS, MetricRule, Planner, Suite, UnderTest, Variant, Workflow, covers,
};
pub use needs::meets;
pub use pattern::Pattern;
pub use reported::{DeviceNames, PoolKind, ReportedName, device_label};
pub use schema::json_schema;
