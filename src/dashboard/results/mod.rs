//! The values of the results view.
//!
//! Each `source` is read by `loading`, and all of them make one `result_set`. An `analysis` judges
//! its history, and `commits` and `ab_runs` give `verdicts`. Only then does a `filter` hide some.

pub mod ab_runs;
pub mod alerts;
pub mod analysis;
pub mod bisections;
pub mod branches;
pub mod chart;
pub mod commits;
pub mod dropped;
#[cfg(test)]
pub mod example;
pub mod filter;
pub mod interval;
pub mod loading;
pub mod noise;
pub mod overview;
pub mod ranking;
pub mod repo_pages;
pub mod rerun;
pub mod result_set;
mod sample;
pub mod series;
pub mod source;
pub mod source_list;
pub mod status;
pub mod tabs;
pub mod verdicts;
