//! The files that are generated from the binary. `UPDATE=1 cargo test` rewrites them.

use crate::sandbox::{Sandbox, in_repository};

const REFERENCE: &str = "docs/command-line.md";
/// In the reference, what comes before this line is written by hand.
const MARKER: &str = "<!-- The rest is generated from `--help` by `UPDATE=1 cargo test`. -->\n";

fn read(path: &str) -> String {
    std::fs::read_to_string(in_repository(path)).unwrap()
}

fn assert_current(path: &str, generated: &str) {
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(in_repository(path), generated).unwrap();
    }

    let is_current = read(path) == generated;
    assert!(
        is_current,
        "{path} is out of date: run `UPDATE=1 cargo test`"
    );
}

/// The names under `Commands:` in the top help.
fn commands_in(help: &str) -> Vec<&str> {
    let (_, rest) = help.split_once("Commands:\n").unwrap();
    let (list, _) = rest.split_once("\n\n").unwrap();

    // A description's second line is indented further, and so gives an empty name.
    list.lines()
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !matches!(*name, "" | "help"))
        .collect()
}

fn section(title: &str, help: &str) -> String {
    format!("\n## {title}\n\n```text\n{help}```\n")
}

#[test]
fn the_reference_is_current() {
    let sandbox = Sandbox::new();
    let help = sandbox.ok("--help");
    let stored = read(REFERENCE);
    let (introduction, _) = stored.split_once(MARKER).unwrap();

    let mut reference = format!("{introduction}{MARKER}{}", section("All commands", &help));
    for name in commands_in(&help) {
        reference += &section(name, &sandbox.ok(&format!("{name} -h")));
    }

    assert_current(REFERENCE, &reference);
}

#[test]
fn the_schema_is_current() {
    assert_current("docs/catalog.schema.json", &Sandbox::new().ok("schema"));
}

#[test]
fn completions_know_the_flags_of_each_command() {
    let script = Sandbox::new().ok("completions bash");
    assert!(script.contains("--skip-unsupported"));
}
