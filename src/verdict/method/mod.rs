//! How far one series moved, and how sure that is. Values are scaled, so that more is worse.
//!
//! `estimate` has the textbook tests, and `choose` picks among them. Each takes a `floor`: an error
//! that every comparison is taken to have, however steady its runs look. "Tuned" marks a constant
//! that was chosen by its error rates on phone-like series.

mod choose;
mod estimate;
mod noise;
mod outliers;
mod ties;

pub use choose::{Basis, FRESH_RUNS, SecondLook, Values, find, split_off_fresh};
pub use estimate::{Estimate, MEDIAN_VARIANCE, RECENT_RUNS, UPPER_QUANTILE};
#[cfg(all(test, not(target_arch = "wasm32")))]
pub use estimate::{Trim, band, paired, student, yuen};
pub use noise::{BAND_RUNS, KnownNoise};
pub use ties::chance_by_rounding;
