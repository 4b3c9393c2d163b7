//! A plan's rows for GitHub. An A/B run adds side and repeat as axes.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Cell, Export, Plan};
use crate::catalog::Args;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Base,
    Head,
}

impl Side {
    pub fn name(self) -> &'static str {
        match self {
            Self::Base => "base",
            Self::Head => "head",
        }
    }

    pub fn parse(name: &str) -> Option<Self> {
        [Self::Base, Self::Head]
            .into_iter()
            .find(|side| side.name() == name)
    }
}

pub fn include(rows: Vec<Args>) -> Value {
    json!({ "include": rows })
}

impl Plan {
    /// Runs a side of an A/B plan; 0 for a plain one.
    pub(crate) fn repeats(&self) -> usize {
        self.request.repeat.parse().unwrap_or(0)
    }

    /// Base, head, head, base, and so on: steady drift then hits both sides alike.
    pub(crate) fn turns(&self) -> Vec<(Side, usize)> {
        let pair = |n: usize| {
            if n % 2 == 1 {
                [Side::Base, Side::Head]
            } else {
                [Side::Head, Side::Base]
            }
        };
        (1..=self.repeats())
            .flat_map(|n| pair(n).map(|side| (side, n)))
            .collect()
    }

    pub(crate) fn rows(&self) -> Vec<Args> {
        self.cells
            .iter()
            .flat_map(|cell| self.rows_of(cell))
            .collect()
    }

    pub(crate) fn rows_of(&self, cell: &Cell) -> Vec<Args> {
        match self.turns().as_slice() {
            [] => vec![cell.row.clone()],
            turns => turns
                .iter()
                .map(|&(side, repeat)| self.with_axes(&cell.row, side, Some(repeat)))
                .collect(),
        }
    }

    pub(crate) fn export_rows(&self) -> Vec<Args> {
        let rows = |export: &Export| match self.repeats() {
            0 => vec![export.row.clone()],
            _ => [Side::Base, Side::Head]
                .map(|side| self.with_axes(&export.row, side, None))
                .into(),
        };
        self.exports.iter().flat_map(rows).collect()
    }

    /// The names under which a cell's exports are handed on: one, or one a side.
    pub(crate) fn export_names(&self, cell: &Cell) -> Vec<String> {
        match self.repeats() {
            0 => vec![cell.export.clone()],
            _ => [Side::Base, Side::Head]
                .map(|side| format!("{}{}", cell.export, side.name()))
                .into(),
        }
    }

    pub(crate) fn commit_of(&self, side: Side) -> &str {
        if side == Side::Base {
            &self.request.against
        } else {
            &self.request.head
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
