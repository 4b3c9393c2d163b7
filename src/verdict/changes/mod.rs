//! Change points in one series, in three steps.
//!
//! 1. `propose` splits generously, by binary segmentation on ranks.
//! 2. `prune` drops the weak splits again, by backward elimination.
//! 3. `place` moves each that is left to where the series' own noise makes it likeliest.
//!
//! "Tuned" marks a constant that was chosen by F1 and false alarms on phone-like series.

mod cusum;
mod find;
mod leap;
mod place;
mod propose;
mod prune;
mod thin;

pub use find::change_points;
