//! What an acceptance covers.

use serde_json::Value;

use super::support::*;
use crate::catalog::with_acceptance;
use crate::verdict::AlertState;

/// The TOML that accepts the first alert of these records.
fn accepting(all: &[Value]) -> String {
    let acceptance = alerts(&[all]).alerts[0].acceptance("It is\r\n worth it");
    with_acceptance("", &acceptance.unwrap()).unwrap()
}

#[test]
fn an_accepted_alert_keeps_its_id_and_gives_the_reason() {
    let all = nights("m", &[(20, 10.0), (40, 13.0)]);
    let alert = only(alerts_by(&accepting(&all[..21]), &[&all]));

    assert_eq!(alert.state, AlertState::Accepted);
    assert_eq!(alert.why, "Accepted: It is worth it");
    assert_eq!(alert.id, only(alerts(&[&all])).id);
}

#[test]
fn neither_an_earlier_nor_a_later_step_of_the_series_is_covered() {
    let all = nights("m", &[(10, 8.0), (10, 10.0), (2, 13.0), (1, 17.0)]);
    let newest = alerts(&[&all[..22]]).alerts[1].acceptance("Why").unwrap();
    let alerts = alerts_by(&with_acceptance("", &newest).unwrap(), &[&all]);

    let expected = [
        "confirmed 10..11 m",
        "suspected 22..23 m",
        "accepted 20..21 m",
    ];
    assert_eq!(lines(&alerts), expected);
}

#[test]
fn a_further_step_the_next_night_is_never_covered_and_can_be_accepted_too() {
    for seed in 0..20 {
        let all = records(1, &noisy(seed, &[(15, 10.0), (1, 13.0), (12, 17.0)]));
        let first = accepting(&all[..16]);

        let alerts = alerts_by(&first, &[&all]);
        let open = alerts.open().next().expect("an open alert");
        let both = with_acceptance(&first, &open.acceptance("Why").unwrap()).unwrap();
        assert_eq!(alerts_by(&both, &[&all]).open().count(), 0, "{seed}");
    }
}

#[test]
fn an_alert_that_is_clearly_larger_than_what_was_accepted_is_open() {
    let all = nights("m", &[(20, 10.0), (5, 16.0)]);
    let mut acceptance = only(alerts(&[&all])).acceptance("Why").unwrap();
    let mut accepted_at = |change| {
        acceptance.series[0].change = change;
        only(alerts_by(
            &with_acceptance("", &acceptance).unwrap(),
            &[&all],
        ))
    };

    assert!(
        accepted_at(Some(0.25))
            .why
            .contains("larger than the change that was accepted")
    );
    for change in [Some(0.5), Some(0.9), None] {
        assert_eq!(accepted_at(change).state, AlertState::Accepted);
    }
}

#[test]
fn a_fall_to_almost_nothing_can_be_accepted() {
    for last in [1.6, 0.4] {
        let all = with(
            nights("m", &[(20, 1000.0), (5, last)]),
            "metric.name",
            "tokens/s",
        );
        let alert = only(alerts_by(&accepting(&all), &[&all]));
        assert_eq!(alert.state, AlertState::Accepted);
    }
}

#[test]
fn a_series_that_joins_afterwards_is_a_new_alert_that_can_be_accepted_too() {
    let own = nights("m*", &[(20, 10.0), (5, 13.0)]);
    let late = nights("m2", &[(20, 10.0), (5, 20.0)]);
    let first = accepting(&own);

    let alerts = alerts_by(&first, &[&own, &late]);
    assert_eq!(
        lines(&alerts),
        ["confirmed 20..21 m2", "accepted 20..21 m*"]
    );
    assert_ne!(alerts.alerts[0].id, alerts.alerts[1].id);

    let second = alerts.alerts[0].acceptance("Why").unwrap();
    let both = with_acceptance(&first, &second).unwrap();
    assert_eq!(alerts_by(&both, &[&own, &late]).open().count(), 0);
}

#[test]
fn it_holds_where_the_id_has_changed_or_results_name_no_commit() {
    let all = nights("m", &[(20, 10.0), (5, 13.0)]);
    let renamed = with(all.clone(), "head_branch", "trunk");
    let alert = only(alerts_by(&accepting(&all), &[&renamed]));
    assert_eq!(alert.state, AlertState::Accepted);

    let nameless = with(all, "head_sha", "");
    let alert = only(alerts_by(&accepting(&nameless), &[&nameless]));
    assert_eq!(alert.state, AlertState::Accepted);
}

#[test]
fn a_closed_alert_and_an_empty_reason_are_refused() {
    let all = nights("m", &[(20, 10.0), (5, 13.0), (5, 10.0)]);
    let refusal = |nights: usize, reason| {
        let alert = only(alerts(&[&all[..nights]]));
        alert.acceptance(reason).unwrap_err().cause
    };

    assert!(refusal(30, "Why").contains("is fixed already"));
    assert_eq!(refusal(25, " \n"), "The reason is empty");
}
