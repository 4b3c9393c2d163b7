//! Request → plan: the cells that run, and the reason for each combination that doesn't.
//!
//! Start in `draft`, which takes the steps in order. `resolve` turns typed names into the
//! catalog's things, `rules` decides one combination, `deal` walks all of them, and `limits`
//! refuses what is too large. `job_name` and `cell_ref` lead back from a run's jobs to the cells.

mod cell;
mod cell_ref;
mod completion;
mod deal;
mod decided_by;
mod draft;
mod excluded;
mod filling;
mod ids;
mod job_name;
mod limits;
mod matrix;
mod note;
mod objections;
mod planned;
mod request;
mod resolve;
mod rules;
mod schedule;
mod seat;
mod select;
mod shown;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod size_tests;
#[cfg(not(target_arch = "wasm32"))]
pub mod spec;
mod spelling;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
mod time_limit;

pub use cell::{Cell, Export};
pub use cell_ref::CellRef;
pub use decided_by::DecidedBy;
pub use excluded::Excluded;
pub use ids::CellId;
pub use job_name::{JobName, Stage};
pub use matrix::{Side, include};
pub use note::{Note, Severity};
pub use planned::{DEFAULT_REPEATS, MAX_JOBS, Plan};
pub use request::Request;
pub use resolve::MAX_REPEATS;
pub use schedule::Schedule;
pub use shown::{ShownName, ShownNames};
pub use time_limit::{job_limit, limit_investigation};
