use super::scene::{Scene, hash, task};
use crate::measure::executor::Code;

const CLONE: &str = "git -C 'my repo' config uploadpack.allowFilter true
    git -C 'my repo' config uploadpack.allowAnySHA1InWant true
    git clone -q \"file://$PWD/my repo\" clone";

#[test]
fn a_checkout_is_a_real_one_and_another_place() {
    let scene = Scene::new();
    let commit = scene.commit("echo 1 >a");
    scene.sh("git tag -a v1 -m v1");

    let seen = scene.printed(
        "git rev-parse HEAD; git describe --dirty; touch left",
        &commit,
    );

    assert_eq!(seen, format!("{}\nv1", hash(&commit)));
    assert!(!scene.here.join("left").exists());
}

#[test]
fn nothing_of_the_users_is_written_and_no_hook_runs() {
    let scene = Scene::new();
    let old = scene.commit("echo 1 >a");
    scene.commit("echo 2 >a; echo 1 >b");
    scene.sh(
        r#"echo 3 >a; git stash -q; echo 4 >a; git add a; echo 5 >a; touch b new
        for hook in post-checkout reference-transaction post-index-change; do
            printf '#!/bin/sh\ntouch "%s/ran"' "$PWD" >.git/hooks/$hook; chmod +x .git/hooks/$hook
        done"#,
    );
    let before = scene.times();

    scene.repository().tree_state(&[]).unwrap();
    assert_eq!(scene.printed("cat a; git branch made", &old), "1");

    assert_eq!(scene.times(), before);
}

#[test]
fn a_linked_worktree_reaches_a_commit_that_is_on_no_branch() {
    let mut scene = Scene::new();
    scene.commit("echo 1 >a");
    scene.move_to(
        "linked",
        "git -C 'my repo' worktree add -q --detach ../linked",
    );
    let commit = scene.commit("echo 2 >a");
    scene.commit("echo 3 >a");

    assert_eq!(scene.printed("cat a", &commit), "2");
}

#[test]
fn a_shallow_clone_keeps_its_history() {
    let mut scene = Scene::new();
    let lacking = scene.commit("echo 1 >a");
    let commit = scene.commit("echo 2 >a");
    scene.commit("echo 3 >a");
    scene.move_to("clone", &format!("{CLONE} --depth 2"));

    assert_eq!(
        scene.printed("cat a; git rev-list --count HEAD", &commit),
        "2\n1"
    );

    let failure = scene.failure(&task("true"), &lacking);
    assert!(failure.cause.ends_with("can't be checked out"));
    assert!(failure.log.end.concat().contains(hash(&lacking)));
}

#[test]
fn what_a_partial_clone_lacks_is_fetched_into_the_cache() {
    let mut scene = Scene::new();
    let lost = scene.commit("echo 0 >a");
    let commit = scene.commit("echo 1 >a");
    scene.commit("echo 2 >a");
    scene.move_to("clone", &format!("{CLONE} --filter=blob:none"));
    scene.sh("git config http.extraHeader 'Authorization: hush'");
    let before = scene.times();

    assert_eq!(scene.printed("cat a; ! grep -r hush .git", &commit), "1");
    assert_eq!(scene.times(), before);

    scene.sh("rm -rf '../my repo'");
    assert!(
        scene
            .failure(&task("true"), &lost)
            .cause
            .ends_with("can't be checked out")
    );
}

#[test]
fn a_sparse_checkout_is_as_sparse_on_both_sides() {
    let scene = Scene::new();
    let commit = scene.commit("mkdir in out; touch in/a out/a");

    scene.sh("git sparse-checkout set in");
    assert_eq!(scene.printed("ls", &commit), "in");

    scene.sh("git sparse-checkout disable");
    assert_eq!(scene.printed("ls", &commit), "in\nout");
}

#[test]
fn the_repositorys_filters_apply() {
    let scene = Scene::new();
    scene.sh("git config filter.up.smudge 'tr a-z A-Z'; git config filter.up.clean 'tr A-Z a-z'");
    let commit = scene.commit("echo 'a filter=up' >.gitattributes; echo BIG >a");

    assert_eq!(scene.printed("cat a; git show HEAD:a", &commit), "BIG\nbig");
}

#[test]
fn sha_256_works_too() {
    let mut scene = Scene::new();
    scene.move_to("long", "git init -q --object-format=sha256 long");
    let commit = scene.commit("echo 1 >a");

    assert_eq!(scene.printed("cat a", &commit), "1");
}

#[test]
fn only_a_hash_is_checked_out() {
    let scene = Scene::new();
    scene.commit("");

    let failure = scene.failure(&task("true"), &Code::Commit("--orphan=../x".into()));
    assert_eq!(failure.log.end, ["`--orphan=../x` is not a commit's hash."]);
}

#[test]
fn a_checkout_is_reused_unless_a_command_changed_what_is_tracked() {
    let scene = Scene::new();
    scene.commit("echo 0 >a");
    let commit = scene.commit("echo 1 >a");

    scene.printed("touch left", &commit);
    assert_eq!(scene.printed("ls", &commit), "a\nleft");

    for damage in ["echo 2 >a", "rm a", "git checkout -q HEAD~", "rm -rf .git"] {
        scene.printed(&format!("touch left; {damage}"), &commit);
        assert_eq!(scene.printed("ls; cat a", &commit), "a\n1", "{damage}");
    }
}
