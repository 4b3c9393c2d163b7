//! One run of a benchmark: the unit of evidence.

use serde::{Deserialize, Serialize};

use crate::plan::Side;
use crate::record::{Id, Info, Record, Stamp, usual_spelling};

/// In seconds.
pub const DAY: i64 = 86_400;

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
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
    /// The file that stands for the run, where its records are stamped with neither id nor time.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub file: String,
    /// Orders the runs of one file, where they have neither id nor time.
    #[serde(skip_serializing_if = "is_zero")]
    pub position: usize,
}

fn is_zero(number: &usize) -> bool {
    *number == 0
}

/// A record's place in an A/B run.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct AbSlot {
    side: Option<Side>,
    repeat: u64,
}

impl AbSlot {
    pub fn of(record: &Record) -> Self {
        Self {
            side: Side::parse(&record.info(Info::Side).trim().to_ascii_lowercase()),
            repeat: usual_spelling(record.info(Info::Repeat))
                .parse()
                .unwrap_or(0),
        }
    }
}

impl RunInfo {
    pub(super) fn new(stamp: &Stamp, slot: AbSlot, file: &str) -> Self {
        // Some writers put 0 for what they don't know.
        let time = stamp.seconds().filter(|&time| time > 0);
        let id = stamp.run.as_ref().and_then(Id::number).filter(|&id| id > 0);
        let is_anonymous = time.is_none() && id.is_none();

        Self {
            time,
            id,
            attempt: stamp.attempt_number(),
            repeat: slot.repeat,
            side: slot.side,
            commit: stamp.commit.clone().unwrap_or_default(),
            branch: stamp.branch_name().unwrap_or_default().into(),
            repo: stamp.repo.clone().unwrap_or_default(),
            file: if is_anonymous { file } else { "" }.into(),
            position: 0,
        }
    }

    /// A record's run. What its stamp doesn't say, the tool's own file may.
    pub(super) fn of_record(record: &Record, file: &str) -> Self {
        let mut run = Self::new(&record.stamp, AbSlot::of(record), file);

        run.time = run
            .time
            .or_else(|| crate::time::parse(record.info(Info::Date)));
        if run.commit.is_empty() {
            run.commit = record.info(Info::BuildCommit).into();
        }
        run
    }

    /// What all records of the run agree on, in whichever dataset they are. With an id, each can
    /// have a time of its own.
    pub fn identity(&self) -> Self {
        Self {
            time: self.time.filter(|_| self.id.is_none()),
            position: 0,
            ..self.clone()
        }
    }

    /// What people would call it: its commit, or else its id, its file or its date.
    pub fn label(&self) -> String {
        match (self.id, self.time) {
            _ if !self.commit.is_empty() => crate::text::short(&self.commit),
            (Some(id), _) => format!("run {id}"),
            (None, Some(time)) if self.file.is_empty() => crate::time::date(time),
            (None, _) => self
                .file
                .rsplit(['/', '\\'])
                .next()
                .unwrap_or_default()
                .into(),
        }
    }
}
