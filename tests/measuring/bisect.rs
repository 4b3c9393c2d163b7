//! Bisections of real commits.

use serde_json::{Value, json};

use crate::home::{Home, succeed};

/// Tags the first commit as `good`, and gives the hashes of twelve more. The eighth is slower.
fn history(home: &Home) -> Vec<String> {
    home.with_benchmark();
    home.sh("git tag good");

    (1..=12)
        .map(|number| home.commit(if number < 8 { "100" } else { "130" }))
        .collect()
}

fn answer(bisection: &Value) -> Value {
    json!([bisection["outcome"], bisection["commits"]])
}

fn sittings(bisection: &Value) -> u64 {
    1 + bisection["runs"].as_array().unwrap().last().unwrap()["sitting"]
        .as_u64()
        .unwrap()
}

#[test]
fn it_ends_with_the_culprit_its_change_and_the_commits_that_it_measured() {
    let home = Home::new();
    let commits = history(&home);
    home.sh("echo 999 >cost");

    let text = succeed(&mut home.benchmatrix("bisect --models m --good good"));

    let culprit = &commits[7][..7];
    assert!(
        text.starts_with(&format!("Found {culprit}: Cost 130\n")),
        "{text}"
    );
    assert!(text.contains("latency(ms): +30.0%\n"), "{text}");
    assert!(
        text.contains(&format!("culprit  {culprit}  3     130.0 ms  Cost 130\n")),
        "{text}"
    );
    assert_eq!(
        home.sh("git status --porcelain --branch"),
        "## main\n M cost"
    );
}

#[test]
fn a_merged_branch_counts_as_its_merge() {
    let home = Home::new();
    home.with_benchmark();
    home.sh("git tag good; git checkout -qb side");
    home.commit("0");
    home.commit("130");
    home.sh("git checkout -q main");
    home.commit("100");
    let merge = home.sh("git merge -q side -m Merge; git rev-parse HEAD");
    home.commit("130");

    assert_eq!(
        answer(&home.json("bisect --models m --good good")),
        json!(["found", [merge]])
    );
    for (ends, cause) in [
        ("--good side", "don't lead back to"),
        ("--good main", "are both"),
        ("--good main --bad good", "is older than the good one"),
    ] {
        let said = home.refusal(&format!("bisect --models m {ends}"));
        assert!(said.contains(cause), "{said}");
    }
}

#[test]
fn an_interrupted_search_goes_on_and_a_finished_one_starts_anew() {
    let home = Home::new();
    let commits = history(&home);
    let args = "bisect --models m --good good";

    let cut = home.interrupt(args, 9);
    let continued = home.json(args);
    let again = home.json(args);

    assert_eq!(
        (&cut["outcome"], &cut["is_final"]),
        (&json!("narrowed"), &json!(false))
    );
    assert_eq!(answer(&continued), json!(["found", [commits[7]]]));
    assert_eq!([&continued, &again].map(sittings), [2, 1]);
}

#[test]
fn a_search_that_had_all_its_runs_goes_on_only_when_asked_or_from_a_store() {
    let home = Home::new();
    history(&home);
    let bisect = |flags| {
        home.json(&format!(
            "bisect --models m --good good --max-runs 7 {flags}"
        ))
    };

    let flags = [
        "--store ../store",
        "--warmup 0",
        "--continue",
        "--history ../store --fresh",
    ];
    assert_eq!(flags.map(|flags| sittings(&bisect(flags))), [1, 1, 2, 1]);

    succeed(&mut home.benchmatrix("cache --clear"));
    assert_eq!(sittings(&bisect("--history ../store")), 2);
}

#[test]
fn a_run_and_a_bisection_have_charts_in_html() {
    let home = Home::new();
    history(&home);
    let html = |args| succeed(&mut home.benchmatrix(&format!("{args} --models m --format html")));

    assert!(html("run --against good").contains(r#"<div class="row regressed">"#));
    assert!(html("bisect --good good").contains(r#"<div class="row culprit">"#));
}
