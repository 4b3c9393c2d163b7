//! Which runs count, before any statistics.
//!
//! 1. `choose` cuts the datasets down to the right runs, with `separate` and `branch`.
//! 2. `sides` sets them in relation, with `earlier` and `expected`.
//! 3. `evidence` picks one series' values from them, with `latest_code` and `level`.

mod branch;
mod choose;
mod earlier;
mod evidence;
mod expected;
mod latest_code;
mod level;
mod measured;
mod restarts;
mod separate;
mod sides;
mod turns;

pub use branch::check_branch;
pub use choose::{Compared, prepare_history};
pub use evidence::Evidence;
pub use measured::{Measured, last};
pub use restarts::{Restart, Restarts};
pub use sides::Sides;
pub use turns::turn_numbers;
