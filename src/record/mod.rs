//! The v3 record: one metric of one model on one device, and what makes two records one series.

mod direction;
mod failure;
mod info;
pub mod lenient;
mod naming;
mod series_key;
mod settings;
mod stamp;
mod stamp_parts;
mod unit;
mod uploader;
mod v3;

pub use direction::direction;
pub use failure::FailureKind;
pub use info::{Info, MetricInfo};
pub use series_key::SeriesKey;
pub use settings::{BENCHMARK_SETTING, Settings, settings_in, usual_spelling};
pub use stamp::{Stamp, branch_name};
pub use stamp_parts::{Id, Time};
pub use unit::{Dimension, ShownUnit, Unit, split_unit};
pub use v3::Record;
