//! Which steps are one cause, in alerts and in a history.

use serde_json::Value;

use super::support::*;
use crate::render;
use crate::verdict::ChangeGroup;

fn stepping(model: &str, night: usize, level: f64) -> Vec<Value> {
    nights(model, &[(night - 1, 10.0), (41 - night, level)])
}

#[test]
fn series_that_step_together_are_one_alert_with_the_worst_first() {
    let [a, b, c] = [("a", 12.0), ("b", 15.0), ("c", 10.0)].map(|it| stepping(it.0, 21, it.1));
    assert_eq!(lines(&alerts(&[&a, &b, &c])), ["confirmed 20..21 b,a"]);
}

#[test]
fn steps_a_night_apart_are_two_alerts_with_the_newest_first() {
    let alerts = alerts(&[&stepping("a", 21, 15.0), &stepping("b", 22, 15.0)]);

    assert_eq!(lines(&alerts), ["confirmed 21..22 b", "confirmed 20..21 a"]);
    assert_ne!(alerts.alerts[0].id, alerts.alerts[1].id);
}

#[test]
fn a_series_that_runs_less_often_joins_late_and_changes_neither_id_nor_range() {
    let daily = stepping("a", 22, 13.0);
    let rare: Vec<_> = stepping("b", 22, 15.0).into_iter().step_by(4).collect();
    let first = only(alerts(&[&daily[..23], &rare[..6]]));

    let later = alerts(&[&daily, &rare]);
    assert_eq!(lines(&later), ["confirmed 21..22 b,a"]);
    assert_eq!((first.series.len(), first.id), (1, only(later).id));
}

#[test]
fn an_alert_stays_open_until_its_last_series_is_back() {
    let mended = nights("a", &[(20, 10.0), (10, 15.0), (10, 10.0)]);
    let alert = only(alerts(&[&mended, &stepping("b", 21, 12.0)]));

    assert!(alert.state.is_open());
    assert_eq!(alert.worst().key.model, "b");
}

#[test]
fn an_alert_is_found_by_the_start_of_its_id_and_a_miss_lists_the_open_ones() {
    let alerts = alerts(&[&stepping("a", 21, 15.0)]);
    let id = &alerts.alerts[0].id;

    assert_eq!(&alerts.find(&id[..4].to_uppercase()).unwrap().id, id);
    for typed in ["", "nothing", &commit(21)] {
        let error = alerts.find(typed).unwrap_err();
        assert!(error.one_line().contains(id), "{error}");
    }
}

#[test]
fn a_history_has_a_row_for_each_cause_with_gains_and_losses_together() {
    let rare = stepping("rare", 22, 12.0).into_iter().step_by(2).collect();
    let all = [
        stepping("gain", 22, 5.0),
        stepping("loss", 22, 13.0),
        stepping("later", 25, 13.0),
        stepping("earlier", 12, 13.0),
        rare,
    ];
    let history = history("", dataset(&all.concat()));

    let line = |cause: &ChangeGroup| {
        let models: Vec<_> = cause.series.iter().map(|it| &*it.key.model).collect();
        format!("{} {}", cause.commit, models.join(","))
    };
    let causes: Vec<_> = history.causes.iter().map(line).collect();
    assert_eq!(
        causes,
        ["0000025 later", "0000022 loss,rare,gain", "0000012 earlier"]
    );

    let document = render::history(&history);
    assert_eq!(
        document.title,
        "5 series: 5 changes with 3 causes, 0 silent"
    );
    assert_eq!(document.tables[0].rows[1][9], "1 regressed, 1 improved");
}
