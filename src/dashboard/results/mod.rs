//! The values of the results view.

pub mod analysis;
pub mod axis;
pub mod chart;
pub mod commits;
#[cfg(test)]
pub mod example;
pub mod filter;
pub mod interval;
pub mod loading;
pub mod overview;
pub mod ranking;
pub mod sample;
pub mod series;
pub mod status;
