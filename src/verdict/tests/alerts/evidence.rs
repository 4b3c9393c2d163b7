//! What A/B runs and bisections make of an alert. Each step here lies between commits 20 and 21.

use serde_json::Value;

use super::support::*;
use crate::render;
use crate::verdict::AlertState;

const ENDS: [usize; 2] = [20, 21];

fn bad_nights(model: &str, count: usize) -> Vec<Value> {
    nights(model, &[(20, 10.0), (count, 13.0)])
}

/// An A/B run in which both commits are as slow as the bad nights.
fn on_a_slower_machine() -> Vec<Value> {
    rounds(21, ENDS, &steady_times(1.3).map(|value| [value; 2]))
}

fn state(count: usize, evidence: &[Value]) -> AlertState {
    only(alerts(&[&bad_nights("m", count), evidence])).state
}

#[test]
fn an_ab_run_of_its_commits_confirms_it_on_the_first_night() {
    let suspect = only(alerts(&[&bad_nights("m", 1)]));
    let alert = only(alerts(&[
        &bad_nights("m", 1),
        &steady_rounds(21, ENDS, 1.3),
    ]));

    assert_eq!((alert.id, alert.state), (suspect.id, AlertState::Confirmed));
    assert_eq!(alert.series[0].after, suspect.series[0].after);
}

#[test]
fn one_that_clears_it_dismisses_it_and_a_level_that_stays_is_the_machines() {
    let cleared = on_a_slower_machine();

    assert_eq!(state(1, &cleared), AlertState::Dismissed);
    assert_eq!(state(5, &cleared), AlertState::MachineChanged);
}

#[test]
fn one_that_measures_nothing_like_the_nights_clears_nothing() {
    for factor in [0.1, 5.0] {
        let other_work = rounds(21, ENDS, &steady_times(factor).map(|value| [value; 2]));
        let alert = only(alerts(&[&bad_nights("m", 5), &other_work]));

        assert_eq!(
            (alert.state, alert.ab_runs.unlike),
            (AlertState::Confirmed, 1)
        );
        assert!(
            alert
                .why
                .contains("1 A/B run measured nothing like the nights")
        );
    }
}

#[test]
fn nor_does_it_clear_a_metric_that_the_other_workload_leaves_as_it_is() {
    let other_work = rounds(21, ENDS, &steady_times(0.1).map(|value| [value; 2]));
    let [load_nights, load_rounds] =
        [bad_nights("m", 5), on_a_slower_machine()].map(|all| with(all, "metric.name", "load(ms)"));
    let all = [&bad_nights("m", 5), &load_nights, &other_work, &load_rounds];

    let alert = only(alerts(&all.map(Vec::as_slice)));
    assert_eq!(alert.series.len(), 2);
    assert!(
        alert
            .series
            .iter()
            .all(|it| it.state == AlertState::Confirmed)
    );
}

#[test]
fn a_step_after_a_change_of_machine_is_set_against_the_new_level() {
    let all = nights("m", &[(20, 10.0), (10, 13.0), (5, 17.0)]);
    let alerts = alerts(&[&all, &on_a_slower_machine()]);

    let expected = ["confirmed 30..31 m", "machine changed 20..21 m"];
    assert_eq!(lines(&alerts), expected);
    assert_eq!(alerts.alerts[0].series[0].before, 13.0);
}

#[test]
fn a_step_between_two_nights_of_one_commit_is_the_machines_without_an_ab_run() {
    let all = with(bad_nights("m", 5), "head_sha", commit(1));
    assert_eq!(only(alerts(&[&all])).state, AlertState::MachineChanged);
}

#[test]
fn one_slow_night_of_an_unchanged_commit_does_not_clear_the_commits_after_it() {
    let mut all = bad_nights("m", 8);
    all[20]["head_sha"] = commit(20).into();
    assert_eq!(lines(&alerts(&[&all])), ["suspected 20..22 m"]);
    assert_eq!(only(alerts(&[&all])).id, only(alerts(&[&all[..21]])).id);

    let slower = steady_rounds(28, [20, 22], 1.3);
    assert_eq!(lines(&alerts(&[&all, &slower])), ["confirmed 20..22 m"]);

    let alike = rounds(28, [20, 22], &steady_times(1.3).map(|value| [value; 2]));
    assert_eq!(
        only(alerts(&[&all, &alike])).state,
        AlertState::MachineChanged
    );
}

#[test]
fn each_run_without_a_verdict_is_counted_as_a_try() {
    let unclear = |night| rounds(night, ENDS, &[[10.0, 15.0], [14.0, 9.0], [10.0, 13.0]]);
    let alert = only(alerts(&[&bad_nights("m", 2), &unclear(21), &unclear(22)]));

    assert_eq!(alert.state, AlertState::Suspected);
    assert_eq!((alert.ab_runs.inconclusive, alert.ab_runs.total()), (2, 2));
}

#[test]
fn a_run_of_other_commits_another_model_or_another_device_says_nothing() {
    let mut elsewhere = steady_rounds(21, ENDS, 1.0);
    for record in &mut elsewhere {
        record["runners"][0]["name"] = "laptop".into();
    }

    let of_other_model = with(steady_rounds(21, ENDS, 1.0), "model.name", "other");
    for run in [steady_rounds(21, [18, 19], 1.0), of_other_model, elsewhere] {
        assert_eq!(state(1, &run), AlertState::Suspected);
    }
}

