//! GitHub Actions, for both the command line and the page.
//!
//! - `client/` sends requests over a [`Transport`], and `api/` names the endpoints.
//! - `dispatch/` starts runs, and `follow/` shows them as they go.
//! - `run_results.rs` reads a run's `artifacts.rs`, and `rerun.rs` makes results a request.
//! - `agenda.rs` chooses a night's investigations, and `issues.rs` keeps the alerts' issues.
//! - `event.rs` says what started a run, and `asking.rs` what a pull request's comment asks for.
//!
//! Nothing here touches the network or the clock itself, so the tests run all of it over `fake.rs`.

mod agenda;
mod api;
mod artifacts;
pub mod asking;
mod catalogs;
mod client;
mod dispatch;
mod event;
#[cfg(all(test, not(target_arch = "wasm32")))]
pub mod fake;
mod follow;
mod investigation;
mod issues;
mod names;
mod recent;
mod rerun;
mod run_results;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

pub use agenda::{Agenda, AgendaItem, Slot};
pub use api::{Job, KeptComment, Run, RunState};
pub use artifacts::{download_artifact, result_artifacts, visit_results};
#[cfg(target_arch = "wasm32")]
pub use catalogs::MAX_CATALOG_BYTES;
pub use catalogs::{Kinship, RunsCatalog, catalog_of_run, workflow_of};
pub use catalogs::{REPOSITORY_PREFIX, download_catalog, fetch_catalog};
pub use client::{Call, Reply, SendError, Transport};
pub use client::{Client, DEFAULT_API, Token, download, origin, site_host, site_of};
pub use dispatch::{CatalogPolicy, DispatchOrder, DispatchOutcome, Requester, RunFrom, dispatch};
pub use dispatch::{Dispatch, Sending, Started, WORKFLOW_FOLDER, by_workflow, dispatches, foresee};
pub use event::{Event, EventPull};
pub use follow::{Board, BoardSource, RunView, Tile, Watcher, cancel, retry};
pub use investigation::{Investigation, bisection_rows};
pub use issues::{IssueChange, IssueEvent, IssueText, keep_issues};
pub use names::{Repo, RepoAt, RunRef};
pub use recent::recent_runs;
pub use rerun::{MeasuredCell, Rerun, request_for, request_for_alert};
pub use run_results::read_run;
