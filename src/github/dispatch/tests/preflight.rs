//! Each refusal and each warning that can come before anything is sent.

use itertools::Itertools;
use serde_json::json;

use super::scene::*;
use crate::github::dispatch::*;
use crate::github::fake::*;

#[test]
fn one_bad_answer_refuses_the_dispatch() {
    let disabled = ok(json!({ "state": "disabled_manually" }));
    let too_large = ok(json!({ "encoding": "none", "content": "" }));
    let folder = ok(json!([{ "name": "a" }]));

    for (route, answer, words) in [
        (BRANCH, refusal(409, "Empty"), "acme/models is empty"),
        (BRANCH, refusal(404, ""), "has no branch or tag 'main'"),
        (BRANCH, refusal(401, "Bad credentials"), "token is wrong"),
        (BRANCH, lost(), "no answer from https://api.github.test"),
        (WORKFLOW, refusal(404, ""), "has no workflow w.yml"),
        (WORKFLOW, disabled, "w.yml is disabled"),
        (WORKFLOW_FILE, refusal(404, ""), "'main' has no .github/"),
        (WORKFLOW_FILE, too_large, "not a file of at most 1 MiB"),
        (WORKFLOW_FILE, folder, "not a file of at most 1 MiB"),
        (WORKFLOW_FILE, file("on: ["), "not usable YAML"),
        (WORKFLOW_FILE, file("on: push"), "no workflow_dispatch"),
    ] {
        Scene::with(route, answer).assert_refused(words);
    }
}

#[test]
fn a_check_that_cannot_be_made_is_only_a_warning() {
    for route in [BRANCH, BRANCH_CATALOG, WORKFLOW, WORKFLOW_FILE, RUNS] {
        for status in [403, 500] {
            let mut scene = Scene::with(route, refusal(status, "No"));
            scene.policy = CatalogPolicy::PreferBranch;
            scene.start();

            let warning = scene.witness.warnings.iter().exactly_one().unwrap();
            assert!(warning.ends_with(": No). Going on without that check"));
        }
    }
}

#[test]
fn a_base_that_cannot_be_looked_up_is_sent_by_name() {
    let mut scene = Scene::with("GET /git/ref/heads/old", refusal(403, "No"));
    scene.ask("against", "old");

    scene.start();
    assert_eq!(scene.sent_inputs()["against"], "old");
    assert_eq!(scene.witness.warnings.len(), 1);
}

#[test]
fn a_full_ref_is_taken_but_a_commit_is_not() {
    let mut scene = Scene::new();
    scene.from = RunFrom::parse(COMMIT);
    scene.assert_refused("not from a commit");

    scene.from = RunFrom::parse(" refs/heads/main ");
    assert_eq!(scene.start().branch, "main");
}

#[test]
fn a_missing_branch_is_blamed_on_a_slip_or_on_a_hidden_repository() {
    let similar = ok(json!([{ "ref": "refs/heads/main" }]));
    let mut scene = Scene::with("GET /git/matching-refs/heads/ma", similar);
    scene.from = RunFrom::parse("mani");
    scene.assert_refused("Did you mean 'main'? A branch that is only local");

    scene.github().always("GET", refusal(404, "Not Found"));
    scene.assert_refused("refused to read the repository acme/models");
}

#[test]
fn a_forks_pull_request_is_refused() {
    let base = json!({ "ref": "main", "repo": { "full_name": "acme/models" } });

    for (repo, words) in [
        (json!({ "full_name": "kim/models" }), "fork (kim/models)"),
        (json!(null), "fork (since deleted)"),
    ] {
        let pull = json!({ "head": { "ref": "topic", "repo": repo }, "base": base });
        let mut scene = Scene::with("GET /pulls/12", ok(pull));
        scene.from = RunFrom::PullRequest(12);
        scene.assert_refused(words);
    }
}

#[test]
fn a_catalog_without_a_workflow_is_refused() {
    let mut scene = Scene::new();
    scene.catalog.workflows.clear();

    scene.assert_refused("The catalog has no workflow for box");
}

fn declaring(inputs: &str) -> Scene {
    Scene::with(WORKFLOW_FILE, file(&workflow_with(inputs)))
}

#[test]
fn a_required_input_needs_a_value_or_a_default() {
    declaring("models, devices, key: { required: true }").assert_refused("the input 'key'");
    declaring("models, devices, key: { required: true, default: a }").start();
}

#[test]
fn an_ab_run_needs_both_its_inputs() {
    let mut scene = declaring("models, devices, against");
    scene.ask("against", COMMIT);

    scene.assert_refused("w.yml has no inputs for an A/B run");
}

#[test]
fn a_request_that_the_inputs_cannot_express_gets_offers() {
    let mut scene = declaring("models, devices");
    scene.ask("configs", "fast");

    scene.assert_refused("at this branch it doesn't declare configs");
    scene.assert_refused("# 2 jobs, 1 of them not asked for");
}

#[test]
fn a_request_that_is_no_product_is_offered_in_parts() {
    let mut scene = Scene::new();
    scene.ask("models", "big");
    scene.ask("exclude", "big:fast:*");

    scene.assert_refused("\n  --models tiny ");
    scene.assert_refused("\n  --models big ");
    scene.assert_refused("# 4 jobs, 1 of them not asked for");
}

#[test]
fn a_default_that_would_change_the_cells_is_overridden() {
    let mut scene = declaring("models, devices, configs: { default: fast }");

    scene.start();
    assert_eq!(scene.sent_inputs()["configs"], "plain,fast");
}

#[test]
fn more_inputs_or_text_than_github_takes_are_refused() {
    for (count, length) in [(25, 1), (1, 70_000)] {
        let names = (0..count).map(|n| format!("fixed{n}")).collect_vec();
        let mut scene = declaring(&format!("models, devices, {}", names.join(", ")));

        let fixed = names.into_iter().map(|name| (name, "x".repeat(length)));
        scene.catalog.workflows["w"].inputs.extend(fixed);
        scene.assert_refused("at most 25 inputs and 65535 characters");
    }
}
