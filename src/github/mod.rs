//! One GitHub client for the CLI and the browser, over a small transport trait.

mod address;
mod api;
mod artifacts;
mod catalogs;
mod checks;
mod client;
mod dispatch;
mod download;
mod explain;
mod follow;
mod recent;
mod rerun;
mod retry;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
mod transport;
mod workflow_file;
mod yaml;

pub use address::{DEFAULT_API, Repo, RunRef, origin, site_of};
pub use api::{Artifact, Job, Run, RunState};
pub use artifacts::{download_artifact, read_run, result_artifacts, visit_results};
pub use catalogs::catalog_of_run;
pub use client::{ApiFailure, Client};
pub use dispatch::{CatalogPolicy, DispatchOrder, DispatchOutcome, Requester, RunFrom, dispatch};
pub use dispatch::{Dispatch, Started, by_workflow, dispatches};
pub use download::download;
pub use follow::{Board, BoardSource, RunView, Tile, Watcher, cancel, retry};
pub use rerun::rerun_command;
pub use retry::Allowance;
pub use transport::{Call, Reply, SendError, Token, Transport};
pub use workflow_file::{Concurrency, WorkflowFile};
#[allow(unused_imports, reason = "only the page uses them")]
pub use {
    catalogs::{fetch_catalog, repository_catalog},
    dispatch::{Launch, launch, pin_base, prepare, target},
    follow::{Follower, Snapshot},
    recent::recent_runs,
    rerun::request_for,
};
