//! The v3 record: one metric of one model on one device, and what makes two records one series.

mod bisection;
mod direction;
mod failure;
mod info;
pub mod lenient;
mod naming;
mod rounds;
mod series_key;
mod settings;
mod stamp;
mod stamp_parts;
mod step;
mod unit;
mod uploader;
mod v3;

pub use bisection::{BISECTION_VERSION, Bisection, Commit, Outcome, Probe};
pub use direction::direction;
pub use failure::{FAILURE_METRIC, FailureKind};
pub use info::{Info, MetricInfo};
pub use rounds::Rounds;
pub use series_key::SeriesKey;
pub use settings::{
    BENCHMARK_SETTING, IMPORTED_SETTING, PRINTED_SETTING, SUITE_SETTING, Settings, settings_in,
    usual_spelling,
};
pub use stamp::{Stamp, branch_name};
pub use stamp_parts::{Id, Time};
pub use step::StepName;
pub use unit::{Dimension, ShownUnit, Unit, split_unit};
pub use v3::Record;
