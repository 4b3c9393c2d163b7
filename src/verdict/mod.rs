//! Statistics: which changes are real. docs/statistics.md explains the methods in prose.
//!
//! [`compare`] sets a head against a baseline, and [`history`] follows each series over time.
//! A comparison goes through `runs/` (which runs count), `weigh` and `method/` (one series),
//! `decide` (the report as a whole) and `gate` (limits). Rounds that went on until it was sure are
//! judged by `sequential/` in place of `method/` and `decide`.

mod alerts;
mod bisect;
mod changes;
mod coincidence;
mod compare;
mod comparison;
mod decide;
mod differences;
mod failures;
mod few_runs;
mod figures;
mod gate;
mod history;
mod lapses;
mod method;
mod power;
mod present;
mod rules;
mod runs;
mod same_series;
mod scale;
mod scope;
mod sequential;
mod silence;
mod stats;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
mod trend;
mod weigh;
mod wording;

pub use alerts::{
    Alert, AlertSeries, AlertState, Alerts, ChangeGroup, Culprit, SeriesChange, alerts,
};
pub use alerts::{Course, CourseNight};
pub use bisect::{Conclusion, Next, Track};
pub use compare::compare;
pub use comparison::{Comparison, Judged, Verdict};
pub use history::{DEFAULT_RUNS, DeviceNoise, History, history, smallest_change_in};
pub use lapses::{Lapse, LapseState};
pub use present::PresentLevel;
pub use rules::MetricRules;
pub use runs::{
    Compared, Tracked, Trial, check_branch, prepare_history, spell_commits_in_full, trials,
};
pub use scope::is_named;
pub use sequential::FEWEST_ROUNDS;
pub use stats::median;
#[cfg(all(test, not(target_arch = "wasm32")))]
pub use stats::normal_quantile;
pub use trend::{Change, Trend};
