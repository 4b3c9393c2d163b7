use std::fs;
use std::time::Duration;

use super::scene::{Scene, failure, printed, task};
use crate::measure::executor::{Code, Executor};
use crate::measure::task::{Command, Task};

const TREE: &Code = &Code::WorkingTree;

fn words(words: &[&str]) -> Task {
    let mut task = task("");
    task.measure.command = Command::Words(words.iter().map(|word| word.to_string()).collect());
    task
}

/// A process that has died but that nobody has reaped doesn't count.
fn is_alive(scene: &Scene, pid_file: &str) -> bool {
    let pid = scene.sh(&format!("cat {pid_file}"));
    let state = scene.sh(&if cfg!(target_os = "linux") {
        format!("cut -d' ' -f3 /proc/{pid}/stat || true")
    } else {
        format!("ps -o stat= -p {pid} || true")
    });

    !state.is_empty() && !state.starts_with('Z')
}

#[test]
fn a_command_runs_in_the_users_subfolder_of_its_side() {
    let mut scene = Scene::new();
    let commit = scene.commit("mkdir sub; echo old >sub/a");
    let top = scene.here.clone();
    scene.move_to("my repo/sub", "echo new >'my repo/sub/a'");

    let line = r#"cat a -; echo "$BENCH_HOME"; cd /; ls -A "$BENCH_EXPORT"; : >"$BENCH_RESULTS""#;
    assert_eq!(scene.printed(line, TREE), format!("new\n{}", top.display()));
    assert_eq!(
        scene.printed(line, &commit),
        format!("old\n{}", top.display())
    );
}

#[test]
fn a_commit_without_that_subfolder_fails() {
    let mut scene = Scene::new();
    let commit = scene.commit("");
    scene.move_to("my repo/sub", "mkdir 'my repo/sub'");

    let cause = scene.failure(&task("true"), &commit).cause;
    assert!(cause.contains("has no folder sub/"), "{cause}");
}

#[test]
fn the_sides_environments_are_equally_large() {
    let scene = Scene::new();
    let commit = scene.commit("");
    let task = scene.exporting("", "env | wc -c");

    let mut executor = scene.executor();
    let size = printed(&mut executor, &task, TREE);
    assert_eq!(printed(&mut executor, &task, &commit), size);
}

