//! Starting runs. [`dispatch`] is the whole flow, and both the command line and the page call it.

mod concurrency;
mod flow;
mod form;
mod inputs;
mod launch;
mod offers;
mod order;
mod preflight;
mod requester;
mod search;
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
pub use workflows::by_workflow;
