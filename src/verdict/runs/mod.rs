//! Which runs count, before any statistics.
//!
//! `choose` and `branch` cut the datasets down to the right runs. `sides` sets them in relation,
//! with `earlier` and `expected`, and `evidence` picks one series' values from them.

mod branch;
mod choose;
mod earlier;
mod evidence;
mod expected;
mod restarts;
mod separate;
mod sides;
mod turns;

pub use branch::check_branch;
pub use choose::{Compared, prepare_history};
pub use evidence::{Evidence, Measured};
pub use expected::spans_many_turns;
pub use restarts::{Restart, Restarts};
pub use sides::Sides;
pub use turns::turn_numbers;
