//! A run's jobs laid over its cells. `by_plan.rs` and `by_names.rs` are the two ways to make one.

use super::tile::Tile;
use crate::github::api::Job;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Board {
    pub tiles: Vec<Tile>,
    /// Jobs of a matrix that fit no cell, or more than one.
    pub unplaced: Vec<Job>,
    /// Jobs outside the matrices, such as the one that plans.
    pub others: Vec<Job>,
}
