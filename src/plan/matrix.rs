//! A plan's rows for GitHub. An A/B run adds side, repeat and commit to each, unless the cell is
//! paired: then its one job holds both sides.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::cell::{Cell, Export};
use super::planned::{MAX_JOBS, Plan};
use crate::catalog::Args;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Base,
    Head,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Base, Self::Head];

    pub fn name(self) -> &'static str {
        match self {
            Self::Base => "base",
            Self::Head => "head",
        }
    }

    pub fn parse(name: &str) -> Option<Self> {
        Self::BOTH.into_iter().find(|side| side.name() == name)
    }
}

/// Rows in the form that a job's `strategy.matrix` takes.
pub fn include(rows: Vec<Args>) -> Value {
    json!({ "include": rows })
}

impl Plan {
    /// The value for a job's `strategy.matrix`: `{"include": [...]}`.
    pub fn matrix(&self) -> Value {
        include(self.rows())
    }

    /// The value for `strategy.max-parallel`. Sides that have jobs of their own must take turns.
    pub(crate) fn most_parallel_jobs(&self) -> usize {
        let takes_turns = self.is_ab() && !self.cells.iter().all(|cell| self.is_paired(cell));
        if takes_turns { 1 } else { MAX_JOBS }
    }

    /// Each side with its repeat, in the order to run them: base, head, head, base, and so on.
    /// Steady drift then hits both sides alike.
    fn turns(&self) -> Vec<(Side, usize)> {
        let mut sides = Side::BOTH;
        let mut turns = Vec::new();

        for repeat in 1..=self.repeats_as_jobs() {
            turns.extend(sides.map(|side| (side, repeat)));
            sides.reverse();
        }
        turns
    }

    pub(crate) fn rows(&self) -> Vec<Args> {
        let cells = self.cells.iter();
        cells.flat_map(|cell| self.rows_of(cell)).collect()
    }

    pub(crate) fn rows_of(&self, cell: &Cell) -> Vec<Args> {
        if !self.is_ab() || self.is_paired(cell) {
            return vec![cell.row.clone()];
        }

        let row_for = |(side, repeat)| self.with_axes(&cell.row, side, Some(repeat));
        self.turns().into_iter().map(row_for).collect()
    }

    pub(crate) fn export_rows(&self) -> Vec<Args> {
        let exports = self.exports.iter();
        exports
            .flat_map(|export| self.rows_of_export(export))
            .collect()
    }

    /// Each side is built once, however often it is run.
    fn rows_of_export(&self, export: &Export) -> Vec<Args> {
        if !self.is_ab() {
            return vec![export.row.clone()];
        }

        let row_for = |side| self.with_axes(&export.row, side, None);
        Side::BOTH.map(row_for).into()
    }

    pub(crate) fn commit_of(&self, side: Side) -> &str {
        match side {
            Side::Base => &self.request.against,
            Side::Head => &self.request.head,
        }
    }

    fn with_axes(&self, row: &Args, side: Side, repeat: Option<usize>) -> Args {
        let mut row = row.clone();

        row.insert("side".into(), side.name().into());
        if let Some(repeat) = repeat {
            row.insert("repeat".into(), repeat.into());
        }
        row.insert("commit".into(), self.commit_of(side).into());
        row
    }
}
