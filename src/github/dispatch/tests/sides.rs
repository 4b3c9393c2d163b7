//! A/B runs of two named commits, and bisections.

use serde_json::json;

use super::scene::*;
use crate::Catalog;
use crate::github::dispatch::*;
use crate::github::fake::*;

const OTHER_COMMIT: &str = "2222222222222222222222222222222222222222";

fn of_two_commits() -> Scene {
    let mut scene = Scene::with("GET /commits/2222222", ok(json!({ "sha": OTHER_COMMIT })));
    scene.ask("against", "2222222");
    scene.ask("head", "main");
    scene
}

/// With a workflow whose jobs hold both sides, and that has an input for options.
fn of_a_bisection() -> Scene {
    let mut scene = of_two_commits();
    let catalog =
        CATALOG.replace("\"w.yml\"", "\"w.yml\"\npaired = true") + "options = '{options}'";
    let workflow = workflow_with("models, devices, against, head, options");

    scene.catalog = Catalog::parse(&catalog).unwrap();
    scene.github().always(WORKFLOW_FILE, file(&workflow));
    scene.ask("bisect", "");
    scene
}

#[test]
fn both_sides_are_pinned_and_the_default_branch_runs_them() {
    let mut scene = of_two_commits();
    let settings = ok(json!({ "default_branch": "main" }));
    scene.github().always("GET", settings);
    scene.from = RunFrom::DefaultBranch;

    assert_eq!(scene.start().branch, "main");
    assert_eq!(scene.sent_inputs()["against"], OTHER_COMMIT);
    assert_eq!(scene.sent_inputs()["head"], COMMIT);
}

#[test]
fn a_short_hash_that_github_does_not_know_is_refused() {
    let mut scene = of_two_commits();
    let unknown = refusal(422, "No commit found for SHA: 2222222");
    scene.github().always("GET /commits/2222222", unknown);

    scene.assert_refused("has no commit '2222222'");
}

#[test]
fn a_head_is_never_dropped() {
    let mut scene = of_two_commits();
    let earlier = workflow_with("models, devices, against, repeat");
    scene.github().always(WORKFLOW_FILE, file(&earlier));
    scene.assert_refused("no input for a head");

    let mut scene = Scene::new();
    scene.ask("head", "main");
    scene.assert_refused("A head is for an A/B run");
}

#[test]
fn a_bisection_travels_in_the_options() {
    let mut scene = of_a_bisection();

    assert_eq!(scene.start().dispatch.jobs, 2);
    assert_eq!(scene.sent_inputs()["options"], "bisect");
}

#[test]
fn a_bisection_never_becomes_an_ab_run() {
    let mut scene = of_a_bisection();
    let without_options = workflow_with("models, devices, against, head");
    scene.github().always(WORKFLOW_FILE, file(&without_options));
    scene.assert_refused("can't express this request");

    let mut scene = of_two_commits();
    scene.ask("bisect", "");
    scene.assert_refused("jobs hold only one");

    let mut scene = of_a_bisection();
    scene.ask("against", "");
    scene.assert_refused("needs a good commit");
}
