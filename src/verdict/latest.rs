//! Quick questions on top of a history, for the dashboard.

use super::decide::standing_out;
use super::estimate::{BAND_RUNS, RECENT_RUNS, Scale, band};
use super::stats::t_test;
use super::{History, MetricRules, Trend, Verdict};
use crate::store::{Dataset, Series};

/// For each series, the verdict and change of its last run against its level, where that run stands out.
/// A change point needs a few runs to show, and this covers the time until then.
pub fn latest(
    dataset: &Dataset,
    history: &History,
    rules: MetricRules,
) -> Vec<Option<(Verdict, Option<f64>)>> {
    let weigh = |(series, trend): (&Series, &Trend)| {
        let level = &trend.levels.last()?.points;
        let values = series
            .values()
            .split_off(level.start.max(level.end.saturating_sub(RECENT_RUNS)));
        let scale = Scale::of(&values, trend.better);
        let values = scale.apply(&values);
        let (last, earlier) = values
            .split_last()
            .filter(|(_, earlier)| earlier.len() >= BAND_RUNS)?;
        let estimate = band(earlier, *last, rules.floor(&series.key));
        Some((estimate, scale.change(estimate.base, estimate.step)))
    };
    let weighed: Vec<_> = dataset
        .series
        .iter()
        .zip(&history.series)
        .map(weigh)
        .collect();
    let mut alarms = standing_out(
        &weighed
            .iter()
            .flatten()
            .map(|own| (own.0.p, own.0.step))
            .collect::<Vec<_>>(),
    )
    .into_iter();
    let judge = |own: Option<(super::estimate::Estimate, Option<f64>)>| {
        let (estimate, change) = own?;
        (alarms.next()? && estimate.excludes_zero()).then_some((
            if estimate.step > 0.0 {
                Verdict::Regressed
            } else {
                Verdict::Improved
            },
            change,
        ))
    };
    weighed.into_iter().map(judge).collect()
}

/// Whether two series' present levels differ by more than their noise explains.
pub fn levels_differ(a: &Trend, b: &Trend) -> bool {
    let [Some((a, a_error, a_runs)), Some((b, b_error, b_runs))] = [a, b].map(|trend| {
        let level = trend.levels.last()?;
        let runs = level.points.len() as f64;
        // A median is about a quarter less sure than a mean.
        Some((
            level.value,
            1.25 * trend.noise? * level.value / runs.sqrt(),
            runs,
        ))
    }) else {
        return false;
    };
    t_test(
        (a - b) / a_error.hypot(b_error),
        a_runs.min(b_runs).max(3.0) - 1.0,
    ) < 0.05
}
