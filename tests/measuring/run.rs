//! From the working tree to a verdict and a store.

use serde_json::Value;

use crate::home::{Home, succeed};

fn verdict(comparison: &Value) -> &str {
    comparison["series"][0]["verdict"].as_str().unwrap()
}

#[test]
fn uncommitted_changes_are_the_head_and_each_state_of_them_is_judged_alone() {
    let home = Home::new();
    let commit = home.with_benchmark();
    let state = "git status --porcelain --branch -uno; git stash list; git worktree list";

    for (cost, expected) in [(150, "regressed"), (50, "improved"), (100, "unchanged")] {
        home.sh(&format!("echo {cost} >cost"));
        let before = home.sh(state);

        let measured = home.json("run --models m --against main --store store");

        assert_eq!((verdict(&measured), home.sh(state)), (expected, before));
        assert_eq!(
            home.json("compare --base store --head store")["series"],
            measured["series"]
        );
    }

    let named = home.sh(r#"grep -rho '"head_sha": *"[^"]*' store | cut -d'"' -f4 | sort -u"#);
    let marked = named
        .lines()
        .map(|name| name.starts_with(&format!("{commit}-dirty-")));
    assert_eq!(marked.collect::<Vec<_>>(), [false, true, true]);
}

#[test]
fn without_a_terminal_a_settled_cell_gets_one_line() {
    let home = Home::new();
    home.with_benchmark();
    home.commit("125");

    let args = "run --models m --against HEAD~ --head main --fail-on regressed";
    let output = home.benchmatrix(args).output().unwrap();

    assert_eq!(output.status.code(), Some(3));
    assert_eq!(
        String::from_utf8(output.stderr).unwrap(),
        "m plain here: regressed after 5 rounds, latency(ms) +25.0% (+23.8% to +26.3%)\n"
    );
    let table = String::from_utf8(output.stdout).unwrap();
    assert!(
        table.ends_with("+25.0%  +23.8% to +26.3%  100.0 → 125.0 ms  5\n"),
        "{table}"
    );
}

#[test]
fn a_command_needs_no_catalog_and_its_words_stay_words() {
    let home = Home::new();
    home.with_benchmark();
    home.sh("git rm -q benchmatrix.toml; echo 200 >cost");
    let json = |words: &[&str]| -> Value {
        let mut command = home.benchmatrix("run --against main --format json");
        serde_json::from_str(&succeed(command.args(words))).unwrap()
    };

    let by_output = json(&["--", "sh", "measure.sh"]);
    let timed = json(&["--repeat", "2", "--", "test", "$(a); b", "=", "$(a); b"]);

    assert_eq!(verdict(&by_output), "regressed");
    let mut metrics: Vec<_> = timed["series"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["metric"].as_str())
        .collect();
    metrics.sort();
    assert_eq!(metrics, [Some("peak memory"), Some("wall time")]);
}

#[test]
fn an_interrupt_prints_and_stores_the_rounds_so_far() {
    let home = Home::new();
    home.with_benchmark();

    let measured = home.interrupt("run --models m --against main --store ../store", 8);

    assert_eq!(
        (verdict(&measured), &measured["series"][0]["head_runs"]),
        ("inconclusive", &3.into())
    );
    assert_eq!(
        home.json("compare --base ../store --head ../store"),
        measured
    );
}

#[test]
fn a_workflows_job_fails_with_its_base() {
    let home = Home::new();
    home.with_benchmark();
    let [base, head] = ["0", "100"].map(|cost| home.commit(cost));
    home.sh("echo 'workflows.w = { file = \"w.yml\", paired = true }' >>benchmatrix.toml");
    home.json(&format!(
        "plan --models m --against {base} --head {head} --save ../plan.json"
    ));
    let code = |args: &str| {
        let output = home
            .benchmatrix(&format!("run --fail-on failed {args}"))
            .output();
        output.unwrap().status.code()
    };

    assert_eq!(
        code(r#"--plan ../plan.json --cell {"model":"m","config":"plain"}"#),
        Some(3)
    );
    assert_eq!(code(&format!("--models m --against {base}")), Some(0));
}

#[test]
fn mistakes_are_refused_before_anything_runs() {
    let home = Home::new();
    home.with_benchmark();

    for (args, cause) in [
        ("run --models m --against mian", "Did you mean"),
        ("run --models m --store cost/store", "cost/store"),
        ("run --models m -- true", "takes the place of a request"),
        ("run --models m --repeat five", "not a number of repeats"),
    ] {
        let said = home.refusal(args);
        assert!(said.contains(cause), "{said}");
    }
    assert!(!home.path("runs").exists());
}

#[test]
fn the_catalogs_patterns_read_a_log_in_every_command() {
    let home = Home::new();
    home.with_benchmark();
    home.sh(r#"printf '%s\n' '[metrics."step(ms)"]' "pattern = 'took (\d+)'" >>benchmatrix.toml"#);
    home.sh("echo 'echo it took $(cat cost)' >measure.sh; echo 'it took 7' >a.log");
    home.commit("100");
    home.sh("echo 200 >cost");

    for request in ["--models m", "-- sh measure.sh"] {
        let command = format!("run --against main --format json {request}");
        let measured: Value =
            serde_json::from_str(&succeed(&mut home.benchmatrix(&command))).unwrap();

        assert_eq!(measured["series"][0]["metric"], "step(ms)");
        assert_eq!(verdict(&measured), "regressed");
    }

    assert_eq!(home.json("history a.log")["series"][0]["latest"], 7.0);
    assert!(succeed(&mut home.benchmatrix("collect a.log")).contains("step(ms)"));
}

#[test]
fn an_edit_that_git_is_told_to_overlook_still_marks_the_results() {
    for flag in ["--skip-worktree", "--assume-unchanged"] {
        let home = Home::new();
        home.with_benchmark();
        let is_marked = || {
            home.sh_with_programs("benchmatrix run --models m")
                .contains("-dirty")
        };

        home.sh(&format!("git update-index {flag} cost"));
        assert!(!is_marked(), "{flag}");
        home.sh("echo 300 >cost");
        assert!(is_marked(), "{flag}");
    }
}
