//! The binary, where it needs no GitHub. What does is in `tests/cli/`, beside the stand-in.
#![cfg(not(target_arch = "wasm32"))]

use std::path::{Path, PathBuf};
use std::process::Command;

struct Folder(tempfile::TempDir);

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The exit code, stdout and stderr. `FIXTURES` in an argument stands for the first release's files.
    fn run(&self, args: &str, env: &[(&str, &str)]) -> (i32, String, String) {
        let fixtures = root().join("tests/fixtures/0.1.0");
        let args = args
            .split(' ')
            .map(|arg| arg.replace("FIXTURES", fixtures.to_str().unwrap()));
        let mut command = Command::new(env!("CARGO_BIN_EXE_benchmatrix"));
        let output = command
            .args(args)
            .current_dir(&self.0)
            .env_clear()
            .envs(env.iter().copied())
            .output()
            .unwrap();
        (
            output.status.code().unwrap(),
            String::from_utf8(output.stdout).unwrap(),
            String::from_utf8(output.stderr).unwrap(),
        )
    }

    fn ok(&self, args: &str) -> String {
        let (code, stdout, stderr) = self.run(args, &[]);
        assert_eq!(code, 0, "{args}: {stderr}");
        stdout
    }

    fn transcript(&self, commands: &[&str]) -> String {
        commands
            .iter()
            .map(|args| format!("$ benchmatrix {args}\n{}\n", self.ok(args)))
            .collect()
    }
}

/// With `UPDATE=1` the file is rewritten in place of being checked.
fn assert_generated(path: &str, text: &str) {
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(root().join(path), text).unwrap();
    }
    assert!(
        std::fs::read_to_string(root().join(path)).unwrap() == text,
        "{path} is out of date: run `UPDATE=1 cargo test`"
    );
}

#[test]
fn plans_and_lists_as_a_person_sees_them() {
    insta::assert_snapshot!(Folder::new().transcript(&[
        "plan --models mv3,dl3 --devices samsung_galaxy_s22 --configs qnn_q8",
        "plan --models resnet50 --android --explain",
        "plan --models mv3 --ios --format markdown",
        "list devices",
        "list suites --format json",
    ]));
}

#[test]
fn in_a_workflow_the_matrix_is_an_output_unless_refused() {
    let folder = Folder::new();
    std::fs::write(folder.path("out"), "earlier=kept\n").unwrap();
    let env = [("GITHUB_OUTPUT", "out"), ("GITHUB_STEP_SUMMARY", "summary")];
    let (code, log, _) = folder.run("plan --android --models mv3,mv33 --strict", &env);
    assert!(
        code == 1 && log.starts_with("::error::Unknown model 'mv33'"),
        "{log}"
    );
    assert_eq!(folder.read("out"), "earlier=kept\n");

    assert!(
        folder
            .run("plan --android --models mv3", &env)
            .1
            .contains("2 jobs")
    );
    let matrix = folder.ok("plan --android --models mv3 --format matrix");
    assert!(folder.read("out").starts_with(&format!(
        "earlier=kept\nbenchmark_configs={matrix}exports={{"
    )));
    assert!(folder.read("summary").contains("| mv3 | qnn_q8 |"));
    for env in [
        ("GITHUB_ACTIONS", "true"),
        ("GITHUB_OUTPUT", "no/such/folder"),
    ] {
        assert!(
            folder
                .run("plan --android --models mv3", &[env])
                .1
                .contains(&format!("::set-output name=benchmark_configs::{matrix}"))
        );
    }
}

#[test]
fn users_text_is_no_command_markup_or_formula() {
    let folder = Folder::new();
    let record = r#"{"model":{"name":"=1+1"},"metric":{"name":"a\n::error::x ##[y] <b>|@me\u001b[2J","benchmark_values":[-1]}}"#;
    std::fs::write(folder.path("r.json"), record).unwrap();
    let show = |format| {
        folder.ok(&format!(
            "compare --base r.json --head r.json --format {format}"
        ))
    };
    assert!(show("csv").contains("\n'=1+1,") && show("csv").contains(",-1,-1,"));
    assert!(show("markdown").contains(r"\#\#\[y\] &lt;b&gt;\|@&#8203;me"));
    for output in [
        show("table"),
        show("json"),
        folder
            .run(
                "plan --ios --models mv3,##[y]a",
                &[("GITHUB_ACTIONS", "true")],
            )
            .2,
    ] {
        assert!(
            !output.contains("##[") && !output.contains("\n::") && !output.contains('\u{1b}'),
            "{output}"
        );
    }
}

