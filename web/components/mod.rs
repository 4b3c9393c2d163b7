//! The components that more than one view uses.
//!
//! Here and in the views, a component ends in `.into_any()`. Without that its type would hold its
//! whole markup, and so would each parent's, which makes the crate slow to compile.

mod buttons;
mod connection;
mod fields;
mod grid;
mod layout;
mod messages;
mod tables;
mod verdicts;

pub use buttons::{
    CopyButton, CsvButton, ExternalLink, FileButton, FileChoice, MentionLink, Toggle,
};
pub use connection::ConnectionFields;
pub use fields::{Checkbox, Dropdown, Entry, LinkField, TextField};
pub use grid::{PickedSeries, SquareGrid};
pub use layout::{EmptyState, Folded};
pub use messages::{ErrorAlert, Loading, RemarkList, TaskStatus};
pub use tables::{RowLimit, ScrollingTable, ShowMore, TitledTable};
pub use verdicts::{RowAction, VerdictTable};
