//! Starting runs. [`dispatch`] is the whole flow, and both the command line and the page call it.

mod find;
mod flow;
mod inputs;
mod launch;
mod order;
mod preflight;
mod target;

#[cfg(test)]
pub(super) use find::endangered;
pub use flow::{DispatchOutcome, Requester, dispatch};
pub use inputs::{Dispatch, by_workflow, dispatches};
pub use launch::{Started, launch};
pub use order::{CatalogPolicy, DispatchOrder, RunFrom};
pub use preflight::{Launch, prepare};
pub use target::{pin_base, target};
