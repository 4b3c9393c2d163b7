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

pub use board::{board, live_board};
pub use catalog::{Listed, listing};
pub use compare::{comparison, comparison_csv};
pub use document::{Document, NextCommand};
pub use escape::{compact_json, log_safe, log_safe_json, pretty_json};
pub use history::{history, history_csv};
pub use markdown::{COMMENT_LIMIT, SUMMARY_LIMIT};
pub use numbers::{amount, percent, quantity, quantity_in, share};
pub use plan::{ab_summary, brief_plan, exclusions, explained_plan, plan_preview, pool};
pub use records::records_json;
pub use report::{report, report_csv};
pub use table::Table;
pub use terminal::Folds;
#[cfg(target_arch = "wasm32")]
pub use {
    board::{board_title, loose_jobs},
    compare::headline,
    history::noise_by_device,
    numbers::interval,
    table::{TableField, TrimmedTable},
};
