//! The order of the steps, the choice of catalog, and several workflows.

use serde_json::json;

use super::scene::*;
use crate::Catalog;
use crate::github::dispatch::*;
use crate::github::fake::*;

#[test]
fn a_dispatch_checks_everything_and_then_sends_once() {
    let mut scene = Scene::new();
    let started = scene.start();

    let routes = scene.github().routes();
    assert_eq!(
        routes,
        [
            BRANCH,
            BRANCH_CATALOG,
            WORKFLOW,
            WORKFLOW_FILE,
            RUNS,
            START_RUN
        ]
    );
    let body = json!({
        "ref": "main",
        "inputs": { "models": "tiny", "devices": "box", "nonce": NONCE },
        "return_run_details": true,
    });
    assert_eq!(scene.github().written(), [body]);

    assert_eq!(started.link, format!("{REPO_SITE}/actions/runs/7"));
    assert_eq!(started.doubt, None);
    assert_eq!(started.dispatch.jobs, 2);
    assert_eq!(scene.witness.started, [started]);
    assert!(scene.witness.warnings.is_empty());
}

#[test]
fn a_refused_plan_is_shown_and_goes_no_further() {
    let mut scene = Scene::new();
    scene.ask("devices", "toaster");

    scene.assert_refused("toaster");
    assert!(scene.witness.reviewed.is_some());
    assert_eq!(scene.github().routes(), [BRANCH, BRANCH_CATALOG]);
}

#[test]
fn the_base_is_pinned_before_the_plan_is_shown() {
    let mut scene = Scene::with("GET /git/ref/tags/v1", points_to("tag", "abc"));
    let annotated = points_to("commit", COMMIT);
    scene.github().always("GET /git/tags/abc", annotated);
    scene.ask("against", "v1");

    scene.start();
    assert_eq!(scene.sent_inputs()["against"], COMMIT);
    assert_eq!(scene.witness.reviewed.unwrap().request.against, COMMIT);
}

#[test]
fn a_pull_request_runs_its_branch_and_is_named_in_the_inputs() {
    let end = json!({ "ref": "topic", "sha": COMMIT, "repo": { "full_name": "acme/models" } });
    let mut scene = Scene::with("GET /pulls/12", ok(json!({ "head": end, "base": end })));
    scene.from = RunFrom::parse(" #12 ");

    assert_eq!(scene.start().branch, "topic");
    assert_eq!(scene.sent_inputs()["pr"], "12");
}

/// The branch's catalog lacks a config, so it gives one job where the one at hand gives two.
fn branch_with_smaller_catalog(policy: CatalogPolicy) -> Scene {
    let smaller = CATALOG.replace("configs.fast = {}", "");
    let mut scene = Scene::with(BRANCH_CATALOG, file(&smaller));
    scene.policy = policy;
    scene
}

#[test]
fn the_policy_says_which_catalog_plans() {
    for (policy, jobs, warnings) in [
        (CatalogPolicy::KeepChosen, 2, 1),
        (CatalogPolicy::PreferBranch, 1, 0),
        (CatalogPolicy::PreferBranchToLocalFile, 1, 1),
    ] {
        let mut scene = branch_with_smaller_catalog(policy);

        assert_eq!(scene.start().dispatch.jobs, jobs, "{policy:?}");
        assert_eq!(scene.witness.warnings.len(), warnings, "{policy:?}");
    }
}

#[test]
fn nothing_starts_if_the_branch_gives_other_cells_than_were_seen() {
    let mut scene = branch_with_smaller_catalog(CatalogPolicy::PreferBranchIfSameCells);

    let branch = "main".into();
    assert_eq!(scene.dispatch(), Ok(DispatchOutcome::OtherCells { branch }));
    assert!(scene.github().written().is_empty());

    scene.ask("configs", "plain");
    scene.start();
}

#[test]
fn a_chosen_catalog_gives_way_unless_the_branchs_is_for_other_workflows() {
    let mut scene = branch_with_smaller_catalog(CatalogPolicy::CheckChosen);
    let branch = "main".into();
    assert_eq!(scene.dispatch(), Ok(DispatchOutcome::OtherCells { branch }));

    let for_others = CATALOG
        .replace("configs.fast = {}", "")
        .replace(".yml", "-other.yml");
    for on_branch in [for_others.as_str(), "version = 1"] {
        let mut scene = Scene::with(BRANCH_CATALOG, file(on_branch));
        scene.policy = CatalogPolicy::CheckChosen;
        assert_eq!(scene.start().dispatch.jobs, 2);
    }
}

