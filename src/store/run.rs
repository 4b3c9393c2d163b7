//! One run of a benchmark: the unit of evidence.

use serde::{Deserialize, Serialize};

use crate::plan::Side;
use crate::record::{Info, Record, Stamp};

/// Runs are sorted by these fields, in this order.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct RunInfo {
    pub time: Option<i64>,
    /// The id of the workflow's run.
    pub id: Option<u64>,
    pub attempt: u64,
    /// The round of an A/B run, from 1. Any other run has 0.
    pub repeat: u64,
    pub side: Option<Side>,
    pub commit: String,
    pub branch: String,
    pub repo: String,
    /// The file that stands for the run, where its records have neither id nor time.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub file: String,
}

/// A record's place in an A/B run.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct AbTurn {
    side: Option<Side>,
    repeat: u64,
}

impl AbTurn {
    pub fn of(record: &Record) -> Self {
        Self {
            side: Side::parse(record.info(Info::Side)),
            repeat: record.info(Info::Repeat).parse().unwrap_or(0),
        }
    }
}

impl RunInfo {
    pub(super) fn new(stamp: &Stamp, turn: AbTurn, file: &str) -> Self {
        // Some writers put 0 for what they don't know.
        let time = stamp.time.filter(|&time| time > 0);
        let id = stamp.run.filter(|&id| id > 0);
        let is_anonymous = time.is_none() && id.is_none();

        Self {
            time,
            id,
            attempt: stamp.attempt.unwrap_or(1),
            repeat: turn.repeat,
            side: turn.side,
            commit: stamp.commit.clone().unwrap_or_default(),
            branch: stamp.branch_name().unwrap_or_default().into(),
            repo: stamp.repo.clone().unwrap_or_default(),
            file: if is_anonymous { file } else { "" }.into(),
        }
    }

    /// What all records of the run agree on. With an id, each can have a time of its own.
    pub(super) fn identity(&self) -> Self {
        Self {
            time: self.time.filter(|_| self.id.is_none()),
            ..self.clone()
        }
    }

    /// Whether a run of another dataset is this one.
    pub fn is_same_run(&self, other: &Self) -> bool {
        if self.id.is_none() {
            return self == other;
        }

        let turn = |run: &Self| (run.id, run.attempt, run.repeat, run.side);
        turn(self) == turn(other) && self.commit == other.commit
    }
}
