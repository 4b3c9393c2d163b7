//! One GitHub client for the CLI and the browser, over a small transport trait.

mod address;
mod api;
mod client;
mod download;
mod explain;
mod retry;
mod run;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
mod transport;
mod workflow_file;
mod yaml;

pub use address::{DEFAULT_API, Repo, RunRef, origin, site_of};
pub use api::{Artifact, Job, Run, RunState};
pub use client::{ApiFailure, Client};
pub use download::download;
pub use retry::Allowance;
pub use run::*;
pub use transport::{Call, Reply, SendError, Token, Transport};
pub use workflow_file::{Concurrency, WorkflowFile};
