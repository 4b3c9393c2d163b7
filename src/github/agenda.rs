//! Which alerts a night investigates, within its budget.

use itertools::Itertools;

use super::investigation::Investigation;
use crate::catalog::{Args, Catalog};
use crate::cost::{self, Estimate};
use crate::plan::{Cell, MAX_JOBS, Plan, Request, Schedule};
use crate::store::Dataset;
use crate::verdict::{Alert, AlertState, Alerts};

/// A bisection goes on in the next night, so it needs only enough to get somewhere.
const ROUNDS_TO_BISECT: usize = 10;
/// For a cell that nothing has timed.
const GUESSED_MINUTES: f64 = 10.0;

pub struct Agenda {
    /// What the night has left for them.
    pub minutes: f64,
    pub items: Vec<AgendaItem>,
}

pub struct AgendaItem {
    pub investigation: Investigation,
    pub slot: Slot,
}

#[derive(Debug, PartialEq)]
pub enum Slot {
    /// With its job's matrix row.
    Tonight { minutes: f64, row: Args },
    /// For a night that has this many minutes left.
    Waits { minutes: f64 },
    /// No job of the workflow can measure it.
    Never { why: String },
}

/// An investigation that a job could make.
struct Candidate {
    investigation: Investigation,
    cell: Cell,
    minutes: f64,
}

impl Agenda {
    /// `history` is as it was read, with its A/B runs.
    pub fn of(catalog: &Catalog, alerts: &Alerts, history: &Dataset) -> Self {
        let due = alerts.open().filter(|alert| Investigation::is_due(alert));
        let candidate = |alert| Candidate::of(catalog, alert, history);
        let (candidates, impossible): (Vec<_>, Vec<_>) = due
            .sorted_by_key(|alert| urgency(alert))
            .map(candidate)
            .partition_result();

        let minutes = cost::minutes_left(catalog, history);
        let needs = candidates.iter().take(MAX_JOBS).map(|it| it.minutes);
        let mut shares = cost::share_out(minutes, &needs.collect_vec()).into_iter();

        let item = |candidate: Candidate| candidate.with(catalog, shares.next().flatten());
        let impossible = impossible.into_iter().map(|item| *item);
        Self {
            minutes,
            items: candidates.into_iter().map(item).chain(impossible).collect(),
        }
    }

    pub fn rows(&self) -> Vec<Args> {
        let row_of = |item: &AgendaItem| match &item.slot {
            Slot::Tonight { row, .. } => Some(row.clone()),
            _ => None,
        };
        self.items.iter().filter_map(row_of).collect()
    }
}

/// First the suspects that have had no A/B run, then bisections, then second tries. Of each, the
/// one that has waited longest.
fn urgency(alert: &Alert) -> impl Ord + use<> {
    let is_confirmed = alert.state == AlertState::Confirmed;
    let tries = if is_confirmed {
        0
    } else {
        alert.ab_runs.total()
    };

    (tries, is_confirmed, alert.time)
}

impl Candidate {
    fn of(catalog: &Catalog, alert: &Alert, history: &Dataset) -> Result<Self, Box<AgendaItem>> {
        let investigation = Investigation::of(catalog, alert);
        let cell = match paired_cell(catalog, &investigation.request) {
            Ok(cell) => cell,
            Err(why) => {
                let slot = Slot::Never { why };
                return Err(Box::new(AgendaItem {
                    investigation,
                    slot,
                }));
            }
        };

        let schedule = if investigation.request.bisect {
            Schedule::Rounds(ROUNDS_TO_BISECT)
        } else {
            Schedule::UntilSure
        };
        let seconds = Estimate::of(catalog, [(&cell, schedule)], history).cells[0].seconds;
        Ok(Self {
            investigation,
            cell,
            minutes: seconds.map_or(GUESSED_MINUTES, |seconds| (seconds / 60.0).ceil()),
        })
    }

    fn with(self, catalog: &Catalog, share: Option<f64>) -> AgendaItem {
        let slot = match share {
            Some(minutes) => Slot::Tonight {
                minutes,
                row: self.investigation.clone().row(catalog, &self.cell, minutes),
            },
            None => Slot::Waits {
                minutes: self.minutes.max(1.0),
            },
        };

        AgendaItem {
            investigation: self.investigation,
            slot,
        }
    }
}

/// The request's one cell, or why no job can measure both of its commits.
fn paired_cell(catalog: &Catalog, request: &Request) -> Result<Cell, String> {
    let ab_run = Request {
        bisect: false,
        ..request.clone()
    };
    let plan = Plan::draft(catalog, &ab_run);

    match (plan.refusal(), plan.cells.first()) {
        (Some(refusal), _) => Err(refusal.cause),
        (None, Some(cell)) if plan.is_paired(cell) => Ok(cell.clone()),
        (None, _) => Err("Its workflow isn't `paired`, so dispatch an A/B run of it".into()),
    }
}
