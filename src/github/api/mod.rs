//! The endpoints that benchmatrix uses, as methods of the client, and what it reads of the replies.

mod actions;
mod comments;
mod repository;
mod run;
mod state;

pub use run::{Artifact, Job, Run};
pub use state::RunState;
