//! Sets each series of the head against its baseline.

use itertools::Itertools;

use super::comparison::Comparison;
use super::decide::decide;
use super::failures::add_failures;
use super::few_runs::lend_noise;
use super::gate::apply_limits;
use super::rules::MetricRules;
use super::runs::{Compared, Sides};
use super::weigh::{Weighed, Weigher};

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
        .chain(notes_on_commits(&all))
        .chain(rules.idle_gates(&sides.head.series))
        .unique()
        .collect();
    let mut series = all.into_iter().map(|weighed| weighed.judged).collect();
    add_failures(&mut series, &sides);

    Comparison::new(series, notes)
}

fn notes_on_commits(all: &[Weighed]) -> Vec<String> {
    let mut notes = Vec::new();

    if all.iter().any(|weighed| weighed.drops_commits) {
        notes.push("A side holds older commits too. Only its latest runs count".into());
    }
    if all.iter().any(|weighed| weighed.pools_commits) {
        notes.push(
            "A side has about one run a commit, so several commits count as its repeats".into(),
        );
    }
    notes
}
