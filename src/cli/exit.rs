//! The exit codes that scripts rely on.

/// How a command ends. Code 2 is missing because clap exits with it, on a usage error.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Done = 0,
    /// The request was refused, or the work failed.
    Failed = 1,
    /// A `--fail-on` condition was met.
    ConditionMet = 3,
    /// What shells report after Ctrl-C: 128 plus the number of SIGINT.
    Interrupted = 130,
}

impl Exit {
    /// The code of a command that has done its work, given whether `--fail-on` was met.
    pub fn failing_on(is_met: bool) -> Self {
        if is_met {
            Self::ConditionMet
        } else {
            Self::Done
        }
    }
}
