//! What the nights of one series make of it.

use serde_json::{Value, json};

use super::support::*;
use crate::store::DAY;
use crate::verdict::{self, AlertState, MetricRules};

const EXACT: &str = "[metrics.time]\nexact = true\ntolerance = '1%'\n";

fn after(levels: &[(usize, f64)]) -> Vec<String> {
    lines(&alerts(&[&nights("m", levels)]))
}

#[test]
fn a_step_is_suspected_at_once_and_confirmed_by_later_nights_under_one_id() {
    let all = nights("m", &[(20, 10.0), (80, 13.0)]);
    let first = only(alerts(&[&all[..21]]));
    assert_eq!(first.state, AlertState::Suspected);

    for seen in [23, 30, 51, 100] {
        let later = only(alerts(&[&all[..seen]]));
        assert_eq!((&later.id, later.state), (&first.id, AlertState::Confirmed));
        assert_eq!([later.good, later.bad], [commit(20), commit(21)]);
        assert!((later.series[0].change.unwrap() - 0.3).abs() < 0.01);
    }
}

#[test]
fn a_gain_or_a_step_under_the_tolerance_is_no_alert() {
    assert_eq!(after(&[(20, 10.0), (20, 7.0)]), [""; 0]);
    assert_eq!(after(&[(20, 10.0), (20, 10.7)]), [""; 0]);
}

#[test]
fn a_fall_is_the_step_where_higher_is_better() {
    let all = nights("m", &[(20, 10.0), (10, 14.0), (5, 11.0)]);
    let alerts = alerts_by("[metrics.time]\nbetter = 'higher'\n", &[&all]);
    assert_eq!(lines(&alerts), ["confirmed 30..31 m"]);
}

#[test]
fn one_or_two_bad_nights_are_dismissed_by_the_next() {
    for bad_nights in [1, 2] {
        let levels = [(20, 10.0), (bad_nights, 20.0), (1, 10.0)];
        assert_eq!(after(&levels), ["dismissed 20..21 m"]);
    }
}

#[test]
fn only_a_lasting_return_within_the_tolerance_fixes_it() {
    let ending_in = |last| after(&[(20, 10.0), (10, 14.0), last]);

    assert_eq!(ending_in((3, 10.4)), ["fixed 20..21 m"]);
    assert_eq!(ending_in((1, 10.0)), ["confirmed 20..21 m"]);
    assert_eq!(ending_in((60, 11.5)), ["confirmed 20..21 m"]);
}

#[test]
fn a_step_that_comes_back_after_its_fix_is_a_new_alert() {
    let levels = [(20, 10.0), (10, 14.0), (10, 10.0), (5, 14.0)];
    assert_eq!(after(&levels), ["confirmed 40..41 m", "fixed 20..21 m"]);
}

#[test]
fn a_revert_of_the_first_of_two_steps_closes_that_one() {
    let levels = [(20, 10.0), (10, 15.0), (10, 18.0), (10, 12.0)];
    assert_eq!(after(&levels), ["confirmed 30..31 m", "fixed 20..21 m"]);
}

#[test]
fn a_slow_drift_is_no_step() {
    let drifting = (1..).zip(steady(&[(150, 10.0)]));
    let values: Vec<_> = drifting
        .map(|(night, it)| it * 1.002f64.powi(night))
        .collect();
    assert_eq!(alerts(&[&records(1, &values)]).open().count(), 0);
}

#[test]
fn one_night_opens_and_closes_the_alert_of_an_exact_metric() {
    let after = |values: &[f64]| lines(&alerts_by(EXACT, &[&records(1, values)]));

    assert_eq!(after(&[100.0, 100.5]), [""; 0]);
    assert_eq!(after(&[100.0, 103.0]), ["confirmed 1..2 m"]);
    assert_eq!(after(&[100.0, 103.0, 102.0]), ["confirmed 1..2 m"]);
    assert_eq!(after(&[100.0, 103.0, 100.5]), ["fixed 1..2 m"]);
}

#[test]
fn a_limit_raises_an_alert_however_small_the_step() {
    let rule = "[metrics.time]\nmax = 10.3\n";
    let after = |levels: &[_]| alerts_by(rule, &[&nights("m", levels)]);

    let past = only(after(&[(20, 10.0), (5, 10.7)]));
    assert_eq!((past.state, past.bad), (AlertState::Confirmed, commit(21)));
    assert!(past.series[0].note.contains("10.3"));
    assert!(only(after(&[(20, 10.0), (1, 10.7)])).series[0].current > 10.3);

    let back = after(&[(20, 10.0), (5, 10.7), (5, 9.9)]);
    assert_eq!(lines(&back), ["fixed 20..21 m"]);

    let never_good = only(after(&[(12, 11.0)]));
    let series = &never_good.series[0];
    assert!(!never_good.has_commits());
    assert_eq!((series.change, series.levels()[0]), (None, None));
}

#[test]
fn a_series_at_zero_or_below_is_followed_too() {
    for values in [[0.0, 3.0], [-10.0, -5.0]] {
        let values = [vec![values[0]; 10], vec![values[1]; 5]].concat();
        let alerts = alerts(&[&records(1, &values)]);
        assert_eq!(lines(&alerts), ["confirmed 10..11 m"]);
    }
}

