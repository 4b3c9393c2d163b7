//! What measuring asks of a machine.

use std::time::Duration;

use super::task::Task;
use crate::error::Error;

/// The code that a side measures.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Code {
    /// The user's own checkout, with its uncommitted changes.
    WorkingTree,
    /// By its full hash.
    Commit(String),
}

/// Runs one command at a time.
pub trait Executor {
    /// Checks the code out and builds the task's export, unless that has been done.
    fn prepare(&mut self, task: &Task, code: &Code) -> Result<(), Stop>;

    /// Runs the task's `measure` once, on code that has been prepared for it.
    fn measure(&mut self, task: &Task, code: &Code) -> Result<Output, Stop>;

    /// The time since the executor was made.
    fn elapsed(&self) -> Duration;
}

/// What a command left that ended well.
#[derive(Debug, Clone, Default)]
pub struct Output {
    /// The file at `BENCH_RESULTS`, if the command wrote one.
    pub results: Option<Vec<u8>>,
    pub stdout: Vec<u8>,
    pub wall_time: Duration,
    /// In bytes. None where the system doesn't tell.
    pub peak_memory: Option<u64>,
    pub log: Log,
}

/// A command's stdout and stderr.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Log {
    /// Its last few lines, without terminal colours.
    pub end: Vec<String>,
    /// The file that has all of it. It outlasts the run.
    pub path: String,
}

/// Why a step gave nothing.
#[derive(Debug, Clone, PartialEq)]
pub enum Stop {
    /// This code can't be built or measured. Other tasks, and other code, go on.
    Failed(Failure),
    /// Ctrl-C.
    Interrupted,
    /// Nothing can go on, as with a full disk.
    Broken(Error),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Failure {
    /// Such as `The export exited with 7`, with no full stop.
    pub cause: String,
    pub log: Log,
}
