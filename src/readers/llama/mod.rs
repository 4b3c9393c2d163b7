//! llama-bench's tests, as JSON, CSV or Markdown.

mod csv_rows;
mod markdown_rows;
mod row;
mod tables;

pub use row::{dated_by_invocation, record};
pub use tables::Tables;
