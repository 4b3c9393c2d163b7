//! What an alert has yet to have measured: first an A/B run of its commits, and then a bisection.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::rerun::request_for_alert;
use crate::catalog::{Args, Catalog};
use crate::error::{Error, Result};
use crate::plan::{Cell, Plan, Request, limit_investigation};
use crate::record::{BISECTION_VERSION, Bisection};
use crate::verdict::{Alert, AlertState};

/// After so many A/B runs that settled nothing, only later nights decide.
const MOST_AB_RUNS: usize = 3;
/// A bisection that is still unsure after so many runs, over all its nights, is given up.
const MOST_BISECTION_RUNS: usize = 900;
/// So is one that ends in an error on so many nights in a row.
const MOST_BREAKDOWNS: u32 = 3;
/// The member of a job's matrix row that holds its investigation.
const ROW_KEY: &str = "investigation";
/// The starter workflow's job.
pub(super) const JOB: &str = "investigate";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Investigation {
    /// Empty for a bisection that a person asked for.
    pub alert: String,
    /// One cell and its two commits. With `bisect`, there is nothing left to confirm.
    pub request: Request,
    /// Empty for whichever moved most.
    pub metric: String,
    /// The device time that it may take.
    pub minutes: Option<u32>,
}

impl Investigation {
    /// Whatever its state, as a person may ask for it.
    pub fn of(catalog: &Catalog, alert: &Alert) -> Self {
        let bisect = alert.state == AlertState::Confirmed;
        let [against, head] = match bisect {
            true => alert.ends_to_bisect(alert.worst()),
            false => [alert.good.clone(), alert.bad.clone()],
        };

        Self {
            alert: alert.id.clone(),
            request: Request {
                against,
                head,
                bisect,
                ..request_for_alert(catalog, alert)
            },
            metric: alert.worst().key.metric.clone(),
            minutes: None,
        }
    }

    pub fn of_row(row: &Args) -> Result<Self> {
        let next = "Pass a row of the matrix that `agenda` gives, or `plan --bisect`.";
        let stated = row
            .get(ROW_KEY)
            .ok_or_else(|| "it has no such member".into());

        stated
            .and_then(crate::json::read)
            .map_err(|why| Error::new(format!("The row's '{ROW_KEY}' can't be read: {why}"), next))
    }

    pub fn budget(&self) -> Option<Duration> {
        Some(Duration::from_secs(60 * u64::from(self.minutes?)))
    }

    /// The A/B run may have confirmed another of the cell's series than the worst.
    pub fn follow(&mut self, confirmed: &Alert) {
        self.metric.clone_from(&confirmed.worst().key.metric);
    }

    /// Whether more runs could tell anything about the alert.
    pub fn is_due(alert: &Alert) -> bool {
        let may_go_on = |it: &Bisection| match it.is_final {
            true => alert.rest.is_some(),
            false => it.runs.len() < MOST_BISECTION_RUNS && it.breakdowns < MOST_BREAKDOWNS,
        };

        let is_due = match alert.state {
            AlertState::Suspected => alert.ab_runs.total() < MOST_AB_RUNS,
            AlertState::Confirmed => alert.bisection.as_ref().is_none_or(may_go_on),
            _ => false,
        };
        is_due && alert.has_commits()
    }

    /// What to store of a bisection that ended in an error, so that the alert can tell of it.
    pub fn breakdown(alert: &Alert, error: &Error, time: i64) -> Bisection {
        let series = alert.worst();
        let [good, bad] = alert.ends_to_bisect(series);

        // A search of the rest leaves the one that found a culprit as it is.
        let is_same = |it: &Bisection| alert.rest.is_none() || !it.is_final;
        let earlier = alert.bisection.clone().filter(is_same);
        let earlier = earlier.unwrap_or_else(|| Bisection {
            version: BISECTION_VERSION,
            good,
            bad,
            series: series.key.clone(),
            cell_id: series.cell_id.clone(),
            ..Bisection::default()
        });

        Bisection {
            note: format!("It broke off: {}", error.cause),
            breakdowns: earlier.breakdowns + 1,
            time: time.max(earlier.time + 1),
            ..earlier
        }
    }

    /// The cell's own row, so that a job's other steps can read it as those of `benchmark` do.
    pub(super) fn row(mut self, catalog: &Catalog, cell: &Cell, minutes: f64) -> Args {
        let (timeout, minutes) = limit_investigation(catalog, cell, minutes);
        self.minutes = Some(minutes);

        let mut row = cell.row.clone();
        row.insert("timeout_minutes".into(), timeout.into());
        row.insert(ROW_KEY.into(), json!(self));
        row
    }
}

/// A row for each cell of a bisection that was dispatched. They share a request's budget evenly.
pub fn bisection_rows(catalog: &Catalog, plan: &Plan) -> Vec<Args> {
    let budget = catalog.budget.request.filter(|_| !plan.request.over_budget);
    let minutes = budget.map_or(f64::INFINITY, |budget| budget.0.as_secs_f64() / 60.0);
    let share = (minutes / plan.cells.len() as f64).floor().max(1.0);

    let row_of = |cell| {
        let investigation = Investigation {
            request: plan.request.exactly(catalog, &[cell]),
            ..Investigation::default()
        };
        investigation.row(catalog, cell, share)
    };
    plan.cells.iter().map(row_of).collect()
}