#[test]
fn a_cleared_series_speaks_for_the_others_of_its_device_only() {
    let near = bad_nights("near", 5);
    let mut far = bad_nights("far", 5);
    for record in &mut far {
        record["runners"][0]["name"] = "tablet".into();
    }
    let (own, cleared) = (bad_nights("m", 5), on_a_slower_machine());

    let alert = only(alerts(&[&own, &near, &cleared]));
    assert_eq!(alert.state, AlertState::MachineChanged);

    let alert = only(alerts(&[&own, &near, &far, &cleared]));
    assert_eq!(alert.state, AlertState::Suspected);
    assert_eq!(
        (&*alert.worst().key.model, alert.ab_runs.total()),
        ("far", 0)
    );
}

/// A series with a noise of about 10%, whose last nights are at these values.
fn restless(model: &str, last: &[f64]) -> Vec<Value> {
    let usual = [10.0, 11.0, 9.0, 10.5, 8.8].repeat(4);
    with(records(1, &[&usual, last].concat()), "model.name", model)
}

#[test]
fn the_series_to_measure_is_the_plainest_and_not_the_largest() {
    let alert = only(alerts(&[&bad_nights("m", 1), &restless("loud", &[16.0])]));

    assert_eq!(alert.series[0].key.model, "loud");
    assert_eq!(alert.worst().key.model, "m");
}

#[test]
fn a_series_that_outlasts_the_cleared_one_is_suspected_again_with_all_its_tries() {
    let lucky = nights("m", &[(20, 10.0), (1, 13.0), (1, 10.0)]);
    let stays = restless("other", &[14.0, 14.0]);
    let cleared = steady_rounds(21, ENDS, 1.0);

    let first = only(alerts(&[&lucky[..21], &stays[..21], &cleared]));
    assert_eq!(first.state, AlertState::Dismissed);

    let second = only(alerts(&[&lucky, &stays, &cleared]));
    assert_eq!(
        (&second.id, second.state),
        (&first.id, AlertState::Suspected)
    );
    assert_eq!(
        (&*second.worst().key.model, second.ab_runs.total()),
        ("other", 0)
    );
}

#[test]
fn a_revert_fixes_what_an_ab_run_confirmed() {
    let all = nights("m", &[(20, 10.0), (1, 13.0), (2, 10.0)]);
    let alerts = alerts(&[&all, &steady_rounds(21, ENDS, 1.3)]);
    assert_eq!(lines(&alerts), ["fixed 20..21 m"]);
}

#[test]
fn a_revert_fixes_it_in_a_history_of_a_week_too() {
    let all = nights("m", &[(4, 10.0), (1, 13.0), (2, 10.0)]);
    let alerts = alerts(&[&all, &steady_rounds(5, [4, 5], 1.3)]);
    assert_eq!(lines(&alerts), ["fixed 4..5 m"]);
}

#[test]
fn a_bisection_gives_the_culprit_and_confirms_a_suspect() {
    let found = search(21, ENDS, Some("abcdef0"));
    let alert = only(alerts(&[&bad_nights("m", 1), &found]));

    assert_eq!(alert.state, AlertState::Confirmed);
    assert_eq!(alert.culprit(), Some("abcdef0"));

    let of_others = search(21, [10, 11], Some("abcdef0"));
    assert_eq!(
        only(alerts(&[&bad_nights("m", 1), &of_others])).bisection,
        None
    );
}

#[test]
fn a_bisection_that_finds_no_change_overrules_the_nights_but_no_ab_run() {
    let nothing = search(25, ENDS, None);
    assert_eq!(state(5, &nothing), AlertState::MachineChanged);

    let both = [steady_rounds(21, ENDS, 1.3), nothing].concat();
    assert_eq!(state(5, &both), AlertState::Confirmed);
}

#[test]
fn a_real_step_just_after_a_noisy_night_is_suspected_with_its_own_commit() {
    let cleared = steady_rounds(21, ENDS, 1.0);
    let both = |count| [bad_nights("m", count), bad_nights("near", count)].concat();

    for count in [2, 8] {
        let alerts = alerts(&[&both(count), &cleared]);
        let alert = only(alerts);
        assert_eq!(alert.state, AlertState::Suspected);
        assert_eq!([alert.good, alert.bad], [commit(20), commit(22)]);
    }

    let proof = steady_rounds(22, [20, 22], 1.3);
    assert_eq!(state(8, &[cleared, proof].concat()), AlertState::Confirmed);
}

#[test]
fn the_machine_is_blamed_once_the_commits_of_three_bad_nights_are_cleared() {
    let cleared = [21, 22, 23].map(|night| steady_rounds(night, [20, night], 1.0));

    assert_eq!(state(8, &cleared[..2].concat()), AlertState::Suspected);
    assert_eq!(state(8, &cleared.concat()), AlertState::MachineChanged);
}

#[test]
fn clearing_one_series_spike_claims_nothing_for_another_and_hides_it_one_night_only() {
    let spike = nights("m", &[(20, 10.0), (1, 20.0), (1, 10.0)]);
    let real = bad_nights("real", 2);
    let cleared = steady_rounds(21, ENDS, 1.0);

    let first = only(alerts(&[&spike[..21], &real[..21], &cleared]));
    assert!(first.why.ends_with("No run has cleared 1 of its series"));

    let second = alerts(&[&spike, &real, &cleared]);
    assert_eq!(lines(&second), ["suspected 20..21 real"]);
}

#[test]
fn a_change_of_machine_is_listed_once() {
    let alerts = alerts(&[&bad_nights("m", 5), &on_a_slower_machine()]);
    let tables = render::alerts(&alerts, None).tables;
    assert_eq!(tables.iter().flat_map(|table| &table.rows).count(), 1);
}
