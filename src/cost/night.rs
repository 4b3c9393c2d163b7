//! Shares out what a night's budget has left once its suite has run.

use crate::catalog::Catalog;
use crate::store::Dataset;

/// Where the catalog sets no budget, investigations get this many minutes after the suite.
const USUAL_MINUTES: f64 = 120.0;

/// The whole minutes of device time that the latest night has left for investigations.
pub fn minutes_left(catalog: &Catalog, history: &Dataset) -> f64 {
    let Some(budget) = catalog.budget.night else {
        return USUAL_MINUTES;
    };

    let left = budget.0.as_secs_f64() - seconds_spent(history);
    (left / 60.0).floor().max(0.0)
}

/// The suite and any A/B runs of the workflow's latest run, in every attempt.
fn seconds_spent(history: &Dataset) -> f64 {
    let nights = history.runs.iter().filter(|run| run.side.is_none());
    let Some(latest) = nights.max_by_key(|run| (run.time, run.id)) else {
        return 0.0;
    };

    let points = history.timings.iter().flat_map(|series| &series.points);
    let of_latest = points.filter(|point| {
        let run = &history.runs[point.run];
        run == latest || (run.id.is_some() && run.id == latest.id)
    });
    of_latest.map(|point| point.value).sum()
}

/// The whole minutes that each gets, or None where it must wait.
///
/// In their order, each gets what it needs if that still fits. Those then share the rest evenly.
pub fn share_out(minutes: f64, needs: &[f64]) -> Vec<Option<f64>> {
    let mut left = minutes;
    let mut shares = Vec::new();
    for need in needs.iter().map(|need| need.ceil().max(1.0)) {
        let share = (need <= left).then_some(need);
        left -= share.unwrap_or(0.0);
        shares.push(share);
    }

    let extra = (left / shares.iter().flatten().count() as f64).floor();
    shares.iter().map(|share| Some((*share)? + extra)).collect()
}
