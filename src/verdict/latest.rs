//! Quick questions on top of a history, for the dashboard.

use super::comparison::Verdict;
use super::decide::{Move, is_worth_an_alarm, standing_out};
use super::history::History;
use super::method::{
    BAND_RUNS, Estimate, KnownNoise, MEDIAN_VARIANCE, RECENT_RUNS, against_level,
    chance_by_rounding,
};
use super::rules::MetricRules;
use super::scale::Scale;
use super::stats::t_test;
use super::trend::Trend;
use crate::store::{Dataset, Series};

/// The customary level of a single test.
const SIGNIFICANT: f64 = 0.05;

/// A series' last run against the rest of its level.
struct LastRun {
    /// The series' index.
    series: usize,
    estimate: Estimate,
    tolerance: f64,
    change: Option<f64>,
}

/// For each series, the verdict and change of its last run, where that stands out from its level.
/// A change point needs a few runs to show, and this covers the time until then.
pub fn latest(
    dataset: &Dataset,
    history: &History,
    rules: MetricRules,
) -> Vec<Option<(Verdict, Option<f64>)>> {
    let mut last_runs = Vec::new();
    for (index, (series, trend)) in dataset.series.iter().zip(&history.series).enumerate() {
        last_runs.extend(last_run(index, series, trend, rules));
    }

    let as_move = |run: &LastRun| Move {
        p: run.estimate.p,
        step: run.estimate.step,
    };
    let moves: Vec<Move> = last_runs.iter().map(as_move).collect();

    let mut verdicts = vec![None; dataset.series.len()];
    for (run, stands_out) in last_runs.iter().zip(standing_out(&moves)) {
        if stands_out && is_worth_an_alarm(&run.estimate, run.tolerance) {
            verdicts[run.series] = Some((Verdict::of_step(run.estimate.step), run.change));
        }
    }
    verdicts
}

fn last_run(index: usize, series: &Series, trend: &Trend, rules: MetricRules) -> Option<LastRun> {
    let level = &trend.levels.last()?.points;
    let start = level.start.max(level.end.saturating_sub(RECENT_RUNS));
    let values = series.values().split_off(start);
    let rule = rules.rule_for(series, &[]);
    if rule.is_exact || values.len() <= BAND_RUNS {
        return None;
    }

    let scale = Scale::of(&values, trend.better);
    let scaled = scale.apply(&values);
    let (earlier, last) = scaled.split_at(scaled.len() - 1);
    let estimate = against_level(earlier, last, KnownNoise::default(), rule.floor())?.estimate;

    let (earlier, last) = values.split_at(values.len() - 1);
    let by_rounding = chance_by_rounding(
        &[earlier.into(), last.into()],
        scale.value(estimate.base),
        last[0],
    );
    Some(LastRun {
        series: index,
        tolerance: rule.tolerance,
        estimate: estimate.no_surer_than(by_rounding),
        change: scale.change(estimate.base, estimate.step),
    })
}

/// A series' present level, in the metric's unit.
struct PresentLevel {
    value: f64,
    error: f64,
    runs: f64,
}

impl PresentLevel {
    fn of(trend: &Trend) -> Option<Self> {
        let level = trend.levels.last()?;
        let runs = level.points.len() as f64;

        Some(Self {
            value: level.value,
            error: trend.noise? * level.value * (MEDIAN_VARIANCE / runs).sqrt(),
            runs,
        })
    }
}

/// Whether two series' present levels differ by more than their noise explains, by Welch's t-test
/// with the shorter level's degrees of freedom.
pub fn levels_differ(a: &Trend, b: &Trend) -> bool {
    let (Some(a), Some(b)) = (PresentLevel::of(a), PresentLevel::of(b)) else {
        return false;
    };

    let t = (a.value - b.value) / a.error.hypot(b.error);
    let freedom = a.runs.min(b.runs).max(3.0) - 1.0;
    t_test(t, freedom) < SIGNIFICANT
}
