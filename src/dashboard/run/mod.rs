//! The values of the run view.

pub mod following;
pub mod recent;
pub mod tiles;
pub mod verdict;
