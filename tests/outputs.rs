//! Where output goes, and what it may not do there.
#![cfg(unix)]

#[path = "command_line/sandbox.rs"]
#[expect(dead_code, reason = "other tests use the rest of it")]
mod sandbox;

use std::os::unix::fs::symlink;
use std::process::Command;

use serde_json::json;

use sandbox::Sandbox;

const PACK: &str = "pack FIXTURES/store";

#[test]
fn output_goes_through_a_link_to_a_file_that_may_not_exist_yet() {
    let sandbox = Sandbox::new();
    symlink("target", sandbox.path("link")).unwrap();
    symlink("circle", sandbox.path("circle")).unwrap();

    for _ in 0..2 {
        sandbox.ok(&format!("{PACK} --output link"));
        assert!(sandbox.path("link").is_symlink());
        assert_eq!(sandbox.read("target"), sandbox.ok(PACK));
    }

    let refused = sandbox.run(&format!("{PACK} --output circle"), &[]);
    assert!(refused.stderr.contains("in a circle"), "{}", refused.stderr);
}

#[test]
fn output_goes_through_stdout_and_a_named_pipe() {
    let sandbox = Sandbox::new();
    let bundle = sandbox.ok(PACK);
    assert_eq!(sandbox.ok(&format!("{PACK} --output /dev/stdout")), bundle);

    let pipe = sandbox.path("pipe");
    Command::new("mkfifo").arg(&pipe).status().unwrap();
    let reader = std::thread::spawn(|| std::fs::read_to_string(pipe).unwrap());

    sandbox.ok(&format!("{PACK} --output pipe"));
    assert!(!sandbox.path("pipe").is_file());
    assert_eq!(reader.join().unwrap(), bundle);
}

#[test]
fn no_output_lets_a_name_command_the_runner() {
    let name = "::error::a\n::error::b\r ::error::c ###[error]d";
    let run = |time: u64| {
        json!({
            "timestamp": time,
            "head_sha": name,
            "model": { "name": name, "backend": name },
            "runners": [{ "name": name }],
            "metric": { "name": name, "benchmark_values": [1], "extra_info": { "unit": name } },
        })
    };
    let sandbox = Sandbox::new();
    sandbox.write("r.json", &json!([run(1), run(2)]).to_string());

    let mut commands = vec!["pack r.json".to_owned(), "collect r.json".to_owned()];
    for format in ["table", "json", "csv", "markdown", "html", "github"] {
        commands.push(format!("history r.json --all --format {format}"));
        commands.push(format!(
            "compare --base r.json --head r.json --format {format}"
        ));
    }
    for command in commands {
        let printed = sandbox.ok(&command);
        let mut lines = printed.split(['\n', '\r']);

        assert!(!printed.contains("##["), "{command}");
        assert!(
            !lines.any(|line| line.trim().starts_with("::")),
            "{command}"
        );
    }

    sandbox.write("bundle.json", &sandbox.ok("pack r.json"));
    let history = |path| sandbox.ok(&format!("history {path} --format json"));
    assert_eq!(history("bundle.json"), history("r.json"));
}
