//! The v3 record: one metric of one model on one device.

mod direction;
mod stamp;
mod v3;

pub use direction::direction;
pub use stamp::Stamp;
pub use v3::{FAILURE_METRIC, FailureKind, Record, number, string};
