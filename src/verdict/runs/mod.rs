//! Which runs count, before any statistics.
//!
//! 1. `choose` cuts the datasets down to the right runs, with `separate`, `last_try` and `branch`.
//! 2. `sides` sets them in relation, with `earlier` and `expected`.
//! 3. `evidence` picks one series' values from them, with `latest_code` and `level`.

mod branch;
mod choose;
mod earlier;
mod evidence;
mod expected;
mod last_try;
mod latest_code;
mod level;
mod measured;
mod occasion;
mod restarts;
mod separate;
mod sides;
mod tracked;
mod trials;
mod turns;

pub use branch::check_branch;
pub use choose::{Compared, drop_uncommitted, prepare_history, spell_commits_in_full};
pub use evidence::Evidence;
pub use measured::{Measured, last};
pub use occasion::{Occasion, gather};
pub use restarts::{Restart, Restarts, listed_series};
pub use sides::Sides;
pub use tracked::Tracked;
pub use trials::{Trial, trials};
pub use turns::{are_one_turn, turn_numbers};
