//! Boards from jobs, and runs followed over a fake GitHub.

mod boards;
mod polling;
