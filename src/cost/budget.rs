//! Sets a plan's estimate against the catalog's budget.

use itertools::Itertools;

use super::estimate::{CellCost, Estimate, shown};
use super::pace::{Basis, Pace};
use crate::catalog::Catalog;
use crate::plan::{Cell, Note, Plan, Severity, job_limit};
use crate::remedy::Remedy;
use crate::store::Dataset;
use crate::text::{count, some_of};

/// How many cells a note names.
const MOST_NAMED: usize = 5;

/// Estimates a plan, fits its jobs' time limits to the history, and adds to its notes what the
/// budget has to say. That can be a refusal. Without a history there is no estimate.
pub fn charge(plan: &mut Plan, catalog: &Catalog, history: Option<&Dataset>) -> Option<Estimate> {
    // A bisection's runs can't be foreseen, so its jobs share the budget and stop at it.
    if plan.refusal().is_some() || plan.request.bisect {
        return None;
    }
    let budget = catalog.budget.request.map(|length| length.0.as_secs_f64());

    let Some(history) = history else {
        let unchecked = budget.filter(|_| !plan.request.over_budget);
        plan.notes.extend(unchecked.map(without_history));
        return None;
    };

    let cells = plan.cells.iter().zip(plan.schedules());
    let estimate = Estimate::of(catalog, cells, history);
    plan.limit_jobs(catalog, &|cell| Some(Pace::of_cell(cell, history)?.slowest));

    let of_budget = budget.and_then(|budget| against_budget(plan, &estimate, budget));
    let of_jobs = overlong_jobs(plan, catalog, &estimate);
    plan.notes.extend(of_budget.into_iter().chain(of_jobs));
    Some(estimate)
}

fn note(severity: Severity, message: String, next: impl Into<Remedy>) -> Note {
    Note {
        severity,
        message,
        next: next.into(),
    }
}

fn without_history(budget: f64) -> Note {
    let budget = shown(budget);
    note(
        Severity::Warning,
        format!("The budget of {budget} can't be checked without earlier results"),
        Remedy::NameHistory,
    )
}

fn against_budget(plan: &Plan, estimate: &Estimate, budget: f64) -> Option<Note> {
    let total = estimate.total;
    if total.seconds > budget {
        return Some(over_budget(plan, estimate, budget));
    }

    let limit = shown(budget);
    if total.unknown_cells > 0 {
        let cells = count(total.unknown_cells, "cell");
        let extent = if total.counted_cells > 0 {
            " in full"
        } else {
            ""
        };
        return Some(note(
            Severity::Warning,
            format!("The budget of {limit} can't be checked{extent}: nothing has timed {cells}"),
            "A cell is timed once `benchmatrix run` has measured it in a workflow.",
        ));
    }

    (total.worst_seconds > budget).then(|| {
        let message = format!("The worst case is over the budget of {limit}");
        note(Severity::Note, message, "")
    })
}

fn over_budget(plan: &Plan, estimate: &Estimate, budget: f64) -> Note {
    let excess = format!(
        "The request would take about {} of device time, which is over the budget of {}",
        shown(estimate.total.seconds),
        shown(budget)
    );
    if plan.request.over_budget {
        return note(Severity::Warning, excess, "It goes over on purpose.");
    }

    let next = Remedy::AskForLess {
        largest_costs: largest_costs(estimate),
        is_ab: plan.is_ab(),
    };
    note(Severity::Error, excess, next)
}

fn largest_costs(estimate: &Estimate) -> String {
    let known = estimate.cells.iter();
    let dearest_first = known
        .filter_map(|cell| Some((cell.seconds?, cell)))
        .sorted_by(|(a, _), (b, _)| b.total_cmp(a));

    let entry = |(seconds, cell): (f64, &CellCost)| {
        let doubt = if cell.basis == Basis::Kin {
            ", a guess"
        } else {
            ""
        };
        format!("{} ({}{doubt})", cell.name, shown(seconds))
    };
    some_of(dearest_first.map(entry), MOST_NAMED)
}

fn overlong_jobs(plan: &Plan, catalog: &Catalog, estimate: &Estimate) -> Option<Note> {
    let is_overlong = |(cell, cost): &(&Cell, &CellCost)| {
        let limit = 60.0 * job_limit(catalog, &cell.pool) * cost.jobs as f64;
        cost.seconds.is_some_and(|seconds| seconds > limit)
    };

    let overlong = plan.cells.iter().zip(&estimate.cells).filter(is_overlong);
    let names = some_of(overlong.map(|(_, cost)| &cost.name), MOST_NAMED);
    (!names.is_empty()).then(|| {
        note(
            Severity::Warning,
            format!("One job is likely to be too short for {names}"),
            "Ask for fewer rounds, or raise `job` under [budget] if the runner allows it.",
        )
    })
}
