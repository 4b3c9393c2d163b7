//! The endpoints that benchmatrix uses, as methods of the client, and what it reads of the replies.

mod actions;
mod comments;
mod issues;
mod pulls;
mod repository;
mod run;
mod state;

pub use actions::start_body;
pub use comments::KeptComment;
pub use issues::{Issue, LABEL};
pub use repository::{RefKind, Tip};
pub use run::{Artifact, Job, Run};
pub use state::RunState;
