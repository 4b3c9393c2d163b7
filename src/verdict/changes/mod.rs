//! Change points in one series, in four steps.
//!
//! 1. `propose` splits generously, by binary segmentation on ranks.
//! 2. `prune` drops the weak splits again, by backward elimination.
//! 3. `place` moves each that is left to where the series' own noise makes it likeliest.
//! 4. `short` adds the levels of a few runs that stand far off from the noise.
//!
//! "Tuned" marks a constant that was chosen by F1 and false alarms on phone-like series.

mod cusum;
mod find;
mod leap;
mod levels;
mod offset;
mod place;
mod propose;
mod prune;
mod short;
#[cfg(test)]
mod tests;
mod thin;
mod ticks;

pub use find::change_points;
