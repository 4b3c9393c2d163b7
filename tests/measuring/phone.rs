//! docs/phones.md as it is written, against a stand-in for `adb`.

use std::fs;

use crate::home::Home;

const PAGE: &str = include_str!("../../docs/phones.md");
const SCRIPT: &str = include_str!("../../examples/adb/on_phone.py");

/// One phone, whose `/data/local/tmp` is `~/phone`. As the real one does, it pushes a folder into
/// one that exists, and gives its shell the words joined and none of our variables.
const ADB: &str = r#"#!/bin/sh -e
[ "$1 $2" = "-s $(cat "$HOME/serial")" ] || { echo "adb: device '$2' not found" >&2; exit 1; }
on_phone() { printf '%s\n' "$*" | sed "s|/data/local/tmp|$HOME/phone|g"; }
verb=$3; shift 3
case $verb in
push) cp -R "$1" "$(on_phone "$2")"; echo "$1: 1 file pushed" ;;
shell) cd "$HOME/phone"; exec env -i PATH="$PATH" IS_PHONE=1 sh -c "$(on_phone "$@")" ;;
*) exit 64 ;;
esac
"#;

/// The page's only block of this language.
fn block(language: &str) -> &'static str {
    let (_, rest) = PAGE.split_once(&format!("```{language}\n")).unwrap();
    rest.split_once("```").unwrap().0
}

/// A program that does this if it is on the phone and was given the model.
fn write_bench(home: &Home, statements: &str) {
    let program = format!(
        r#"#include <stdio.h>
        #include <stdlib.h>
        #include <string.h>
        int main(int count, char **words) {{
            if (!getenv("IS_PHONE") || count != 2 || strcmp(words[1], "mv3")) return 9;
            {statements}
        }}"#
    );
    fs::write(home.path("repo/bench.c"), program).unwrap();
}

fn printing(text: &str) -> String {
    format!("puts({text:?});")
}

fn project() -> Home {
    let home = Home::new();
    home.sh("mkdir benchmarks ~/phone; echo 1A2B3C4D >~/serial");
    home.program("bin/adb", ADB);

    fs::write(home.path("repo/benchmarks/on_phone.py"), SCRIPT).unwrap();
    fs::write(home.path("repo/benchmatrix.toml"), block("toml")).unwrap();
    write_bench(&home, &printing(block("json")));
    home.sh("git add .; git commit -qm Benchmark");
    home
}

fn documented_run(home: &Home) -> String {
    home.sh_with_programs(&format!("export CC=cc; {}", block("sh")))
}

#[test]
fn each_side_runs_its_own_program_on_the_phone() {
    let home = project();
    let doubled = block("json").replace("12.3, 12.1", "24.6, 24.2");
    write_bench(&home, &printing(&doubled));

    let table = documented_run(&home);

    assert!(table.starts_with("1 series: 1 regressed"), "{table}");
    assert!(table.contains("12.20 → 24.40 ms"), "{table}");
}

#[test]
fn a_program_that_fails_or_gives_no_results_is_never_timed() {
    let home = project();
    let crash = printing(block("json")) + r#"puts("no memory"); return 3;"#;

    for (statements, expected) in [
        (crash.as_str(), "no memory ⏎ adb shell exited with 3."),
        (r#"puts("hello");"#, "BENCH_RESULTS"),
        ("", "BENCH_RESULTS"),
    ] {
        write_bench(&home, statements);
        home.sh("git commit -qam Change");

        let table = documented_run(&home);

        assert!(table.starts_with("1 series: 1 failed"), "{table}");
        assert!(table.contains(expected), "{table}");
    }
}

#[test]
fn another_phone_is_not_measured_in_its_place() {
    let home = project();
    home.sh("echo 99999999 >~/serial");

    let table = documented_run(&home);

    assert!(table.starts_with("1 series: 1 failed"), "{table}");
    assert!(table.contains("device '1A2B3C4D' not found"), "{table}");
}
