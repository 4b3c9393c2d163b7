//! One series' turn for the worse, and what its own nights have made of it since.

use std::ops::Range;

use super::odds::{Odds, Span};

#[derive(Debug, Clone)]
pub struct Step {
    pub kind: Kind,
    pub phase: Phase,
    /// The nights of the level before it. A series that began past a limit has none.
    pub old: Range<usize>,
    /// The nights of the level after it.
    pub new: Range<usize>,
    /// The level that it must come back to: scaled, or as measured for an exact metric.
    pub before: f64,
    pub odds: Odds,
    /// Wherever it could lie at all.
    pub possible: Span,
    /// Whether it would be raised tonight, had it not been before.
    pub is_striking: bool,
    /// Its scaled size by an A/B run that confirmed it.
    pub proven: Option<f64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Level,
    /// It went past a `min` or a `max`.
    Limit,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Phase {
    /// It may yet be noise.
    Fresh,
    /// The nights have made it sure.
    Held,
    Ended(End),
}

#[derive(Debug, Clone, PartialEq)]
pub enum End {
    /// It was never sure, and the level is back.
    Passed,
    UnderTolerance,
    /// Many nights have shown no clear step.
    Unclear,
    Recovered,
    /// The series fell by just this step's size, while a later step stays.
    Reverted,
    /// One of the catalog's baselines, with its reason.
    Restarted(String),
}

impl Step {
    /// For a step whose place is not in doubt.
    pub fn between(span: Span, kind: Kind, old: Range<usize>, before: f64) -> Self {
        Self {
            kind,
            phase: Phase::Fresh,
            new: old.end..old.end + 1,
            old,
            before,
            odds: Odds::within(span),
            possible: span,
            is_striking: true,
            proven: None,
        }
    }

    pub fn stands(&self) -> bool {
        !matches!(self.phase, Phase::Ended(_))
    }

    /// Whether it ended without ever having been sure.
    pub fn was_dropped(&self) -> bool {
        matches!(self.phase, Phase::Ended(End::Passed | End::UnderTolerance))
    }

    pub fn is_sure(&self) -> bool {
        self.phase == Phase::Held || self.proven.is_some()
    }

    /// Ends it because the level is back.
    pub fn recover(&mut self) {
        self.phase = Phase::Ended(if self.is_sure() {
            End::Recovered
        } else {
            End::Passed
        });
    }
}
