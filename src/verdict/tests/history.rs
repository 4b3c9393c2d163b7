use serde_json::{Value, json};

use super::support::*;
use crate::verdict::Trend;

/// Steps up at run 41, with new args, and down again at run 71, on a new phone.
fn two_steps() -> Vec<Value> {
    let values = noisy(2, &[(40, 10.0), (30, 13.0), (30, 10.0)]);
    let level = |runs: std::ops::Range<usize>, args: &str, phone: &str| {
        let info = json!({ "config_args": args, "instance_arn": phone });
        with(
            records(runs.start + 1, &values[runs]),
            "benchmark.extra_info",
            info,
        )
    };

    [
        level(0..40, r#"{"q":8}"#, "a"),
        level(40..70, r#"{"q":4}"#, "a"),
        level(70..100, r#"{"q":4}"#, "b"),
    ]
    .concat()
}

fn changes(trend: Trend) -> Vec<String> {
    let mut lines = Vec::new();
    for change in trend.changes {
        let commits = format!("{}..{}", change.previous_commit, change.commit);
        lines.push(format!("{commits} {}", change.coincides.concat()));
    }
    lines
}

#[test]
fn change_points_have_their_commits_and_coincidences() {
    let expected = [
        "0000040..0000041 the config's args changed: q 8 → 4",
        "0000070..0000071 the physical device changed: a → b",
    ];
    assert_eq!(changes(trend("", &two_steps())), expected);
}

#[test]
fn a_new_baseline_is_no_change() {
    let trend = trend("baselines = [{ commit = '0000041' }]", &two_steps());
    assert_eq!(trend.changes.len(), 1);
}

#[test]
fn a_plain_step_shows_after_three_runs() {
    let trend = trend("", &records(1, &[5.0, 5.0, 5.0, 6.0, 6.0, 6.0]));
    assert_eq!(trend.changes[0].commit, "0000004");
}

#[test]
fn a_series_is_silent_while_others_go_on() {
    let other = with(records(1, &[1.0; 104]), "model.name", "z");

    let silence = trend("", &[two_steps(), other].concat()).silent;
    assert_eq!(silence.unwrap().runs_missed, 4);
}
