//! From a store's results to its alerts.

use std::cmp::Reverse;

use itertools::Itertools;

use super::ab_runs::ab_runs;
use super::acceptance::parts;
use super::alert::Alerts;
use super::calendar::Calendar;
use super::describe::Describer;
use super::replay::Replay;
use super::ruler::FIRST_NIGHTS;
use super::watch::{FreshStart, Watch};
use crate::store::{Dataset, Series};
use crate::text::{count, some_of};
use crate::verdict::gate::Breach;
use crate::verdict::lapses::lapses;
use crate::verdict::rules::MetricRules;
use crate::verdict::runs::{Restarts, drop_uncommitted, prepare_history, spell_commits_in_full};
use crate::verdict::silence::Clock;

/// The version of the JSON form of alerts.
const VERSION: u32 = 1;

/// `dataset` is as it was read, with its A/B runs. Without a `branch`, the one with most runs is
/// followed.
pub fn alerts(mut dataset: Dataset, rules: MetricRules, branch: Option<&str>) -> Alerts {
    spell_commits_in_full(vec![&mut dataset]);
    let trials = dataset.only(&|run| run.side.is_some(), &|_| true);
    let nightly = prepare_history(nightly_runs(dataset), rules.catalog, branch);

    let mut notes = nightly.notes.clone();
    let restarts = Restarts::find(rules, &[&nightly], &mut notes);
    let calendar = Calendar::of(&nightly.runs);
    let watch = |series| {
        let starts = fresh_starts(series, &restarts, &calendar);
        Watch::new(series, rules.rule_for(series, &[]), &calendar, starts)
    };

    let watches = nightly.series.iter().map(watch).collect_vec();
    notes.extend(notes_on(&watches));
    notes.extend(note_on_old_commits(&calendar));
    notes.extend(rules.idle_gates(&nightly.series));
    let replay = Replay::of(&calendar, rules, watches, ab_runs(&trials, &calendar));

    let describer = Describer {
        replay: &replay,
        clock: Clock::of(&nightly),
        bisections: &nightly.bisections,
    };
    let mut alerts = Vec::new();
    for cause in replay.causes.iter().rev() {
        let of_cause = parts(cause, &replay).into_iter();
        alerts.extend(of_cause.map(|part| describer.alert(cause, part)));
    }
    alerts.sort_by_key(|alert| {
        let open_state = Some(alert.state).filter(|state| state.is_open());
        (open_state.is_none(), open_state, Reverse(alert.time))
    });

    Alerts {
        version: VERSION,
        alerts,
        lapses: lapses(&nightly),
        notes,
    }
}

/// The plain runs of committed code. Where a pool has some, nobody's own computer counts.
fn nightly_runs(mut dataset: Dataset) -> Dataset {
    dataset.retain_runs(|run| run.side.is_none());
    drop_uncommitted(&mut dataset);

    let is_by_hand = |series: &Series| !series.key.is_of_pool();
    if !dataset.series.is_empty() && dataset.series.iter().all(is_by_hand) {
        return dataset;
    }
    dataset.failures.retain(|failure| failure.key.is_of_pool());

    let by_hand = dataset.series.extract_if(.., |series| is_by_hand(series));
    let hosts = by_hand
        .map(|series| series.key.device.host)
        .unique()
        .collect_vec();
    if !hosts.is_empty() {
        let hosts = some_of(hosts, 3);
        dataset.notes.push(format!(
            "Left out as they are of no pool: the results of {hosts}"
        ));

        let mut is_used = vec![false; dataset.runs.len()];
        let points = dataset.series.iter().flat_map(|series| &series.points);
        let failures = dataset.failures.iter().map(|failure| failure.run);
        for run in points.map(|point| point.run).chain(failures) {
            is_used[run] = true;
        }
        let mut is_used = is_used.into_iter();
        dataset.retain_runs(|_| is_used.next().unwrap_or_default());
    }
    dataset
}

/// An acceptance is none: it leaves the series' other alerts as they are.
fn fresh_starts(series: &Series, restarts: &Restarts, calendar: &Calendar) -> Vec<FreshStart> {
    let all = restarts.of(&series.key).into_iter();
    all.filter(|restart| !restart.baseline.is_acceptance())
        .filter_map(|restart| {
            Some(FreshStart {
                position: calendar.position_of(&restart.first.run.commit)?,
                reason: restart.baseline.reason.clone(),
            })
        })
        .collect()
}

/// After a branch was reset, the alerts stand as they did before, until it has a new commit.
fn note_on_old_commits(calendar: &Calendar) -> Option<String> {
    let runs = calendar.gone_back();
    let latest = runs.first()?.label();

    Some(format!(
        "The last {} went back to an older commit ({latest}). No series counts that after \
         a newer one",
        count(runs.len(), "run")
    ))
}

/// What can't be watched, so that no silence passes for good news.
fn notes_on(watches: &[Watch]) -> Vec<String> {
    let mut notes = Vec::new();
    if watches.is_empty() {
        notes.push("There are no nightly results to follow".into());
    }

    let is_young = |watch: &&Watch| !watch.rule.is_exact && watch.nights().len() <= FIRST_NIGHTS;
    let young = watches.iter().filter(is_young).count();
    if young > 0 {
        let series = count(young, "series");
        notes.push(format!(
            "Too new to show a step, with {FIRST_NIGHTS} nights or fewer: {series}"
        ));
    }

    let unchecked = watches.iter().filter_map(|watch| {
        match Breach::of(watch.nights().last()?.value, &watch.unit, &watch.rule)? {
            Breach::Unchecked(note) => Some(format!("{}: {note}", watch.series.key.metric)),
            Breach::Past(_) => None,
        }
    });
    notes.extend(unchecked.unique());
    notes
}