#[test]
fn check_shows_each_problem_in_its_place() {
    let folder = Folder::new();
    std::fs::write(
        folder.path("benchmatrix.toml"),
        "version = 1\n[devices.d]\npool = 'é'\n[configs.c]\n[[families]]\nmodels = ['m']\nconfigs = ['x']\n",
    )
    .unwrap();
    let (code, _, said) = folder.run("check", &[]);
    assert_eq!(code, 1);
    insta::assert_snapshot!(said);
}

#[test]
fn init_gives_a_project_that_plans_and_overwrites_nothing() {
    let folder = Folder::new();
    folder.ok("init --source https://example.com/benchmatrix#v1");
    assert!(
        folder.ok("check").contains("0 warnings")
            && folder.ok("plan --suite nightly").starts_with("4 jobs")
    );
    assert!(
        folder
            .read(".github/benchmatrix/action.yml")
            .contains("\"https://example.com/benchmatrix#v1\"")
    );
    std::fs::write(folder.path("benchmatrix.toml"), "mine").unwrap();
    assert_eq!(
        (folder.run("init", &[]).0, &*folder.read("benchmatrix.toml")),
        (1, "mine")
    );

    let phones = Folder::new();
    assert!(
        phones
            .ok("init --from executorch")
            .contains("ios-spec.yml.j2")
    );
    assert!(
        phones
            .ok("plan --suite nightly --ios")
            .starts_with("33 jobs")
            && !phones.read("benchmatrix.toml").contains("\nrepo =")
    );
}

#[test]
fn the_llama_example_plans_its_sweep_on_labelled_runners() {
    let catalog = root().join("examples/llama.cpp/benchmatrix.toml");
    let matrix = Folder::new().ok(&format!(
        "plan --catalog {} --models o/m-8B:Q4_K_M --devices * --format matrix",
        catalog.display()
    ));
    assert_eq!(
        matrix
            .matches(r#""runs-on":["self-hosted","linux","gpu"]"#)
            .count(),
        3
    );
    assert!(!matrix.contains("ubuntu") && matrix.contains("cpu_threads2"));
}

/// These files are never rewritten: every later release must open them.
#[test]
fn the_first_releases_files_open_whole() {
    let folder = Folder::new();
    let cells =
        |json: &str| serde_json::from_str::<serde_json::Value>(json).unwrap()["cells"].take();
    let stored = std::fs::read_to_string(root().join("tests/fixtures/0.1.0/plan.json")).unwrap();
    assert_eq!(
        cells(&folder.ok("plan --catalog FIXTURES/catalog.toml --suite nightly --format json")),
        cells(&stored)
    );
    assert_eq!(
        folder.ok("history FIXTURES/store --format json"),
        folder.ok("history FIXTURES/bundle.json --format json")
    );
    insta::assert_snapshot!(folder.transcript(&[
        "report --plan FIXTURES/plan.json FIXTURES/store/8",
        "history FIXTURES/bundle.json",
        "compare --base FIXTURES/store/1 FIXTURES/store/2 FIXTURES/store/3 --head FIXTURES/store/6 FIXTURES/store/7 FIXTURES/store/8",
    ]));
}

#[test]
fn generated_files_are_current() {
    let folder = Folder::new();
    let help = folder.ok("--help");
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let commands = listed
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !matches!(*name, "" | "help"));
    let section = |name: &str| {
        format!(
            "\n## {name}\n\n```text\n{}```\n",
            folder.ok(&format!("{name} -h"))
        )
    };
    let top = format!(
        "# Command line\n\nGenerated from `--help` by `UPDATE=1 cargo test`.\n\n```text\n{help}```\n"
    );
    assert_generated(
        "docs/command-line.md",
        &(top + &commands.map(section).collect::<String>()),
    );
    assert_generated("docs/catalog.schema.json", &folder.ok("schema"));
    assert!(folder.ok("completions bash").contains("--skip-unsupported"));
}

#[test]
fn a_file_with_no_value_left_is_refused_with_the_cause() {
    let folder = Folder::new();
    let record =
        r#"{"model": {"name": "m"}, "metric": {"name": "time(ms)", "benchmark_values": [null]}}"#;
    std::fs::write(folder.path("null.json"), record).unwrap();
    for args in [
        "history null.json",
        "pack null.json",
        "compare --base null.json --head null.json",
    ] {
        let (code, _, stderr) = folder.run(args, &[]);
        assert_eq!(code, 1, "{args}: {stderr}");
        assert!(
            stderr.contains("Left out for want of a finite value: 1 record"),
            "{args}: {stderr}"
        );
    }
}