#[test]
fn a_series_that_is_too_new_to_judge_is_noted() {
    let alerts = alerts(&[&nights("m", &[(2, 10.0), (1, 20.0)])]);
    assert!(alerts.alerts.is_empty() && alerts.notes[0].starts_with("Too new"));
}

#[test]
fn a_series_that_falls_silent_stays_open_and_says_so() {
    let stopped = nights("m", &[(20, 10.0), (5, 14.0)]);
    let alert = only(alerts(&[&stopped, &nights("other", &[(40, 10.0)])]));

    assert!(alert.state.is_open() && alert.series[0].is_silent);
    assert!(alert.why.contains("stopped reporting"), "{}", alert.why);
}

#[test]
fn only_the_followed_branch_counts() {
    let main = with(nights("m", &[(30, 10.0)]), "head_branch", "main");
    let topic = records(31, &steady(&[(10, 10.0), (5, 14.0)]));
    let all = [main, with(topic, "head_branch", "topic")].concat();
    assert_eq!(lines(&alerts(&[&all])), [""; 0]);

    let catalog = catalog_with("");
    let of_topic = verdict::alerts(dataset(&all), MetricRules::of(&catalog), Some("topic"));
    assert_eq!(only(of_topic).branch, "topic");
}

#[test]
fn neither_an_old_commit_measured_again_nor_uncommitted_work_fixes_it() {
    let all = nights("m", &[(20, 10.0), (5, 14.0)]);

    for sha in [commit(3), crate::text::uncommitted(&commit(25), "abc")] {
        let extra = with(records(26, &STEADY), "head_sha", json!(sha));
        assert_eq!(lines(&alerts(&[&all, &extra])), ["confirmed 20..21 m"]);
    }
}

#[test]
fn runs_that_have_gone_back_to_an_old_commit_are_noted_while_they_are_the_last() {
    let all = nights("m", &[(20, 10.0), (5, 14.0)]);
    let reset = with(records(26, &STEADY), "head_sha", commit(20));
    let notes = alerts(&[&all, &reset]).notes;

    assert!(notes[0].starts_with("The last 5 runs went back to an older commit (0000020)"));
    assert!(
        alerts(&[&all, &reset, &records(31, &[10.0])])
            .notes
            .is_empty()
    );
}

#[test]
fn a_baseline_in_the_catalog_ends_the_step_at_its_commit() {
    let rule = "[[baselines]]\ncommit = '0000021'\nreason = 'A new clock'\n";
    let alert = alerts_by(rule, &[&nights("m", &[(20, 10.0), (10, 14.0)])]);
    assert_eq!(alert.open().count(), 0);
}

/// The nights from `first` on are all of its commit. With `is_one_day`, they are minutes apart.
fn without_commits(mut all: Vec<Value>, first: usize, is_one_day: bool) -> Vec<Value> {
    for (later, record) in (0..).zip(&mut all[first - 1..]) {
        record["head_sha"] = commit(first).into();
        if is_one_day {
            record["timestamp"] = json!(first as i64 * DAY + 60 * later);
        }
    }
    all
}

#[test]
fn a_repository_with_three_commits_has_its_alert_raised_and_fixed() {
    let mut all = nights("m", &[(10, 10.0), (10, 20.0), (2, 10.0)]);
    for first in [1, 11, 21] {
        all = without_commits(all, first, false);
    }

    let open = only(alerts(&[&all[..20]]));
    assert_eq!(open.why, "It has been worse for 10 nights");
    assert_eq!(lines(&alerts(&[&all])), ["fixed 1..11 m"]);
}

#[test]
fn runs_of_one_commit_on_one_day_raise_and_fix_an_alert_but_confirm_none() {
    let mut all = nights("m", &[(10, 10.0), (40, 20.0), (2, 10.0)]);
    for first in [1, 11, 51] {
        all = without_commits(all, first, true);
    }
    assert_eq!(lines(&alerts(&[&all[..50]])), ["suspected 1..11 m"]);

    let proof = steady_rounds(11, [1, 11], 2.0);
    assert_eq!(lines(&alerts(&[&all, &proof])), ["fixed 1..11 m"]);

    let bad_day = without_commits(nights("m", &[(20, 10.0), (9, 20.0)]), 21, true);
    for rule in ["", "[metrics.time]\nmax = 15\n"] {
        assert_eq!(lines(&alerts_by(rule, &[&bad_day])), ["suspected 20..21 m"]);
    }
}

#[test]
fn a_commit_that_was_measured_at_both_levels_on_one_day_is_not_blamed() {
    let all = without_commits(nights("m", &[(10, 10.0), (8, 15.0)]), 10, true);
    assert_eq!(lines(&alerts(&[&all])), ["dismissed 10..10 m"]);

    let sizes = without_commits(records(1, &[100.0, 100.0, 110.0, 110.0]), 2, true);
    let alerts = alerts_by(EXACT, &[&sizes]);
    assert_eq!(lines(&alerts), ["machine changed 2..2 m"]);
}

#[test]
fn no_level_is_a_blend_of_the_old_and_the_new() {
    let all = nights("m", &[(20, 10.0), (1, 15.0), (1, 10.0)]);
    let alert = only(alerts(&[&all, &steady_rounds(21, [20, 21], 1.5)]));

    let series = &alert.series[0];
    assert_eq!([series.after, series.current].map(f64::round), [15.0, 10.0]);
}
