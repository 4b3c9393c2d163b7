//! The results view: open alerts and every series, A/B runs, bisections, two commits, the fastest
//! configs, and noise by device.

mod alerts;
mod bisections;
mod chart;
mod comparison;
mod filters;
mod overview;
mod rankings;
mod rerun;
mod screen;
mod series;
mod sources;
mod tabs;

pub use screen::ResultsScreen;
