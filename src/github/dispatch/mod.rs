//! Starting runs. [`dispatch`] is the whole flow, and both the command line and the page call it.

mod branch_catalog;
mod concurrency;
mod context;
mod expression;
mod flow;
mod form;
mod inputs;
mod launch;
mod offers;
mod order;
mod partial;
mod preflight;
mod requester;
mod search;
mod sending;
mod target;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
mod workflow_file;
mod workflows;
mod yaml;

pub use flow::{DispatchOutcome, dispatch};
pub use form::Dispatch;
pub use inputs::dispatches;
pub use order::{CatalogPolicy, DispatchOrder, RunFrom};
pub use requester::{Requester, Started};
pub use sending::{Sending, foresee};
pub use workflows::{WORKFLOW_FOLDER, by_workflow};
