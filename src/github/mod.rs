//! GitHub Actions, for both the command line and the page.
//!
//! - `client/` sends requests over a [`Transport`], and `api/` names the endpoints.
//! - `dispatch/` starts runs, and `follow/` shows them as they go.
//! - `artifacts.rs` fetches a run's results, and `rerun.rs` turns results into a new request.
//!
//! Nothing here touches the network or the clock itself, so the tests run all of it over `fake.rs`.

mod api;
mod artifacts;
mod catalogs;
mod client;
mod dispatch;
#[cfg(all(test, not(target_arch = "wasm32")))]
pub mod fake;
mod follow;
mod names;
mod recent;
mod rerun;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

pub use api::{Job, Run, RunState};
pub use artifacts::{download_artifact, read_run, result_artifacts, visit_results};
pub use catalogs::{catalog_of_run, fetch_catalog};
pub use client::{Call, Reply, SendError, Transport};
pub use client::{Client, DEFAULT_API, Token, download, origin, site_host, site_of};
pub use dispatch::{CatalogPolicy, DispatchOrder, DispatchOutcome, Requester, RunFrom, dispatch};
pub use dispatch::{Dispatch, Started, by_workflow, dispatches};
pub use follow::{Board, BoardSource, RunView, Tile, Watcher, cancel, retry};
pub use names::{Repo, RunRef};
pub use recent::recent_runs;
pub use rerun::{Rerun, request_for};
