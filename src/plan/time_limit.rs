//! How long a job may take: `{timeout_minutes}` and `{budget_minutes}` in matrix rows.

use serde_json::Value;

use super::cell::Cell;
use super::filling::Filling;
use super::planned::Plan;
use super::schedule::Schedule;
use crate::catalog::{Args, Catalog, template};

// All times here are in minutes.

/// GitHub ends a job on its own runners after this, whatever the job asks for.
const HOSTED_LIMIT: f64 = 360.0;
/// A self-hosted job may go on for longer, but its token expires after a day.
const SELF_HOSTED_LIMIT: f64 = 1440.0;
/// A generous guess at a job's other steps: to check out, install, download and upload.
const OTHER_STEPS: f64 = 10.0;
/// A generous guess at what `run` does before it measures, such as to check out the base.
const PREPARING: f64 = 5.0;
/// A run may take this many times its slowest of late, so that a bad regression is still measured.
const SLOWDOWN: f64 = 3.0;
/// However quick a cell's runs are, one of them may stall for this long.
const STALL: f64 = 10.0;

#[derive(Debug, Clone, Copy, PartialEq)]
struct TimeLimit {
    /// When GitHub ends the job, and its results are lost.
    timeout: u32,
    /// When `run` should stop, so that its last round and the upload still fit.
    budget: u32,
}

impl TimeLimit {
    /// `slowest` is the slowest of the cell's recent runs in seconds, where that is known.
    fn of_cell(catalog: &Catalog, cell: &Cell, schedule: Schedule, slowest: Option<f64>) -> Self {
        let commands = catalog.commands_for(&cell.model, &cell.config);
        let runs = schedule.runs_in_a_job(schedule.most_rounds(&commands), &commands) as f64;

        let longest_run = commands.longest().as_secs_f64() / 60.0;
        let slow_run = slowest.map_or(longest_run, |seconds| {
            longest_run.min(SLOWDOWN * seconds / 60.0)
        });
        let stalled_run = slow_run.max(STALL).min(longest_run);
        let last_round = stalled_run + slow_run * (schedule.sides_in_a_job() - 1) as f64;

        // Each run ends at its own timeout, so nothing is gained by waiting beyond all of those.
        let all_runs = runs * slow_run;
        let overrun = last_round.min(runs * longest_run - all_runs);

        let limit = job_limit(catalog, &cell.pool);
        Self::within(limit, PREPARING + all_runs, overrun, last_round)
    }

    /// An export's command has no history.
    fn of_export(catalog: &Catalog, cell: &Cell) -> Self {
        let commands = catalog.commands_for(&cell.model, &cell.config);
        let work = PREPARING + commands.longest().as_secs_f64() / 60.0;

        Self::within(job_limit(catalog, &cell.pool), work, 0.0, 0.0)
    }

    /// Where the work doesn't fit the limit, the budget ends it early, though not before half-time.
    fn within(limit: f64, work: f64, overrun: f64, last_round: f64) -> Self {
        let wanted = work.ceil() + overrun.ceil() + OTHER_STEPS;
        if wanted <= limit {
            return Self {
                timeout: wanted as u32,
                budget: work.ceil() as u32,
            };
        }

        let budget = (limit - OTHER_STEPS - last_round).max(limit / 2.0);
        Self {
            timeout: limit as u32,
            budget: budget as u32,
        }
    }

    fn value(self, placeholder: &str) -> Option<Value> {
        match placeholder {
            "timeout_minutes" => Some(self.timeout.into()),
            "budget_minutes" => Some(self.budget.into()),
            _ => None,
        }
    }

    /// Fills those of a row's values again that hold a time limit.
    fn write_into(self, row: &mut Args, filling: &Filling) {
        let value = |name: &str| self.value(name).unwrap_or_else(|| filling.value(name));

        for (key, pattern) in &filling.catalog.matrix {
            if let Some(filled) = row.get_mut(key).filter(|_| has_time_limit(pattern)) {
                *filled = template::fill(pattern, &value);
            }
        }
    }
}

/// The `timeout-minutes` of a job that builds and measures for so long, and the minutes that it
/// can really have.
pub fn limit_investigation(catalog: &Catalog, cell: &Cell, minutes: f64) -> (u32, u32) {
    let commands = catalog.commands_for(&cell.model, &cell.config);
    // Its last step may be to export a commit and then to measure it.
    let last_step = 2.0 * commands.longest().as_secs_f64() / 60.0;

    let limit = TimeLimit::within(
        job_limit(catalog, &cell.pool),
        minutes,
        last_step,
        last_step,
    );
    (limit.timeout, limit.budget.min(minutes as u32))
}

/// The most minutes that a job on this pool gets.
pub fn job_limit(catalog: &Catalog, pool: &Value) -> f64 {
    /// One minute to measure in, and one to upload.
    const SHORTEST: f64 = 2.0;

    match catalog.budget.job {
        Some(stated) => (stated.0.as_secs_f64() / 60.0).floor().max(SHORTEST),
        None if is_self_hosted(pool) => SELF_HOSTED_LIMIT,
        None => HOSTED_LIMIT,
    }
}

/// Any other label can be that of one of GitHub's larger runners.
fn is_self_hosted(pool: &Value) -> bool {
    match pool {
        Value::String(label) => label.eq_ignore_ascii_case("self-hosted"),
        Value::Array(labels) => labels.iter().any(is_self_hosted),
        Value::Object(group) => group.get("labels").is_some_and(is_self_hosted),
        _ => false,
    }
}

fn has_time_limit(pattern: &Value) -> bool {
    let names = template::names(pattern);
    names.iter().any(|name| template::OF_JOB.contains(name))
}

impl Plan {
    /// Writes each job's time limit into its row, by the slowest of each cell's recent runs.
    pub(crate) fn limit_jobs(&mut self, catalog: &Catalog, slowest: &dyn Fn(&Cell) -> Option<f64>) {
        if !catalog.matrix.values().any(has_time_limit) {
            return;
        }
        let schedules = self.schedules();

        // Backwards, so that an export's row is last written for its first cell, as the rest was.
        for (cell, schedule) in self.cells.iter_mut().zip(schedules).rev() {
            let config = catalog.config(&cell.config);
            let variant = catalog.variant(&cell.device_label()).ok();
            let Some((config, variant)) = config.zip(variant) else {
                continue;
            };
            let filling = Filling {
                catalog,
                model: &cell.model,
                config,
                variant,
                pool: Some(&cell.pool).filter(|pool| !pool.is_null()),
                params: &self.params,
            };

            if let Some(export) = self.exports.iter_mut().find(|it| it.id == cell.export) {
                TimeLimit::of_export(catalog, cell).write_into(&mut export.row, &filling);
            }
            let limit = TimeLimit::of_cell(catalog, cell, schedule, slowest(cell));
            limit.write_into(&mut cell.row, &filling);
        }
    }
}
