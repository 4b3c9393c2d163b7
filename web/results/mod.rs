//! The results view: an overview, one series, two commits, the fastest configs, and noise by
//! device.

mod chart;
mod comparison;
mod filters;
mod loader;
mod overview;
mod rankings;
mod rerun;
mod screen;
mod series;
mod sources;

pub use loader::ResultsLoader;
pub use screen::ResultsScreen;
