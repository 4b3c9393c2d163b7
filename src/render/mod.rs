//! Values as text for people. Users' text stays text in every format.
//!
//! There are two steps. `plan`, `board`, `report`, `compare`, `history` and `catalog` each turn a
//! value into a [`Document`] or a [`Table`]. `terminal`, `markdown`, `html` and `spreadsheet` each
//! write those in one format.

mod agenda;
mod alert_steps;
mod alerts;
mod axis;
mod bisection;
mod board;
mod catalog;
mod comment;
mod compare;
mod cost;
mod document;
mod escape;
mod history;
#[cfg(not(target_arch = "wasm32"))]
pub mod html;
mod issue;
mod markdown;
#[cfg(not(target_arch = "wasm32"))]
mod measured;
mod numbers;
mod plan;
mod records;
mod report;
mod spreadsheet;
mod table;
mod terminal;
pub mod workflow;

pub use agenda::agenda;
pub use alert_steps::Whereabouts;
pub use alerts::{alerts, alerts_csv, name_among};
pub use axis::{Axis, Pixels, Tick, sparkline};
pub use bisection::{bisection, bisection_headline, bisection_progress, bisection_table};
pub use board::{board, live_board};
pub use catalog::{Listed, listing};
pub use comment::comment;
pub use compare::{comparison, comparison_csv, values};
pub use cost::{cell_costs, device_time, with_cost};
pub use document::{Document, NextCommand};
pub use escape::{compact_json, log_safe, log_safe_json, pretty_json};
pub use history::{history, history_csv, noise_by_device};
pub use issue::{issue, issue_change};
pub use markdown::{COMMENT_LIMIT, SUMMARY_LIMIT};
#[cfg(not(target_arch = "wasm32"))]
pub use measured::{live_line, measured, settled_line};
pub use numbers::{before_and_after, interval, number, percent, quantity, quantity_in, share};
pub use plan::{ab_summary, brief_plan, exclusions, explained_plan, plan_preview, pool};
pub use records::records_json;
pub use report::{report, report_csv};
pub use table::Table;
pub use terminal::Folds;
#[cfg(target_arch = "wasm32")]
pub use {
    board::{board_title, loose_jobs},
    compare::headline,
    table::{TableField, TrimmedTable},
};