#[test]
fn a_commit_against_itself_is_warned_of() {
    let mut scene = Scene::new();
    scene.ask("against", "main");
    scene.start();

    assert!(scene.witness.warnings[0].contains("the same code"));
}

#[test]
fn a_local_catalog_is_warned_of_unless_the_branch_has_the_same() {
    let mut scene = Scene::with(BRANCH_CATALOG, file(CATALOG));
    scene.policy = CatalogPolicy::PreferBranchToLocalFile;
    scene.start();
    assert!(scene.witness.warnings.is_empty());

    scene.github().always(BRANCH_CATALOG, refusal(404, ""));
    scene.start();
    assert_eq!(
        scene.witness.warnings,
        ["No benchmatrix.toml could be read on 'main', so the local one is used"]
    );
}

#[test]
fn a_broken_catalog_on_the_branch_is_refused() {
    let mut scene = Scene::with(BRANCH_CATALOG, file("version ="));
    scene.policy = CatalogPolicy::PreferBranch;

    scene.assert_refused("benchmatrix.toml of acme/models at main: ");
}

#[test]
fn a_run_that_would_be_cancelled_needs_consent() {
    let rule = "concurrency: { group: bench, cancel-in-progress: true }";
    let mut scene = Scene::with(WORKFLOW_FILE, file(&(usual_workflow() + rule)));
    scene.github().always(RUNS, runs(&[run_titled(3, "")]));

    let expected = vec![format!(
        "Starting w.yml would cancel kim's run, which is running: {REPO_SITE}/actions/runs/3"
    )];
    let Ok(DispatchOutcome::Unconfirmed { dangers, sendings }) = scene.dispatch() else {
        panic!("it must ask");
    };
    assert_eq!(dangers, expected);
    assert!(scene.github().written().is_empty());

    scene.witness.accepts_dangers = true;
    scene.start();
    assert_eq!(scene.github().written(), [sendings[0].body()]);
}

/// The request needs `a.yml`, `b.yml` and `c.yml`, which make the runs 1, 2 and 3.
fn three_workflows() -> Scene {
    let mut scene = Scene::new();
    let mut toml = String::from(
        r#"version = 1
        matrix = { model = "{model}", config = "{config}", device = "{device}" }
        configs.plain = {}
        families = [{ models = ["tiny"] }]
        "#,
    );

    for (run, name) in (1..).zip(["a", "b", "c"]) {
        toml += &format!(
            r#"platforms.{name} = {{}}
            devices.{name} = {{ platform = "{name}", pools = ["{name}"] }}
            workflows.{name}.file = "{name}.yml"
            workflows.{name}.platforms = ["{name}"]
            workflows.{name}.inputs = {{ models = "{{models}}", devices = "{{devices}}" }}
            "#
        );
        scene.add_workflow(&format!("{name}.yml"), run);
    }

    scene.catalog = Catalog::parse(&toml).unwrap();
    scene.request.devices = vec!["a, b, c".into()];
    scene
}

#[test]
fn no_workflow_starts_unless_all_pass_their_checks() {
    let mut scene = three_workflows();
    let missing = refusal(404, "Not Found");
    scene
        .github()
        .always("GET /actions/workflows/c.yml", missing);

    scene.assert_refused("has no workflow c.yml");
}

#[test]
fn sending_stops_at_the_first_failure_and_names_what_did_start() {
    let mut scene = three_workflows();
    let second = "POST /actions/workflows/b.yml/dispatches";
    scene.github().always(second, refusal(422, "No"));

    let failure = scene.failure();
    assert_says(failure.clone(), "refused to start b.yml");
    assert_says(failure, "a.yml did start");
    assert_eq!(scene.witness.started.len(), 1);
    assert_eq!(scene.github().written().len(), 2);
}

#[test]
fn a_named_file_stands_for_one_workflow_only() {
    let mut scene = Scene::new();
    scene.add_workflow("copy.yml", 9);
    scene.workflow = Some(" .github/workflows/copy.yml");
    assert_eq!(scene.start().run, Some(9));

    let mut scene = three_workflows();
    scene.workflow = Some("copy.yml");
    scene.assert_refused("copy.yml can stand for only one");
}
