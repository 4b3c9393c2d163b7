//! Values as text for people: tables, Markdown, CSV and workflow commands. Users' text stays text in each.

mod board;
mod catalog;
mod compare;
mod document;
mod escape;
mod history;
mod numbers;
mod plan;
mod report;
pub mod workflow;

pub use board::board;
pub use catalog::{Listed, listing};
pub use compare::{comparison, comparison_csv};
pub use document::{COMMENT_LIMIT, Document, SUMMARY_LIMIT, Table};
pub use escape::{json, log_safe};
pub use history::{history, history_csv};
pub use plan::{exclusions, plan};
pub use report::{report, report_csv};
#[allow(unused_imports, reason = "only the page uses them")]
pub use {compare::headline, numbers::*, plan::pool};
