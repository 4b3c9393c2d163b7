use std::fs;
use std::path::Path;

use super::scene::{Scene, failure, printed, task};
use crate::measure::executor::{Code, Executor, Stop};
use crate::measure::local::{Options, Shelf};
use crate::measure::task::Task;

const COPY: &str = r#"[ -z "$(ls -A "$BENCH_EXPORT")" ] && cp a "$BENCH_EXPORT""#;
const READ: &str = r#"cat "$BENCH_EXPORT/a""#;

fn run(scene: &Scene, task: &Task, code: &Code) -> String {
    printed(&mut scene.executor(), task, code)
}

fn checkouts(scene: &Scene) -> usize {
    scene.cache.usage(Shelf::Checkouts).unwrap().entries
}

#[test]
fn a_commits_export_is_built_once_and_the_working_trees_once_a_run() {
    let scene = Scene::new();
    let commit = scene.commit("echo 1 >a; echo BENCH_HOME | tee README.md >benchmatrix.toml");
    let first = scene.exporting(COPY, READ);
    let second = scene.exporting(COPY, r#"echo "$BENCH_EXPORT""#);

    for (content, builds) in [("2", 2), ("3", 3)] {
        scene.sh(&format!("echo {content} >a"));
        let mut executor = scene.executor();
        assert_eq!(printed(&mut executor, &first, &commit), "1");
        assert_eq!(printed(&mut executor, &first, &Code::WorkingTree), content);
        let folder = printed(&mut executor, &second, &Code::WorkingTree);
        drop(executor);

        assert_eq!(scene.builds(), builds);
        assert!(!Path::new(&folder).exists());
    }
}

#[test]
fn another_command_variable_or_subfolder_builds_again_and_so_does_fresh() {
    let mut scene = Scene::new();
    let commit = scene.commit("echo 1 >a; mkdir sub; echo 2 >sub/a");
    let mut task = scene.exporting(COPY, READ);
    run(&scene, &task, &commit);

    run(&scene, &scene.exporting(&format!("{COPY};"), READ), &commit);
    assert_eq!(scene.builds(), 2);

    task.export.as_mut().unwrap().variables = vec![("BENCH_ARG_A".into(), "1".into())];
    run(&scene, &task, &commit);
    assert_eq!(scene.builds(), 3);

    let fresh = Options {
        fresh: true,
        ..Options::default()
    };
    printed(&mut scene.executor_with(fresh), &task, &commit);
    assert_eq!(scene.builds(), 4);

    scene.move_to("my repo/sub", "");
    assert_eq!(run(&scene, &task, &commit), "2");
}

#[test]
fn an_export_that_reads_the_users_tree_follows_it() {
    let direct = r#"cp "$BENCH_HOME/a" "$BENCH_EXPORT""#;
    let indirect = r#"cd "$BENCH_HOME"; cp a "$BENCH_EXPORT""#;

    for (export, script, ignored) in [
        (indirect, "", ""),
        ("sh script", indirect, ""),
        (direct, "", "a"),
        ("sh script", direct, "a"),
    ] {
        let scene = Scene::new();
        let commit = scene.commit(&format!(
            "echo '{script}' >script; echo {ignored} >.gitignore"
        ));
        let task = scene.exporting(export, READ);

        scene.sh("echo 1 >a");
        run(&scene, &task, &commit);
        run(&scene, &task, &commit);
        assert_eq!(scene.builds(), 1);

        scene.sh("echo 22 >a");
        assert_eq!(run(&scene, &task, &commit), "22");
    }
}

#[test]
fn what_one_export_built_in_the_checkout_never_passes_for_anothers() {
    let scene = Scene::new();
    let commit = scene.commit("echo built >.gitignore");
    let make = |flag| scene.exporting(&format!("[ -e built ] || echo {flag} >built"), "cat built");

    for flag in ["O1", "O1", "fast", "O1"] {
        assert_eq!(run(&scene, &make(flag), &commit), flag);
    }
    assert_eq!(scene.builds(), 3);
}

#[test]
fn an_export_that_a_command_has_spoilt_is_built_again() {
    let scene = Scene::new();
    let commit = scene.commit("echo 1 >a");

    run(
        &scene,
        &scene.exporting(COPY, r#"rm "$BENCH_EXPORT/a""#),
        &commit,
    );
    assert_eq!(run(&scene, &scene.exporting(COPY, READ), &commit), "1");
}

#[test]
fn a_failed_export_is_remembered_for_the_run_and_leaves_nothing_for_the_next() {
    let scene = Scene::new();
    let commit = scene.commit("echo 1 >a");
    let mended = scene.root.join("mended");
    let export = format!("mkdir half && {COPY} && [ -e '{}' ]", mended.display());
    let task = scene.exporting(&export, READ);

    let mut executor = scene.executor();
    let first = failure(executor.prepare(&task, &commit));
    assert_eq!(failure(executor.measure(&task, &commit)), first);
    assert_eq!(scene.builds(), 1);
    drop(executor);

    assert_eq!(scene.printed("ls", &commit), "a");
    fs::write(mended, "").unwrap();
    assert_eq!(run(&scene, &task, &commit), "1");
}

#[test]
fn a_given_export_is_built_into_its_folder_or_used_as_it_is() {
    let scene = Scene::new();
    let commit = scene.commit("echo 1 >a");
    let task = scene.exporting(COPY, READ);
    let given = |builds_given_exports| {
        scene.executor_with(Options {
            exports: [(("export".into(), commit.clone()), scene.root.join("out/x"))].into(),
            builds_given_exports,
            ..Options::default()
        })
    };

    let cause = failure(given(false).prepare(&task, &commit)).cause;
    assert!(cause.starts_with("The export is missing"), "{cause}");

    given(true).prepare(&task, &commit).unwrap();
    assert!(matches!(
        given(true).prepare(&task, &commit),
        Err(Stop::Broken(_))
    ));
    assert_eq!(printed(&mut given(false), &task, &commit), "1");
    assert_eq!(scene.builds(), 1);
}

#[test]
fn the_least_recently_used_checkout_goes_first() {
    let mut scene = Scene::new();
    scene.cache.most_bytes = 2_500_000;
    let commits = [(); 3].map(|()| scene.commit(""));
    let task = scene.exporting("head -c 1000000 /dev/zero >big", "true");

    for (index, builds) in [(0, 1), (1, 2), (0, 2), (2, 3), (0, 3), (1, 4)] {
        run(&scene, &task, &commits[index]);
        assert_eq!(scene.builds(), builds);
    }
    assert_eq!(checkouts(&scene), 2);
}

#[test]
fn a_run_over_many_commits_holds_a_few_and_prepares_again_what_it_let_go() {
    let mut scene = Scene::new();
    scene.cache.most_bytes = 0;
    let commits = [0, 1, 2, 3, 4].map(|n| scene.commit(&format!("echo {n} >a")));
    let task = scene.exporting(COPY, READ);

    let mut executor = scene.executor();
    for commit in &commits {
        executor.prepare(&task, commit).unwrap();
        executor.measure(&task, &commits[0]).unwrap();
    }
    assert_eq!((scene.builds(), checkouts(&scene)), (5, 3));
    assert_eq!(executor.measure(&task, &commits[1]).unwrap().stdout, b"1\n");

    drop(executor);
    assert_eq!(checkouts(&scene), 0);
}

#[test]
fn clearing_spares_what_is_in_use_and_what_is_not_ours() {
    let scene = Scene::new();
    let [idle, busy] = [1, 2].map(|n| scene.commit(&format!("echo {n} >a")));
    let task = scene.exporting(COPY, READ);
    scene.printed("mkdir -p locked/in; chmod 500 locked", &idle);
    let foreign = scene.cache.folder.join("logs/0123456789abcdef");
    fs::create_dir(&foreign).unwrap();

    let mut executor = scene.executor();
    executor.prepare(&task, &busy).unwrap();
    scene.cache.clear().unwrap();

    assert_eq!(checkouts(&scene), 1);
    assert_eq!(printed(&mut executor, &task, &busy), "2");
    assert!(foreign.exists());
}

#[test]
fn two_runs_at_once_take_turns_in_checkouts_of_their_own() {
    let scene = Scene::new();
    let commit = scene.commit("");
    let alone =
        task(r#"mkdir "$BENCH_HOME/busy" && sleep 0.02 && rmdir "$BENCH_HOME/busy" && pwd"#);
    let mut executors = [scene.executor(), scene.executor()];

    let rounds = |executor| {
        let executor: &mut _ = executor;
        [(); 5].map(|()| printed(executor, &alone, &commit))
    };
    let [first, second] = std::thread::scope(|scope| {
        let runs = executors
            .each_mut()
            .map(|it| scope.spawn(move || rounds(it)));
        runs.map(|run| run.join().unwrap())
    });

    assert_ne!(first, second);
}
