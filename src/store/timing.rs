//! How long runs took.
//!
//! A record's `run_seconds` differs in every run, so it has no place in a [`Detail`]. Each cell's
//! are gathered as one more series, which a dataset keeps apart from those that are judged.

use super::series::{Detail, Series};
use crate::record::{Info, Record, SeriesKey};
use crate::text;

/// No record is without a metric's name, so that can mark a series of timings.
pub fn key_of(record: &Record) -> SeriesKey {
    SeriesKey {
        os: String::new(),
        metric: String::new(),
        ..SeriesKey::of(record)
    }
}

pub fn detail_of(record: &Record) -> Detail {
    Detail {
        cell: record.info(Info::CellId).into(),
        ..Detail::default()
    }
}

pub fn is_of_timings(series: &Series) -> bool {
    series.key.metric.is_empty()
}

/// None for what is no length of time.
pub fn seconds(written: &str) -> Option<f64> {
    /// No job runs for a year. A larger figure is something else, such as a date.
    const YEAR: f64 = 365.0 * 86_400.0;

    text::finite(written).filter(|seconds| (0.0..YEAR).contains(seconds))
}
