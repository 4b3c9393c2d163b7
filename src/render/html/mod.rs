//! A document as one HTML file that needs no script and no other file.
//!
//! `page` writes any document. `verdicts`, `steps` and `commits` each draw one kind of value as
//! charts, from the pieces in `rows` and `shapes`. Users' text gets in only through `markup`.

mod commits;
mod markup;
mod names;
mod page;
mod rows;
mod shapes;
mod steps;
#[cfg(test)]
mod tests;
mod verdicts;

pub use commits::bisection_charts;
pub use markup::attribute;
pub use page::Chart;
pub use steps::alert_charts;
pub use verdicts::verdict_charts;
