//! One step as part of a cause: what A/B runs have said of it, and the state that it comes to.
//!
//! | From | When | To |
//! |---|---|---|
//! | Any | An A/B run shows its step | `Confirmed` |
//! | Any | An A/B run shows no step, or both sides are of one commit | `Cleared` |
//! | Open, not `Confirmed` | An A/B run clears only other series | `ClearedWithOthers` |
//! | `Cleared` | It stays, and may come from a commit that wasn't tried | `Widened` |
//! | `Cleared` | It stays, and the right commits were tried | `MachineChanged` |
//! | `ClearedWithOthers` | It stays, as does a cleared one of its device | `MachineChanged` |
//! | `ClearedWithOthers` | It stays, and no cleared one explains that | `LeftOver` |
//!
//! Each begins `Untested`. `Widened` and `LeftOver` are suspects again. `cause` makes the moves
//! that depend on other members.

use super::ab_runs::Finding;
use super::alert::{AbRuns, AlertState};
use super::odds::{Odds, Span};
use super::shift::FEWEST_SURE_NIGHTS;
use super::step::{End, Phase, Step};
use super::watch::Watch;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct StepId {
    pub watch: usize,
    pub step: usize,
}

#[derive(Debug, Clone)]
pub struct Member {
    pub id: StepId,
    pub standing: Standing,
    pub ab_runs: AbRuns,
    /// The position of a later commit that its next A/B run must take in, or else 0.
    pub reach: usize,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Standing {
    /// Only its nights speak for it.
    Untested,
    Confirmed,
    /// No commit in the span changed it. `is_final` after a second try.
    Cleared {
        span: Span,
        is_final: bool,
        /// The cleared commits weren't surely seen at the new level, so it is no sign of a changed
        /// machine.
        missed_new_level: bool,
    },
    /// The A/B run cleared other series of its cause, and didn't measure this one.
    ClearedWithOthers,
    /// It stays though it was cleared, and may lie outside what was tried.
    Widened,
    /// It stays, and the series that were cleared in its place don't speak for it.
    LeftOver,
    MachineChanged,
}

impl StepId {
    pub fn of<'a>(self, watches: &'a [Watch]) -> &'a Step {
        &watches[self.watch].steps[self.step]
    }
}

impl Member {
    pub fn new(id: StepId) -> Self {
        Self {
            id,
            standing: Standing::Untested,
            ab_runs: AbRuns::default(),
            reach: 0,
        }
    }

    pub fn state(&self, watches: &[Watch]) -> AlertState {
        match (self.standing, &self.id.of(watches).phase) {
            (Standing::MachineChanged, _) => AlertState::MachineChanged,
            (Standing::Cleared { .. } | Standing::ClearedWithOthers, _) => AlertState::Dismissed,
            (_, Phase::Ended(End::Restarted(_))) => AlertState::Accepted,
            (_, Phase::Ended(End::Recovered | End::Reverted)) => AlertState::Fixed,
            (_, Phase::Ended(_)) => AlertState::Dismissed,
            (Standing::Confirmed, _) | (Standing::Untested, Phase::Held) => AlertState::Confirmed,
            _ => AlertState::Suspected,
        }
    }

    pub fn odds(&self, watches: &[Watch]) -> Odds {
        let step = self.id.of(watches);
        match self.standing {
            Standing::Widened if step.possible.is_one_commit() => Odds::within(Span {
                bad: self.reach.max(step.possible.bad),
                ..step.possible
            }),
            Standing::Widened => Odds::within(step.possible),
            _ => step.odds.clone(),
        }
    }

    pub fn count(&mut self, finding: Finding) {
        let runs = &mut self.ab_runs;
        match finding {
            Finding::Confirms(_) => runs.confirmed += 1,
            Finding::Clears { .. } => runs.cleared += 1,
            Finding::Inconclusive => runs.inconclusive += 1,
            Finding::Failed => runs.failed += 1,
            Finding::Unlike => runs.unlike += 1,
        }
    }

    pub fn clear(&mut self, span: Span, missed_new_level: bool) {
        let is_final = match self.standing {
            Standing::Cleared { is_final, .. } => is_final,
            other => matches!(other, Standing::Widened | Standing::MachineChanged),
        };
        self.standing = Standing::Cleared {
            span,
            is_final,
            missed_new_level,
        };
    }

    /// A level that stays after it was cleared is the machine's only if the right commits were
    /// tried. A noisy night can have put the step beside them, or have come just before a real one.
    pub fn reconsider(&mut self, watches: &[Watch]) {
        let Standing::Cleared {
            span,
            is_final,
            missed_new_level,
        } = self.standing
        else {
            return;
        };
        let watch = &watches[self.id.watch];
        let step = self.id.of(watches);
        let is_held = step.phase == Phase::Held;

        // The nights that make a step sure may owe their level to commits that came after the run.
        let tonight = watch.levels.seen() - 1;
        let sure_night = tonight.min(step.new.start + FEWEST_SURE_NIGHTS - 1);
        let is_untried = span.bad.max(self.reach) < watch.nights()[sure_night].position;
        let stays = is_held || (step.stands() && watch.is_still_worse(step));
        if missed_new_level && is_untried && stays {
            self.reach = watch.nights()[tonight].position;
            return self.reopen(Standing::Widened);
        }

        let has_moved =
            step.phase == Phase::Fresh && step.is_striking && !span.holds(step.odds.likeliest());
        let may_be_elsewhere = is_held && !is_final && !span.holds(step.possible);

        if has_moved || may_be_elsewhere {
            self.reopen(Standing::Widened);
        } else if is_held {
            self.standing = Standing::MachineChanged;
        }
    }

    pub fn reopen(&mut self, standing: Standing) {
        self.standing = standing;
        self.ab_runs = AbRuns::default();
    }
}
