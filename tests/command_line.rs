//! The binary, where it needs no GitHub. What does is in `tests/cli/`, beside the stand-in.
#![cfg(not(target_arch = "wasm32"))]

#[path = "command_line/generated.rs"]
mod generated;
#[path = "command_line/sandbox.rs"]
mod sandbox;

use serde_json::{Value, json};

use sandbox::{Sandbox, in_repository};

/// The files through which a workflow's runner takes a step's outputs and summary.
const RUNNER_FILES: [(&str, &str); 2] =
    [("GITHUB_OUTPUT", "out"), ("GITHUB_STEP_SUMMARY", "summary")];

#[test]
fn plans_and_lists_as_a_person_sees_them() {
    insta::assert_snapshot!(Sandbox::new().transcript(&[
        "plan --models mv3,dl3 --devices samsung_galaxy_s22 --configs qnn_q8",
        "plan --models resnet50 --android --explain",
        "plan --models mv3 --ios --format markdown",
        "list devices",
        "list suites --format json",
    ]));
}

#[test]
fn in_a_workflow_a_refusal_is_an_annotation_and_sets_no_output() {
    let sandbox = Sandbox::new();
    sandbox.write("out", "earlier=kept\n");

    let refused = sandbox.run("plan --android --models mv3,mv33 --strict", &RUNNER_FILES);

    let log = refused.stdout;
    assert_eq!(refused.code, 1, "{log}");
    assert!(log.starts_with("::error::Unknown model 'mv33'"), "{log}");
    assert_eq!(sandbox.read("out"), "earlier=kept\n");
}

#[test]
fn in_a_workflow_the_matrix_is_an_output() {
    let sandbox = Sandbox::new();
    sandbox.write("out", "earlier=kept\n");
    let matrix = sandbox.ok("plan --android --models mv3 --format matrix");

    let planned = sandbox.run("plan --android --models mv3", &RUNNER_FILES);

    let outputs = format!("earlier=kept\nbenchmark_configs={matrix}exports={{");
    assert!(planned.stdout.contains("2 jobs"));
    assert!(sandbox.read("out").starts_with(&outputs));
    assert!(sandbox.read("summary").contains("| mv3 | qnn_q8 |"));
}

#[test]
fn without_a_file_for_outputs_they_are_set_by_a_command() {
    let sandbox = Sandbox::new();
    let matrix = sandbox.ok("plan --android --models mv3 --format matrix");
    let command = format!("::set-output name=benchmark_configs::{matrix}");

    for variable in [
        ("GITHUB_ACTIONS", "true"),
        ("GITHUB_OUTPUT", "no/such/folder"),
    ] {
        let planned = sandbox.run("plan --android --models mv3", &[variable]);
        assert!(planned.stdout.contains(&command));
    }
}

#[test]
fn users_text_is_no_command_markup_or_formula() {
    let sandbox = Sandbox::new();
    let record = json!({
        "model": { "name": "=1+1" },
        "metric": { "name": "a\n::error::x ##[y] <b>|@me\u{1b}[2J", "benchmark_values": [-1] },
    });
    sandbox.write("r.json", &record.to_string());
    let compare = "compare --base r.json --head r.json";
    let compared_as = |format| sandbox.ok(&format!("{compare} --format {format}"));

    let csv = compared_as("csv");
    assert!(csv.contains("\n'=1+1,"));
    assert!(csv.contains(",-1,-1,"));
    assert!(compared_as("markdown").contains(r"\#\#\[y\] &lt;b&gt;\|@&#8203;me"));

    let in_actions = [("GITHUB_ACTIONS", "true")];
    let warning = sandbox
        .run("plan --ios --models mv3,##[y]a", &in_actions)
        .stderr;
    for output in [compared_as("table"), compared_as("json"), warning] {
        for command_start in ["##[", "\n::", "\u{1b}"] {
            assert!(!output.contains(command_start), "{output}");
        }
    }
}

#[test]
fn check_shows_each_problem_in_its_place() {
    let sandbox = Sandbox::new();
    let catalog = "\
version = 1
[devices.d]
pool = 'é'
[configs.c]
[[families]]
models = ['m']
configs = ['x']
";
    sandbox.write("benchmatrix.toml", catalog);

    let checked = sandbox.run("check", &[]);

    assert_eq!(checked.code, 1);
    insta::assert_snapshot!(checked.stderr);
}

