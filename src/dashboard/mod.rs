//! What the page shows, as plain values. The components in `web/` only draw them.

pub mod chart;
pub mod grid;
pub mod link;
pub mod results;
pub mod sample;
