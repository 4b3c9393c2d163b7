use super::scene::{Scene, shell, task};
use crate::measure::executor::Code;
use crate::measure::local::submodules::resolve;

const READ: &str = "cat 'my lib/a' 'my lib/deep/a'";

/// The commit has `old` in a submodule and in that one's own. The user is at a later one.
fn nested() -> (Scene, Code) {
    let scene = Scene::new();
    let libraries = "for name in deep lib; do
            git init -q $name; echo old >$name/a; git -C $name add a; git -C $name commit -qm a
        done
        cd lib; git submodule -q add ../deep; git commit -qm deep";
    shell(&scene.root, libraries);

    let add = "git submodule -q add ../lib 'my lib'; git submodule -q update --init --recursive";
    let old = scene.commit(add);
    scene.commit(
        "cd 'my lib/deep'; echo new >a; git commit -qam new
        cd ..; echo new >a; git commit -qam new; cd ..",
    );
    (scene, old)
}

#[test]
fn submodules_come_from_the_users_copies_at_the_commits_revisions() {
    let (scene, old) = nested();
    let unpushed = scene.commit("");
    shell(&scene.root, "rm -rf lib deep");
    let before = scene.times();

    let update = "git submodule -q update --init --recursive";
    assert_eq!(
        scene.printed(&format!("{update} && {READ}"), &old),
        "old\nold"
    );
    assert_eq!(scene.printed(READ, &unpushed), "new\nnew");
    assert_eq!(scene.times(), before);
}

#[test]
fn a_submodule_that_was_removed_since_is_still_found() {
    let (scene, old) = nested();
    scene.commit("git rm -qf 'my lib'; rm -rf ../lib ../deep");

    assert_eq!(scene.printed(READ, &old), "old\nold");
}

#[test]
fn a_linked_worktree_uses_the_main_ones_submodules() {
    let (mut scene, old) = nested();
    scene.move_to(
        "linked",
        "rm -rf lib deep; git -C 'my repo' worktree add -q ../linked",
    );

    assert_eq!(scene.printed(READ, &old), "old\nold");
}

#[test]
fn without_a_copy_a_submodule_is_fetched_from_its_relative_address() {
    let (mut scene, old) = nested();
    scene.move_to("far/clone", "git clone -q 'my repo' far/clone");

    assert_eq!(scene.printed(READ, &old), "old\nold");
}

#[test]
fn one_that_the_user_does_without_stays_empty_until_it_can_be_had() {
    let (mut scene, old) = nested();
    scene.move_to("clone", "git clone -q 'my repo' clone; mv lib away");
    assert_eq!(scene.printed("ls -A 'my lib'", &old), "");

    shell(&scene.root, "mv away lib");
    assert_eq!(scene.printed(READ, &old), "old\nold");
}

#[test]
fn a_revision_that_is_nowhere_is_a_failure() {
    let (scene, _) = nested();
    let lost = "1".repeat(40);
    scene.sh(&format!(
        "git update-index --cacheinfo '160000,{lost},my lib'; git commit -qm lost"
    ));
    let commit = Code::Commit(scene.sh("git rev-parse HEAD"));

    let log = scene.failure(&task("true"), &commit).log;
    assert!(
        log.end
            .last()
            .unwrap()
            .starts_with("The submodule my lib needs the commit 1111111")
    );
}

#[test]
fn a_change_in_a_submodule_counts_on_either_side() {
    let (scene, old) = nested();
    let store = scene.here.join("my lib/store");
    let changes = || scene.repository().tree_state(&[&store]).unwrap().changes;

    scene.sh("mkdir 'my lib/store'; touch 'my lib/store/a'");
    assert_eq!(changes(), None);
    scene.sh("echo 1 >'my lib/deep/a'");
    let first = changes().unwrap();
    scene.sh("echo 2 >'my lib/deep/a'");
    assert_ne!(changes().unwrap(), first);

    scene.printed("touch 'my lib/left'", &old);
    scene.printed("rm 'my lib/left' && echo spoilt >'my lib/deep/a'", &old);
    assert_eq!(scene.printed(READ, &old), "old\nold");
}

#[test]
fn relative_addresses_are_read_as_git_reads_them() {
    assert_eq!(
        resolve("../b.git", "https://h/o/a.git/"),
        "https://h/o/b.git"
    );
    assert_eq!(resolve("../../p/b", "git@h:o/a"), "git@h:p/b");
    assert_eq!(resolve("./b", "/x/a"), "/x/a/b");
    assert_eq!(resolve("/y/b", "/x/a"), "/y/b");
}
