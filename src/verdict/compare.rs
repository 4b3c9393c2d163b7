//! Sets each series of the head against its baseline.

use itertools::Itertools;

use super::comparison::{Comparison, Judged};
use super::decide::decide;
use super::failures::add_failures;
use super::few_runs::lend_noise;
use super::gate::apply_limits;
use super::rules::MetricRules;
use super::runs::{Compared, Sides};
use super::weigh::{Weighed, Weigher};
use crate::text::count;

/// The version of the JSON form of a comparison.
const VERSION: u32 = 1;

/// Without a base, the head is set against the history's last level.
pub fn compare(compared: &Compared, rules: MetricRules) -> Comparison {
    let sides = Sides::new(compared, rules);
    let weigher = Weigher::new(&sides);
    let mut all = sides
        .expected()
        .into_iter()
        .filter_map(|key| weigher.weigh(key))
        .collect_vec();

    lend_noise(&mut all);
    decide(&mut all);
    for Weighed {
        judged,
        rule,
        latest,
        ..
    } in &mut all
    {
        apply_limits(judged, *latest, rule);
    }

    let notes = sides
        .notes
        .iter()
        .cloned()
        .chain(dropped_commits(&all))
        .chain(rules.idle_gates(&sides.head.series))
        .unique()
        .collect();
    let mut series = all.into_iter().map(|weighed| weighed.judged).collect();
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
        notes,
    }
}

fn dropped_commits(all: &[Weighed]) -> Option<String> {
    let series = all.iter().filter(|weighed| weighed.drops_commits).count();

    (series > 0).then(|| {
        format!(
            "A side holds several commits, so only its latest runs count in {}. Give earlier \
         results as the history",
            count(series, "series")
        )
    })
}
