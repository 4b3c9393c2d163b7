//! One cell, as the commands that build and measure it.

use std::time::Duration;

/// Names and values of environment variables.
pub type Variables = Vec<(String, String)>;

#[derive(Debug, Clone)]
pub struct Task {
    /// The cell's id, which is safe as a file name.
    pub id: String,
    /// Tasks with the same one share the folder at `BENCH_EXPORT`. It is safe as a file name.
    pub export_id: String,
    pub export: Option<Step>,
    pub measure: Step,
    /// Of one command.
    pub timeout: Duration,
}

#[derive(Debug, Clone, PartialEq, Hash)]
pub struct Step {
    pub command: Command,
    /// The cell's. The executor adds the paths: `BENCH_EXPORT`, `BENCH_RESULTS` and `BENCH_HOME`.
    pub variables: Variables,
}

#[derive(Debug, Clone, PartialEq, Hash)]
pub enum Command {
    /// A line for the shell.
    Shell(String),
    /// A program and its arguments, which no shell reads. There is at least one word.
    Words(Vec<String>),
}
