//! Tables as people and spreadsheets write them: where one starts, what its columns mean, and how
//! its numbers and dates are spelled.

mod cells;
mod columns;
mod dates;
mod header;
mod layout;
mod numbers;
mod outcomes;
mod results;
mod roles;
mod unlike_rows;

pub use cells::{SEPARATORS, Table, cells};
pub use header::{Header, is_row_of_units};
pub use layout::is_total;
pub use numbers::Notation;
pub use results::read_results;