#[test]
fn a_result_is_never_an_earlier_runs() {
    let scene = Scene::new();
    let task = task(r#"[ -e ran ] || echo 7 >"$BENCH_RESULTS"; touch ran; echo out; echo err >&2"#);
    let mut executor = scene.executor();

    let first = executor.measure(&task, TREE).unwrap();
    assert_eq!(first.results.unwrap(), b"7\n");
    assert_eq!(first.stdout, b"out\n");
    assert_eq!(executor.measure(&task, TREE).unwrap().results, None);
}

#[test]
fn a_result_that_cannot_be_read_is_a_failure() {
    let scene = Scene::new();

    for (make, cause) in [
        ("mkdir ", "is not a plain file"),
        ("mkfifo ", "is not a plain file"),
        ("ln -s nowhere ", "can't be read"),
        ("dd if=/dev/null bs=1048576 seek=257 of=", "is over 256 MiB"),
    ] {
        let failure = scene.failure(&task(&format!("{make}\"$BENCH_RESULTS\"")), TREE);
        assert!(failure.cause.contains(cause), "{failure:?}");
    }
}

#[test]
fn words_and_variables_stay_text() {
    let scene = Scene::new();
    let text = "a $(b) 'c'; *";
    let mut executor = scene.executor();
    assert_eq!(printed(&mut executor, &words(&["echo", text]), TREE), text);

    let mut task = task(r#"echo "$BENCH_ARG_A""#);
    task.measure.variables = vec![("BENCH_ARG_A".into(), text.into())];
    assert_eq!(printed(&mut executor, &task, TREE), text);
}

#[test]
fn a_relative_program_is_the_sides_own() {
    let scene = Scene::new();
    let without = scene.commit("");
    let with = scene.commit(r"printf '#!/bin/sh\necho old' >bench; chmod +x bench");
    scene.sh(r"printf '#!/bin/sh\necho new' >bench");
    let bench = words(&["./bench"]);

    let mut executor = scene.executor();
    assert_eq!(printed(&mut executor, &bench, &with), "old");
    assert_eq!(printed(&mut executor, &bench, TREE), "new");

    for task in [bench, task("./bench")] {
        let cause = failure(executor.measure(&task, &without)).cause;
        assert!(
            cause.contains("Untracked and ignored files aren't in"),
            "{cause}"
        );
    }
}

#[test]
fn each_way_to_fail_has_its_words() {
    let scene = Scene::new();
    scene.sh("touch plain; echo '#!/no/such/shell' >odd; chmod +x odd");

    for (task, cause) in [
        (task("exit 7"), "The command exited with 7"),
        (task("kill -KILL $$"), "The command was ended by SIGKILL"),
        (scene.exporting("exit 2", ""), "The export exited with 2"),
        (words(&["no-such"]), "The program `no-such` was not found"),
        (
            words(&["./plain"]),
            "The program `./plain` can't be started (Permission",
        ),
        (
            words(&["./odd"]),
            "The interpreter that `./odd` names was not found",
        ),
        (
            words(&["sleep 1"]),
            "The program `sleep 1` was not found. No shell",
        ),
        (
            words(&["./x --fast"]),
            "The program `./x --fast` was not found. No shell",
        ),
    ] {
        let failure = scene.failure(&task, TREE);
        assert!(failure.cause.starts_with(cause), "{failure:?}");
    }
}

#[test]
fn a_failures_log_outlasts_later_commands_and_the_run() {
    let scene = Scene::new();
    let mut executor = scene.executor();
    let line = r"seq 30; printf '\033[31mred\033[0m\r\n\n10%%\r99%%\n'; exit 1";

    let log = failure(executor.measure(&task(line), TREE)).log;
    let later = executor.measure(&task("echo fine >&2"), TREE).unwrap().log;
    drop(executor);

    assert_eq!(log.end[0], "23");
    assert_eq!(log.end[7..], ["30", "red", "99%"]);
    assert!(fs::read_to_string(log.path).unwrap().starts_with("1\n2\n"));
    assert_eq!(fs::read_to_string(later.path).unwrap(), "fine\n");
}

#[test]
fn huge_output_keeps_its_ends_and_passes_for_no_results() {
    let scene = Scene::new();
    let line = "echo first; head -c 270000000 /dev/zero; echo; echo last";

    let output = scene.executor().measure(&task(line), TREE).unwrap();

    let log = fs::read_to_string(output.log.path).unwrap();
    assert!(output.stdout.is_empty());
    assert!(log.len() < 17 << 20);
    assert!(log.starts_with("first\n") && log.ends_with("\nlast\n"));
    assert!(log.contains("bytes are left out here"));
}

#[test]
fn a_timeout_asks_first_and_then_kills_the_whole_group() {
    let scene = Scene::new();
    let stubborn = "sh -c 'trap \"\" TERM; echo $$ >pid; exec sleep 600' &";
    let mut task = task(&format!("trap 'echo asked' TERM; {stubborn} wait"));
    task.timeout = Duration::from_secs(2);

    let failure = scene.failure(&task, TREE);

    assert!(failure.cause.starts_with("The command timed out after 2"));
    assert_eq!(failure.log.end, ["asked"]);
    assert!(!is_alive(&scene, "pid"));
}

#[test]
fn a_child_that_is_left_behind_is_ended() {
    let scene = Scene::new();

    assert_eq!(
        scene.printed("sleep 600 & echo $! >pid; echo done", TREE),
        "done"
    );
    assert!(!is_alive(&scene, "pid"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_daemon_stays_and_may_keep_the_pipes() {
    let scene = Scene::new();
    let daemon = "setsid sh -c 'echo $$ >pid; exec sleep 600' &";
    let line = format!("{daemon} until [ -s pid ]; do sleep 0.01; done; echo done");

    assert_eq!(scene.printed(&line, TREE), "done");
    assert!(is_alive(&scene, "pid"));
    scene.sh("kill $(cat pid)");
}

#[test]
fn time_and_memory_cover_the_commands_children() {
    let scene = Scene::new();
    let line = "sleep 0.1; dd if=/dev/zero of=/dev/null bs=400000000 count=1; true";

    let output = scene.executor().measure(&task(line), TREE).unwrap();

    assert!(output.wall_time >= Duration::from_millis(100));
    assert!(output.peak_memory.unwrap() >= 400_000_000);
}

#[test]
#[cfg(target_os = "linux")]
fn our_own_past_peak_is_not_the_commands() {
    let scene = Scene::new();
    // It is larger than all that the tests beside this one hold.
    let peak = 600 << 20;
    drop(std::hint::black_box(vec![1_u8; peak]));

    let output = scene.executor().measure(&task("true"), TREE).unwrap();

    assert!(output.peak_memory.unwrap() < peak as u64);
}
