//! A catalog and scripts in one repository, and the commits under test in another.

use std::fs;

use serde_json::Value;

use crate::home::Home;

const CATALOG: &str = r#"version = 1
commands = { export = 'cp cost "$BENCH_EXPORT"', measure = 'sh "$BENCH_HOME/measure.sh"' }
configs.plain = {}
devices.here = {}
families = [{ models = ["m"] }]
workflows.w = { file = "w.yml", paired = true }

[under_test]
repo = "acme/engine"
"#;
const MEASURE: &str = r#"cost=$(cat "$BENCH_EXPORT/cost")
echo "{\"metric\": {\"name\": \"latency(ms)\", \"benchmark_values\": [$cost]}}""#;
/// What a job has, on a server that is a folder.
const IN_A_JOB: &str = r#"export GITHUB_ACTIONS=true GITHUB_SERVER_URL="$HOME" GITHUB_RUN_ID=1
    export GITHUB_SHA=$(git rev-parse HEAD); job() { export BENCHMATRIX_TEMP=$(mktemp -dp ~); }"#;

/// The engine is in this folder of the home. Gives its commits, of which the third is slow.
fn with_engine(folder: &str) -> (Home, Vec<String>) {
    let home = Home::new();
    fs::write(home.path("repo/benchmatrix.toml"), CATALOG).unwrap();
    fs::write(home.path("repo/measure.sh"), MEASURE).unwrap();

    let commits = home.sh(&format!(
        "git add .; git commit -qm Scripts; git init -q -b main ~/{folder}; cd ~/{folder}
        for cost in 100 100 150 150; do
            echo $cost >cost; git add .; git commit -q --allow-empty -m $cost; git rev-parse HEAD
        done"
    ));
    let commits = commits.lines().map(String::from).collect();
    (home, commits)
}

/// The commit of each record in `~/store`.
fn stored_commits(home: &Home) -> Vec<String> {
    let records = home.sh_with_programs("benchmatrix collect ~/store");
    let records: Vec<Value> = serde_json::from_str(&records).unwrap();

    let commit = |record: &Value| record["head_sha"].as_str().unwrap().to_owned();
    records.iter().map(commit).collect()
}

#[test]
fn the_other_repositorys_commits_are_measured_by_our_scripts() {
    let (home, commits) = with_engine("engine");

    let verdict = home.json("run --models m --against HEAD~2");
    assert_eq!(verdict["series"][0]["verdict"], "regressed");

    let bisection = home.json("bisect --models m --good HEAD~3");
    assert_eq!(bisection["commits"][0], commits[2]);
}

#[test]
fn a_missing_checkout_is_never_replaced_by_our_own() {
    let (home, _) = with_engine("elsewhere");
    let refusal = home.refusal("run --models m");

    assert!(
        refusal.contains("../engine is no checkout of acme/engine"),
        "{refusal}"
    );
}

#[test]
fn the_jobs_of_a_workflow_clone_it_and_keep_to_the_plans_commit() {
    let (home, commits) = with_engine("acme/engine");

    let printed = home.sh_with_programs(&format!(
        r#"{IN_A_JOB}
        job; row=$(benchmatrix plan --models m --save ~/plan.json --format matrix)
        row=${{row#*[}}; row=${{row%]*}}
        (cd ~/acme/engine; echo 999 >cost; git commit -qam Later)

        job; benchmatrix export --plan ~/plan.json --cell "$row" --output ~/built; cat ~/built/cost
        job; benchmatrix run --plan ~/plan.json --cell "$row" --store ~/store >&2
        benchmatrix ready --plan ~/plan.json --built ~/none --failures ~/store/failed.json >&2"#
    ));

    assert_eq!(printed, "150");
    assert_eq!(stored_commits(&home), [&*commits[3], &*commits[3]]);
}

#[test]
fn another_tools_results_get_the_commit_that_is_checked_out() {
    let (home, commits) = with_engine("engine");

    home.sh_with_programs(&format!(
        "{IN_A_JOB}; BENCH_EXPORT=../engine sh measure.sh >~/out.json
        benchmatrix collect ~/out.json --store ~/store"
    ));
    assert_eq!(stored_commits(&home), [&*commits[3]]);
}

#[test]
fn a_saved_result_keeps_the_commit_that_it_names() {
    let (home, _) = with_engine("engine");
    let saved = r#"{"build_commit": "abc1234", "model_filename": "m.gguf", "n_prompt": 8,
        "n_gen": 0, "avg_ts": 5, "samples_ts": [5], "test_time": "2026-01-02T03:04:05Z"}"#;
    fs::write(home.path("saved.json"), saved).unwrap();

    let stored = home.sh_with_programs("cat $(benchmatrix collect ~/saved.json --store ~/store)");
    let head = home.sh("git -C ../engine rev-parse HEAD");
    assert!(
        stored.contains("abc1234") && !stored.contains(&head),
        "{stored}"
    );
}
