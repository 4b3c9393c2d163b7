//! The rules between a catalog's parts: every name that is used exists, and none is used twice.
//!
//! Each check adds findings and goes on, so that one reading shows every problem.

mod all;
mod commands;
mod configs;
mod devices;
mod metrics;
mod models;
mod names;
mod placeholders;
mod references;
mod workflows;

pub use all::check_catalog;
pub use metrics::{AreCrossed, are_crossed_in_one_unit};
