//! The v3 record: one metric of one model on one device, and what makes two records one series.

mod direction;
mod failure;
mod info;
pub mod lenient;
mod naming;
mod series_key;
mod stamp;
#[allow(dead_code)]
mod unit;
mod v3;

pub use direction::direction;
pub use failure::FailureKind;
pub use info::{Info, MetricInfo};
pub use series_key::SeriesKey;
pub use stamp::{Stamp, branch_name};
#[allow(unused_imports)]
pub use unit::{Dimension, NamedUnit, ShownUnit, Unit, split_unit};
pub use v3::Record;
