//! Sets each series of the head against its baseline.

use itertools::Itertools;

use super::comparison::{Comparison, Judged};
use super::decide::decide;
use super::failures::add_failures;
use super::rules::MetricRules;
use super::sides::Sides;
use super::weigh::weigh;
use crate::store::Dataset;

/// The version of the JSON form of a comparison.
const VERSION: u32 = 1;

/// Without a base, the head is set against the history's last level.
pub fn compare(
    base: Option<&Dataset>,
    head: &Dataset,
    history: &Dataset,
    rules: MetricRules,
) -> Comparison {
    let sides = Sides::new(base, head, history, rules);
    let weighed = sides
        .expected()
        .into_iter()
        .filter_map(|key| weigh(&sides, key));
    let mut series = decide(weighed.collect());
    add_failures(&mut series, &sides);

    let size = |judged: &Judged| judged.change.unwrap_or(0.0).abs();
    series.sort_by(|a, b| a.verdict.cmp(&b.verdict).then(size(b).total_cmp(&size(a))));
    let counts = series
        .iter()
        .map(|judged| judged.verdict)
        .dedup_with_count();

    Comparison {
        version: VERSION,
        counts: counts.map(|(count, verdict)| (verdict, count)).collect(),
        series,
        notes: sides.notes.into_iter().unique().collect(),
    }
}
