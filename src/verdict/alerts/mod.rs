//! Alerts: regressions by their cause, and what has become of each. docs/alerts.md explains them.
//!
//! There is no state but the store and the catalog. So `replay` goes through the store in the order
//! in which it grew, and nothing that it decides on one night depends on a later one.
//!
//! 1. `calendar` turns each series into nights.
//! 2. A `watch` finds the series' steps, by `noisy`, `exact` and `limit`. `recovery` ends them.
//! 3. A `cause` gathers the steps whose `odds` agree, and hears the `ab_runs` of its commits.
//! 4. `acceptance` and `describe` make an `alert` of each, with the culprits of its `searches`.
//!
//! `grouping` sorts the changes of `history` into causes by the same odds.
//!
//! "Tuned" marks a constant that was chosen on simulated nights. benches/nights.py measures them.

mod ab_runs;
mod acceptance;
mod alert;
mod calendar;
mod cause;
mod course;
mod describe;
mod exact;
mod find;
mod grouping;
mod levels;
mod limit;
mod member;
mod noise;
mod noisy;
mod odds;
mod reasons;
mod recovery;
mod replay;
mod ruler;
mod searches;
mod shift;
mod step;
mod watch;

pub use alert::{Alert, AlertSeries, AlertState, Alerts, Culprit};
pub use course::{Course, CourseNight};
pub use find::alerts;
pub use grouping::{ChangeGroup, SeriesChange, group_changes};
