//! What only the binary shows of running commands: signals, what is inherited, and `cache`.

use std::fs;
use std::io::{BufRead, BufReader};

use rustix::process::Signal;

use crate::home::{BINARY, Home, stop, succeed};

/// It tells that it has started, and that it was asked to end.
const HANG: &str = "trap 'touch ../asked; exit' TERM; sleep 600 & touch ../started; wait";

#[test]
fn a_signal_ends_the_command_politely_and_tidies_up() {
    // Elsewhere, a run with no terminal is taken to be under nohup.
    let hang_up = cfg!(target_os = "linux").then_some(Signal::HUP);

    for signal in [Signal::INT, Signal::TERM].into_iter().chain(hang_up) {
        let home = Home::new();
        let child = home.start(&mut home.run(&[], HANG));

        assert_eq!(stop(child, signal), Some(130));
        assert!(home.path("asked").exists());
        assert!(succeed(home.command(BINARY).arg("cache")).contains("Temporary  none"));
    }
}

#[test]
fn under_nohup_a_run_outlives_its_terminal() {
    let home = Home::new();
    let line = "touch ../started; kill -HUP $PPID; sleep 0.2";

    let mut nohup = home.command("nohup");
    succeed(nohup.args([BINARY, "run", "--", "sh", "-c", line]));
    assert!(home.path("started").exists());
}

#[test]
fn a_second_ctrl_c_leaves_without_a_word() {
    let home = Home::new();
    let twice = "trap 'sleep 0.2; kill -INT $PPID' TERM; kill -INT $PPID";
    let line = format!("{twice}; while :; do sleep 600 & wait; done");

    let output = home.run(&["--format", "json"], &line).output().unwrap();

    assert_eq!(output.status.code(), Some(130));
    assert_eq!(output.stdout, b"");
}

#[test]
fn a_run_that_waits_for_its_turn_says_so_and_can_be_stopped() {
    let home = Home::new();
    let first = home.start(&mut home.run(&[], HANG));

    let mut second = home.run(&[], "touch ../ran").spawn().unwrap();
    let mut said = BufReader::new(second.stderr.take().unwrap()).lines();
    assert!(said.any(|line| line.unwrap().starts_with("Waiting for another")));

    assert_eq!(stop(second, Signal::INT), Some(130));
    assert_eq!(stop(first, Signal::INT), Some(130));
    assert!(!home.path("ran").exists());
}

#[test]
fn a_run_inside_a_run_neither_waits_nor_inherits_the_cell() {
    let home = Home::new();
    let inner = r#"'echo "[$BENCH_ARG_A$CELL]" >../seen'"#;
    let line = format!("BENCH_ARG_A=outer CELL=outer '{BINARY}' run -- sh -c {inner}");

    succeed(&mut home.run(&["--timeout", "1m"], &line));

    let seen = fs::read_to_string(home.path("seen")).unwrap();
    assert!(!seen.contains("outer"), "{seen}");
}

#[test]
fn a_git_hooks_variables_lead_nothing_to_the_users_index() {
    let home = Home::new();
    let index = home.path("repo/.git/index");
    let before = fs::read(&index).unwrap();

    let mut run = home.run(&["--head", "main"], "git rm -q a && touch ~/ran");
    run.env("GIT_DIR", home.path("repo/.git"));
    succeed(run.env("GIT_INDEX_FILE", &index));

    assert!(home.path("ran").exists());
    assert_eq!(fs::read(&index).unwrap(), before);
}

#[test]
fn a_checkout_that_was_interrupted_is_made_again() {
    let home = Home::new();
    let script = "echo 'a filter=slow' >.git/info/attributes
        git config filter.slow.smudge '[ -e ~/started ] || { touch ~/started; sleep 3; }; cat'";
    succeed(home.command("sh").args(["-ec", script]));
    let mut run = home.run(&["--head", "main"], "cp a ~/seen");

    assert_eq!(stop(home.start(&mut run), Signal::TERM), Some(130));
    succeed(&mut run);

    assert_eq!(fs::read_to_string(home.path("seen")).unwrap(), "1\n");
}

#[test]
fn the_cache_is_shown_and_cleared_and_its_neighbours_stay() {
    let home = Home::new();
    let cache = |flags: &[&str]| succeed(home.command(BINARY).arg("cache").args(flags));
    let empty = format!(
        "Folder     {}\nCommits    none; the limit is 10.00 GiB\n\
         Logs       none\nTemporary  none\n",
        home.path(".cache/benchmatrix/runs").display()
    );
    assert_eq!(cache(&["--clear"]), empty);
    assert!(!home.path(".cache").exists());

    succeed(&mut home.run(&["--head", "main"], "true"));
    let neighbour = home.path(".cache/benchmatrix/tool");
    fs::write(&neighbour, "").unwrap();

    assert!(cache(&[]).contains("Commits    1 checkout, "));
    assert_eq!(cache(&["--clear"]), empty);
    assert!(neighbour.exists());
}

#[test]
fn without_git_the_error_names_it() {
    let home = Home::new();

    let output = home.run(&[], "true").env("PATH", "/nowhere").output();

    let said = String::from_utf8(output.unwrap().stderr).unwrap();
    assert!(said.contains("git can't be started"), "{said}");
}
