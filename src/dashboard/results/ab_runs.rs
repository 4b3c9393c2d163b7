//! Choosing one of the results' A/B runs, and judging it.

use super::result_set::ResultSet;
use super::verdicts::Verdicts;
use crate::dashboard::choice::{Choice, Menu};
use crate::text::short;
use crate::time;
use crate::verdict::{Compared, Trial};

/// The A/B run that a link's `ab` names, by its two commits or by its workflow's run.
pub fn named_trial<'a>(results: &'a ResultSet, name: &str) -> Option<&'a Trial> {
    let has_run = |trial: &Trial, id| trial.results.runs.iter().any(|run| run.id == Some(id));
    let is_it =
        |trial: &&Trial| name == name_of(trial) || name.parse().is_ok_and(|id| has_run(trial, id));
    results.trials.iter().find(is_it)
}

/// The latest, unless one is named.
fn chosen<'a>(results: &'a ResultSet, name: &str) -> Option<&'a Trial> {
    match name {
        "" => results.trials.first(),
        name => named_trial(results, name),
    }
}

pub fn ab_verdicts(results: &ResultSet, name: &str) -> Option<Verdicts> {
    Some(judge(results, chosen(results, name)?))
}

pub fn judge(results: &ResultSet, trial: &Trial) -> Verdicts {
    let mut sides = trial.results.clone();
    sides.notes.clone_from(&results.all.notes);

    let catalog = &results.catalog;
    Verdicts::new(Compared::of_sides(&sides, catalog), catalog)
}

pub fn ab_menu(results: &ResultSet, name: &str) -> Menu {
    let choice = |trial: &Trial| Choice::new(name_of(trial), title_of(trial));

    let chosen = chosen(results, name).map_or(name.into(), name_of);
    Menu::new(results.trials.iter().map(choice), &chosen)
}

/// `2026-02-17 03:04 UTC head 77b01de against base 4f2a9c1`.
pub fn title_of(trial: &Trial) -> String {
    let [base, head] = [&trial.base, &trial.head].map(|commit| match commit.as_str() {
        "" => "unknown".into(),
        commit => short(commit),
    });
    let date = trial.time.map(time::minute).unwrap_or_default();

    format!("{date} head {head} against base {base}")
        .trim()
        .into()
}

/// Where a commit is unknown, the time tells it from others of that kind.
fn name_of(trial: &Trial) -> String {
    let Trial { base, head, .. } = trial;

    match trial.time.filter(|_| base.is_empty() || head.is_empty()) {
        Some(time) => format!("{base}..{head}@{time}"),
        None => format!("{base}..{head}"),
    }
}

#[test]
fn an_ab_run_is_judged_by_its_own_pairs() {
    use super::example::{RESULTS, filter};
    use super::verdicts::rows;

    let verdicts = ab_verdicts(&RESULTS, "").unwrap();
    let all = rows(&verdicts.shown(&filter("")), usize::MAX);
    assert_eq!(
        Vec::from_iter(all.iter().map(|row| row.verdict)),
        ["regressed", "unchanged"]
    );
    assert!(all[0].interval.ends_with("; tolerance ±10.0%") && all[0].values.contains(" → "));

    let pairs = verdicts.pairs(&all[0].key).rows;
    assert_eq!(pairs.len(), 12);
    assert!(pairs.iter().all(|pair| pair[3].starts_with('+')));

    assert_eq!(verdicts.shown(&filter("verdict=steady")).series.len(), 1);
    assert!(ab_verdicts(&RESULTS, "gone").is_none());
}

#[test]
fn runs_that_name_no_commits_are_not_pooled() {
    let mut all = super::example::RESULTS.trials[0].results.clone();
    for run in &mut all.runs {
        run.commit.clear();
        run.id = Some(run.repeat % 2);
        run.time = Some(run.repeat as i64 % 2);
    }

    let menu = ab_menu(&ResultSet::new(all, Default::default()), "");
    assert_eq!(
        Vec::from_iter(menu.choices.iter().map(|it| &it.value)),
        ["..@1", "..@0"]
    );
}
