use super::scene::{Scene, hash};
use crate::measure::local::Repository;

#[test]
fn outside_a_repository_the_error_says_so() {
    let scene = Scene::new();

    let error = Repository::around(&scene.root).unwrap_err().to_string();
    assert!(error.contains("is not in a git repository"), "{error}");

    let error = scene.repository().tree_state(&[]).unwrap_err().to_string();
    assert!(error.contains("no commit yet"), "{error}");
}

#[test]
fn every_kind_of_name_gives_its_commit() {
    let mut scene = Scene::new();
    let first = scene.commit("");
    scene.sh("git tag -a v1 -m v1; git branch release; git commit -q --allow-empty -m fix");
    let fix = scene.sh("git rev-parse HEAD");
    scene.commit("");
    scene.move_to("clone", "git clone -q 'my repo' clone");

    let repository = scene.repository();
    for name in [
        "v1",
        "HEAD~2",
        "main^^",
        "release",
        "origin/release",
        &hash(&first)[..9],
    ] {
        assert_eq!(repository.resolve(name).unwrap(), hash(&first), "{name}");
    }
    assert_eq!(repository.resolve(":/fix").unwrap(), fix);

    let unknown = "1".repeat(40);
    for name in [
        "",
        "--all",
        "-h",
        "^main",
        "v1..main",
        "HEAD^{tree}",
        &unknown,
    ] {
        assert!(repository.resolve(name).is_err(), "{name}");
    }
}

#[test]
fn an_unknown_name_gets_a_next_step() {
    let mut scene = Scene::new();
    scene.commit("");
    scene.commit("");
    let error = |scene: &Scene, name| scene.repository().resolve(name).unwrap_err().to_string();

    assert!(error(&scene, "mian").ends_with("Did you mean 'main'?"));
    assert!(error(&scene, "main~5").ends_with("`git log main` shows how far its history goes."));

    scene.move_to(
        "clone",
        "git clone -q --depth 1 \"file://$PWD/my repo\" clone",
    );
    assert!(error(&scene, "HEAD~1").contains("This clone is shallow"));
}

#[test]
fn a_detached_head_has_no_branch() {
    let scene = Scene::new();
    scene.commit("");
    scene.sh("git tag main");
    assert_eq!(scene.repository().branch().unwrap(), "main");

    scene.sh("git checkout -q --detach");
    assert_eq!(scene.repository().branch(), None);
}

#[test]
fn each_uncommitted_change_gives_another_digest() {
    let scene = Scene::new();
    let commit = scene.commit("echo 1 >a; echo 1 >b; echo ignored >.gitignore");
    let state = || scene.repository().tree_state(&[]).unwrap();

    scene.sh("echo 1 >ignored; touch a");
    assert_eq!(state().commit, hash(&commit));
    assert_eq!(state().changes, None);

    let mut seen = std::collections::HashSet::new();
    for change in [
        "echo 2 >a",
        "echo 3 >a",
        "git add a",
        "chmod +x a",
        "rm b",
        "mkdir new; echo 1 >'new/a b'",
        "echo 2 >'new/a b'",
        "ln -s a link",
        "ln -sf b link",
        "git init -q inner",
        "echo 1 >inner/a",
    ] {
        scene.sh(change);
        assert_eq!(state(), state());
        assert!(seen.insert(state().changes.unwrap()), "{change}");
    }
}

#[test]
fn the_store_is_no_change_and_hides_no_edit() {
    let scene = Scene::new();
    scene.commit("echo 1 >a");
    let changes = |store: &str| {
        let state = scene.repository().tree_state(&[&scene.here.join(store)]);
        state.unwrap().changes
    };

    scene.sh("mkdir store; echo 1 >store/record");
    assert_eq!(changes("store/../store"), None);
    assert_eq!(changes("."), None);
    assert_ne!(changes("sto"), None);

    scene.sh("echo 2 >a");
    assert_ne!(changes("."), None);
}

#[test]
fn a_cache_in_the_repository_is_no_change() {
    let mut scene = Scene::new();
    let commit = scene.commit("echo 1 >a");
    scene.cache.folder = scene.here.join("cache");

    assert_eq!(scene.printed("cat a", &commit), "1");
    assert_eq!(scene.repository().tree_state(&[]).unwrap().changes, None);
}
