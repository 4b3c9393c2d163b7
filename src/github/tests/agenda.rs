use itertools::Itertools;
use serde_json::{Value, json};

use crate::catalog::Catalog;
use crate::github::{Agenda, Investigation, Slot, bisection_rows};
use crate::record::Bisection;
use crate::store::tests::{dataset, records, with};
use crate::testing::draft;
use crate::verdict::{self, Alert, AlertState, MetricRules};

const CATALOG: &str = r#"version = 1
families = [{ models = ["a", "b"] }]
configs.c = {}
devices.phone.pools = ["farm"]
matrix = { model = "{model}", config = "{config}", runs-on = "{pool}" }
workflows.w = { file = "w.yml", paired = true }
"#;

fn catalog(budget: &str) -> Catalog {
    Catalog::parse(&format!("{CATALOG}[budget]\n{budget}")).unwrap()
}

/// Twelve nights of a run a minute long. The last few are half as slow again.
fn nights(model: &str, slow_nights: usize) -> Vec<Value> {
    let level = |night| if night + slow_nights < 12 { 10.0 } else { 15.0 };
    let values = (0..12).map(|night| level(night) + 0.05 * (night % 3) as f64);

    let all = with(records(1, &values.collect_vec()), "model.name", model);
    with(all, "benchmark.extra_info", json!({ "run_seconds": 60 }))
}

/// `a` is confirmed by its nights, and `b` is a new suspect.
fn history() -> Vec<Value> {
    [nights("a", 6), nights("b", 1)].concat()
}

fn agenda(catalog: &Catalog) -> Agenda {
    let history = dataset(&history());
    let alerts = verdict::alerts(history.clone(), MetricRules::of(catalog), None);
    Agenda::of(catalog, &alerts, &history)
}

/// Each item's model, and its minutes tonight.
fn shares(budget: &str) -> Vec<(String, Option<f64>)> {
    let share = |slot: &Slot| match slot {
        Slot::Tonight { minutes, .. } => Some(*minutes),
        _ => None,
    };
    let items = agenda(&catalog(budget)).items.into_iter();
    items
        .map(|item| {
            (
                item.investigation.request.models.concat(),
                share(&item.slot),
            )
        })
        .collect()
}

fn alert_of(model: &str) -> Alert {
    alert_in(&history(), model)
}

fn alert_in(records: &[Value], model: &str) -> Alert {
    let alerts = verdict::alerts(dataset(records), MetricRules::of(&catalog("")), None);
    let mut all = alerts.alerts.into_iter();
    all.find(|alert| alert.worst().key.model == model).unwrap()
}

#[test]
fn a_suspect_is_confirmed_first_and_a_confirmed_alert_is_bisected() {
    let rows = agenda(&catalog("")).rows();
    let [suspect, confirmed] = [0, 1].map(|row| Investigation::of_row(&rows[row]).unwrap());

    assert_eq!(
        (&rows[0]["model"], &rows[0]["runs-on"]),
        (&json!("b"), &json!("farm"))
    );
    assert_eq!(
        (suspect.request.against, suspect.request.head),
        ("0000011".into(), "0000012".into())
    );
    assert!(!suspect.request.bisect && confirmed.request.bisect);
    assert!(rows[0]["timeout_minutes"].as_u64() > suspect.minutes.map(u64::from));
}

#[test]
fn the_suite_and_the_investigations_together_keep_within_the_budget() {
    const SUITE_MINUTES: f64 = 2.0;

    for night in 1..90 {
        let shares = shares(&format!("night = '{night}m'"));
        let given: f64 = shares.iter().filter_map(|(_, minutes)| *minutes).sum();
        assert!(
            given == 0.0 || SUITE_MINUTES + given <= f64::from(night),
            "{night}"
        );
    }
}

#[test]
fn what_does_not_fit_waits() {
    assert_eq!(
        shares("night = '2m'"),
        [("b".into(), None), ("a".into(), None)]
    );
    assert_eq!(
        shares("night = '21m'"),
        [("b".into(), Some(19.0)), ("a".into(), None)]
    );
}

#[test]
fn a_farms_alerts_are_left_to_later_nights() {
    let farm = Catalog::parse(&CATALOG.replace("true", "false")).unwrap();
    let agenda = agenda(&farm);

    assert!(agenda.rows().is_empty());
    assert!(matches!(&agenda.items[0].slot, Slot::Never { why } if why.contains("paired")));
}

#[test]
fn no_alert_is_measured_night_after_night_for_ever() {
    let mut suspect = alert_of("b");
    assert!(Investigation::is_due(&suspect));
    suspect.ab_runs.inconclusive = 2;
    suspect.ab_runs.failed = 1;
    assert!(!Investigation::is_due(&suspect));

    let mut confirmed = alert_of("a");
    assert_eq!(confirmed.state, AlertState::Confirmed);
    for (is_final, runs, is_due) in [(false, 50, true), (true, 50, false), (false, 900, false)] {
        confirmed.bisection = Some(Bisection {
            is_final,
            runs: vec![Default::default(); runs],
            ..Bisection::default()
        });
        assert_eq!(Investigation::is_due(&confirmed), is_due);
    }
}

#[test]
fn a_bisection_that_keeps_breaking_down_is_given_up_with_its_cause() {
    let mut records = history();
    let error = crate::Error::new("The good commit can't be built", "");

    for night in 1..=3 {
        let before = alert_in(&records, "a");
        assert!(Investigation::is_due(&before), "night {night}");
        records.push(json!(
            Investigation::breakdown(&before, &error, 0).record("b")
        ));
    }

    let after = alert_in(&records, "a");
    assert!(after.state == AlertState::Confirmed && !Investigation::is_due(&after));
    assert!(after.bisection.unwrap().note.ends_with("can't be built"));
}

#[test]
fn an_alert_is_investigated_on_its_own_cell_whatever_its_device_is_called() {
    let catalog = Catalog::parse(&format!("{CATALOG}devices.tablet.pools = ['shelf']")).unwrap();
    let cell = &draft(&catalog, "models=b&devices=tablet").cells[0];
    let mut alert = alert_of("b");
    alert.series[0].cell_id = cell.id.as_str().into();

    assert_eq!(
        Investigation::of(&catalog, &alert).request.devices,
        ["tablet"]
    );
}

#[test]
fn the_cells_of_a_dispatched_bisection_share_the_requests_budget() {
    let catalog = catalog("request = '1h'");
    let asked = |more| {
        let plan = draft(
            &catalog,
            &format!("models=a,b&against=aaa&head=bbb&bisect{more}"),
        );
        Investigation::of_row(&bisection_rows(&catalog, &plan)[1]).unwrap()
    };

    let within = asked("");
    assert_eq!(within.minutes, Some(30));
    assert_eq!(within.request.models, ["b"]);
    assert!(within.request.bisect && within.request.head == "bbb");
    assert!(asked("&over-budget").minutes > Some(60));
}