#[test]
fn init_gives_a_project_that_plans_and_overwrites_nothing() {
    let sandbox = Sandbox::new();
    sandbox.ok("init --source https://example.com/benchmatrix#v1");

    let action = sandbox.read(".github/benchmatrix/action.yml");
    assert!(action.contains("\"https://example.com/benchmatrix#v1\""));
    assert!(sandbox.ok("check").contains("0 warnings"));
    assert!(sandbox.ok("plan --suite nightly").starts_with("4 jobs"));

    sandbox.write("benchmatrix.toml", "mine");
    assert_eq!(sandbox.run("init", &[]).code, 1);
    assert_eq!(sandbox.read("benchmatrix.toml"), "mine");
}

#[test]
fn init_copies_a_bundled_catalog_without_its_repository() {
    let sandbox = Sandbox::new();

    let written = sandbox.ok("init --from executorch");

    let plan = sandbox.ok("plan --suite nightly --ios");
    assert!(written.contains("ios-spec.yml.j2"));
    assert!(plan.starts_with("33 jobs"));
    assert!(!sandbox.read("benchmatrix.toml").contains("\nrepo ="));
}

#[test]
fn the_llama_example_plans_its_sweep_on_labelled_runners() {
    let catalog = in_repository("examples/llama.cpp/benchmatrix.toml");

    let matrix = Sandbox::new().ok(&format!(
        "plan --catalog {} --models o/m-8B:Q4_K_M --devices * --format matrix",
        catalog.display()
    ));

    let on_the_gpu_runner = r#""runs-on":["self-hosted","linux","gpu"]"#;
    assert_eq!(matrix.matches(on_the_gpu_runner).count(), 3);
    assert!(!matrix.contains("ubuntu"));
    assert!(matrix.contains("cpu_threads2"));
}

/// These files are never rewritten: every later release must open them.
#[test]
fn the_first_releases_files_open_whole() {
    let sandbox = Sandbox::new();
    let cells = |plan: &str| serde_json::from_str::<Value>(plan).unwrap()["cells"].take();

    let stored = std::fs::read_to_string(in_repository("tests/fixtures/0.1.0/plan.json")).unwrap();
    let planned = sandbox.ok("plan --catalog FIXTURES/catalog.toml --suite nightly --format json");
    assert_eq!(cells(&planned), cells(&stored));

    assert_eq!(
        sandbox.ok("history FIXTURES/store --format json"),
        sandbox.ok("history FIXTURES/bundle.json --format json")
    );

    insta::assert_snapshot!(sandbox.transcript(&[
        "report --plan FIXTURES/plan.json FIXTURES/store/8",
        "history FIXTURES/bundle.json",
        "compare --base FIXTURES/store/1 FIXTURES/store/2 FIXTURES/store/3 \
         --head FIXTURES/store/6 FIXTURES/store/7 FIXTURES/store/8",
    ]));
}

#[test]
fn the_first_releases_results_join_new_ones() {
    let sandbox = Sandbox::new();
    let record = json!({
        "timestamp": "2026-01-09T00:00:00Z",
        "benchmark": { "name": "nightly", "extra_info": { "threads": 4 } },
        "model": { "name": "mlp_small", "backend": "fp32" },
        "metric": { "name": "latency(us)", "benchmark_values": [2610] },
        "runners": [{ "name": "linux" }],
    });
    sandbox.write("new.json", &record.to_string());

    for old in ["FIXTURES/store", "FIXTURES/bundle.json"] {
        let history = sandbox.ok(&format!("history {old} new.json --format json"));
        let history: Value = serde_json::from_str(&history).unwrap();
        let joined = &history["series"][1];

        assert_eq!(history["series"].as_array().unwrap().len(), 2);
        assert_eq!(
            [&joined["runs"], &joined["unit"]],
            [&json!(9), &json!("us")]
        );
        assert_eq!(joined["changes"].as_array().unwrap().len(), 1);
    }
}

#[test]
fn a_file_with_no_value_left_is_refused_with_the_cause() {
    let sandbox = Sandbox::new();
    let record = json!({
        "model": { "name": "m" },
        "metric": { "name": "time(ms)", "benchmark_values": [null] },
    });
    sandbox.write("null.json", &record.to_string());
    let cause = "Left out for want of a finite value: 1 record";

    for args in [
        "history null.json",
        "pack null.json",
        "compare --base null.json --head null.json",
    ] {
        let refused = sandbox.run(args, &[]);
        assert_eq!(refused.code, 1, "{args}: {}", refused.stderr);
        assert!(refused.stderr.contains(cause), "{args}: {}", refused.stderr);
    }
}
