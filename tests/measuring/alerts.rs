//! From nights to an alert, its confirmation, its culprit and its end.

use std::fs;

use serde_json::{Value, json};

use crate::home::{BINARY, Home, succeed};

/// Commits a cost, and measures it as a nightly workflow would.
fn night(home: &Home, cost: &str) -> String {
    let commit = home.commit(cost);
    succeed(&mut home.benchmatrix("run --models m --in-pool --store ../store"));
    commit
}

/// Gives the commit of the last night.
fn quiet_nights(home: &Home) -> String {
    home.with_benchmark();
    let commits = ["100", "101", "100", "99", "100"].map(|cost| night(home, cost));
    commits[4].clone()
}

fn alert(home: &Home) -> Value {
    let alerts = home.json("alerts ../store")["alerts"].take();
    assert_eq!(alerts.as_array().unwrap().len(), 1, "{alerts}");
    alerts[0].clone()
}

/// Runs the command that `alerts` suggests, as it is printed.
fn follow_advice(home: &Home, command: &str) -> String {
    let text = succeed(&mut home.benchmatrix("alerts ../store"));
    let start = format!("  benchmatrix {command} ");
    let flags = text.lines().find_map(|line| line.strip_prefix(&start));

    home.sh(&format!("'{BINARY}' {command} {}", flags.expect(&text)))
}

#[test]
fn a_suspect_is_confirmed_bisected_and_fixed_without_a_mark_on_the_nightly_series() {
    let home = Home::new();
    let good = quiet_nights(&home);
    let between = ["100", "100", "130", "130"].map(|cost| home.commit(cost));
    let bad = night(&home, "130");
    let series = home.json("history ../store")["series"].take();

    let suspect = alert(&home);
    assert_eq!(suspect["state"], "suspected");
    assert_eq!([&suspect["good"], &suspect["bad"]], [&good, &bad]);

    follow_advice(&home, "run");
    assert_eq!(alert(&home)["state"], "confirmed");
    let gate = home
        .benchmatrix("alerts ../store --fail-on confirmed")
        .output();
    assert_eq!(gate.unwrap().status.code(), Some(3));

    follow_advice(&home, "bisect");
    assert_eq!(alert(&home)["bisection"]["commits"], json!([between[2]]));
    assert_eq!(home.json("history ../store")["series"], series);

    night(&home, "100");
    night(&home, "100");
    let fixed = alert(&home);
    assert_eq!(
        [&fixed["id"], &fixed["state"]],
        [&suspect["id"], &json!("fixed")]
    );
}

#[test]
fn a_slower_machine_is_not_blamed_on_the_code() {
    let home = Home::new();
    quiet_nights(&home);
    fs::write(home.path("before"), "cat() { echo 130; }").unwrap();
    night(&home, "100");

    follow_advice(&home, "run");
    assert_eq!(alert(&home)["state"], "dismissed");

    night(&home, "100");
    night(&home, "100");
    assert_eq!(alert(&home)["state"], "machine_changed");
}

#[test]
fn an_accepted_alert_is_in_the_catalog_once_and_a_further_step_is_new() {
    let home = Home::new();
    quiet_nights(&home);
    night(&home, "130");
    let id = alert(&home)["id"].as_str().unwrap().to_owned();

    follow_advice(&home, "accept");
    succeed(&mut home.benchmatrix(&format!("accept {id} --history ../store --reason Again")));
    assert_eq!(home.sh("grep -c baselines benchmatrix.toml"), "1");
    assert_eq!(alert(&home)["state"], "accepted");

    let worse = night(&home, "170");
    let newest = home.json("alerts ../store")["alerts"][0].take();
    assert_eq!([&newest["state"], &newest["bad"]], ["suspected", &worse]);
}

#[test]
fn a_command_needs_no_catalog_to_be_bisected_and_accepted() {
    let home = Home::new();
    let script = r#"echo "{\"metric\": {\"name\": \"ms\", \"benchmark_values\": [$(cat cost)]}}""#;
    let commits = ["100", "100", "100", "100", "100", "130"].map(|cost| {
        let commit = home.commit(cost);
        succeed(&mut home.run(&["--store", "../store"], script));
        commit
    });
    let id = alert(&home)["id"].as_str().unwrap().to_owned();

    let mut bisect = home.benchmatrix(&format!("bisect {id} --history ../store --store ../store"));
    succeed(bisect.args(["--", "sh", "-c", script]));
    assert_eq!(alert(&home)["bisection"]["commits"], json!([commits[5]]));

    let accept = format!("accept {id} --history ../store --reason Why");
    let refusal = home.refusal(&format!("{accept} --catalog executorch"));
    assert!(refusal.contains("part of the program"), "{refusal}");

    succeed(&mut home.benchmatrix(&accept));
    assert_eq!(
        home.sh("head -3 benchmatrix.toml"),
        "version = 1\n\n[[baselines]]"
    );
    assert_eq!(alert(&home)["state"], "accepted");
}

#[test]
fn an_unknown_id_is_refused_with_the_open_ones() {
    let home = Home::new();
    quiet_nights(&home);
    night(&home, "130");
    let id = alert(&home)["id"].as_str().unwrap().to_owned();

    for command in ["bisect nothing", "accept nothing --reason Why"] {
        let refusal = home.refusal(&format!("{command} --history ../store"));
        assert!(
            refusal.contains(&format!("The open ones are: {id}")),
            "{refusal}"
        );
    }
}
