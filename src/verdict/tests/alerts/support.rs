//! Stores in a few words. Night 1 is the first, and each night's commit has its number.

use serde_json::{Value, json};

use crate::record::{BISECTION_VERSION, Bisection, Outcome, SeriesKey};
use crate::store::DAY;
pub use crate::verdict::tests::support::*;
use crate::verdict::{self, Alert, Alerts, MetricRules};

/// So many nights of a model at each level, with a noise of under 1%.
pub fn nights(model: &str, levels: &[(usize, f64)]) -> Vec<Value> {
    with(records(1, &steady(levels)), "model.name", model)
}

pub fn commit(night: usize) -> String {
    format!("{night:07}")
}

/// An A/B run of the model `m`, made some hours after a night.
pub fn rounds(night: usize, ends: [usize; 2], values: &[[f64; 2]]) -> Vec<Value> {
    let mut all = with(ab_run(night, values), "workflow_id", 1000 + night);
    for (record, end) in all.iter_mut().zip(ends.into_iter().cycle()) {
        record["head_sha"] = commit(end).into();
    }
    with(all, "timestamp", hours_after(night, 3))
}

/// Five steady rounds, in which the head is this many times the base.
pub fn steady_rounds(night: usize, ends: [usize; 2], factor: f64) -> Vec<Value> {
    let pairs = STEADY.into_iter().zip(STEADY.into_iter().rev());
    let values: Vec<_> = pairs.map(|(base, head)| [base, head * factor]).collect();
    rounds(night, ends, &values)
}

/// A finished bisection of the model `m`. Without a culprit it has not reproduced the step.
pub fn search(night: usize, ends: [usize; 2], culprit: Option<&str>) -> Vec<Value> {
    stored(&bisection(night, ends, culprit))
}

pub fn bisection(night: usize, ends: [usize; 2], culprit: Option<&str>) -> Bisection {
    Bisection {
        version: BISECTION_VERSION,
        outcome: culprit.map_or(Outcome::NotReproduced, |_| Outcome::Found),
        commits: Vec::from_iter(culprit.map(String::from)),
        good: commit(ends[0]),
        bad: commit(ends[1]),
        series: SeriesKey::clone(&dataset(&records(1, &[1.0])).series[0].key),
        change: culprit.map(|_| 0.3),
        is_final: true,
        time: hours_after(night, 6),
        ..Bisection::default()
    }
}

pub fn stored(bisection: &Bisection) -> Vec<Value> {
    vec![json!(bisection.record("benchmark"))]
}

fn hours_after(night: usize, hours: i64) -> i64 {
    night as i64 * DAY + hours * 3600
}

/// `rules` is TOML to add to the catalog.
pub fn alerts_by(rules: &str, parts: &[&[Value]]) -> Alerts {
    let catalog = catalog_with(rules);
    verdict::alerts(dataset(&parts.concat()), MetricRules::of(&catalog), None)
}

pub fn alerts(parts: &[&[Value]]) -> Alerts {
    alerts_by("", parts)
}

#[track_caller]
pub fn only(alerts: Alerts) -> Alert {
    assert_eq!(alerts.alerts.len(), 1, "{:?}", lines(&alerts));
    alerts.alerts[0].clone()
}

/// Each alert as `state good..bad models`.
pub fn lines(alerts: &Alerts) -> Vec<String> {
    let line = |alert: &Alert| {
        let [good, bad] = [&alert.good, &alert.bad].map(|it| it.trim_start_matches('0'));
        let models: Vec<_> = alert.series.iter().map(|it| &*it.key.model).collect();
        format!("{} {good}..{bad} {}", alert.state.label(), models.join(","))
    };
    alerts.alerts.iter().map(line).collect()
}
