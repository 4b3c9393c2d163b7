//! How far a run or a job has got.

use serde::Serialize;

/// GitHub's status and conclusion in one. Where states are combined, the greatest stands for all.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum RunState {
    Passed,
    Skipped,
    Cancelled,
    Failed,
    Queued,
    Running,
}

impl RunState {
    /// GitHub adds new words at times. An unknown status isn't finished, and an unknown conclusion
    /// isn't a success.
    pub(super) fn of(status: Option<&str>, conclusion: Option<&str>) -> Self {
        match (status, conclusion) {
            (Some("in_progress"), _) => Self::Running,
            (Some("completed"), _) | (None, Some(_)) => match conclusion {
                Some("success" | "neutral") => Self::Passed,
                Some("skipped") => Self::Skipped,
                Some("cancelled") => Self::Cancelled,
                _ => Self::Failed,
            },
            _ => Self::Queued,
        }
    }

    pub fn is_done(self) -> bool {
        !matches!(self, Self::Queued | Self::Running)
    }

    pub fn is_broken(self) -> bool {
        matches!(self, Self::Failed | Self::Cancelled)
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Skipped => "skipped",
            Self::Cancelled => "cancelled",
            Self::Failed => "failed",
            Self::Queued => "queued",
            Self::Running => "running",
        }
    }
}

/// The state's label, with GitHub's word where that says more: `failed (timed_out)`.
pub fn describe(status: Option<&str>, conclusion: Option<&str>) -> String {
    let state = RunState::of(status, conclusion);
    let word = if state.is_done() { conclusion } else { status };

    match word {
        None | Some("success" | "failure" | "in_progress" | "queued" | "skipped" | "cancelled") => {
            state.label().into()
        }
        Some(word) => format!("{} ({word})", state.label()),
    }
}
