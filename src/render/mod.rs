//! Values as text for people. Users' text stays text in every format.
//!
//! There are two steps. `plan`, `board`, `report`, `compare`, `history` and `catalog` each turn a
//! value into a [`Document`] or a [`Table`]. `terminal`, `markdown` and `spreadsheet` each write
//! those in one format.

mod board;
mod catalog;
mod compare;
mod document;
mod escape;
mod history;
mod markdown;
mod numbers;
mod plan;
mod records;
mod report;
mod spreadsheet;
mod table;
mod terminal;
pub mod workflow;

pub use board::board;
#[allow(unused_imports, reason = "only the page uses them")]
pub use board::{board_title, live_board, loose_jobs};
pub use catalog::{Listed, listing};
#[allow(unused_imports, reason = "only the page uses it")]
pub use compare::headline;
pub use compare::{comparison, comparison_csv};
pub use document::Document;
#[allow(unused_imports, reason = "only the page uses them")]
pub use escape::{compact_json, json, log_safe, pretty_json};
#[allow(unused_imports, reason = "only the page uses it")]
pub use history::noise_by_device;
pub use history::{history, history_csv};
pub use markdown::{COMMENT_LIMIT, SUMMARY_LIMIT};
#[allow(unused_imports, reason = "only the page uses them")]
pub use numbers::{amount, interval, number, percent, share};
#[allow(unused_imports, reason = "only the page uses them")]
pub use plan::{ab_summary, brief_plan, exclusions, explained_plan, plan, plan_preview, pool};
pub use records::records_json;
pub use report::{report, report_csv};
pub use table::Table;
#[allow(unused_imports, reason = "only the page uses them")]
pub use table::{TableField, TrimmedTable};
#[allow(unused_imports, reason = "only the page uses them")]
pub use terminal::Folds;
