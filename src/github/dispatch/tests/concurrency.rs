//! Which runs a dispatch of `main` would cancel, by the workflow's `concurrency`.

use itertools::Itertools;
use serde_json::{Value, json};

use super::scene::*;
use crate::github::dispatch::*;
use crate::github::fake::*;

fn run(who: &str, event: &str, branch: &str, commit: &str, status: &str) -> Value {
    json!({
        "id": crate::text::stable_hash(&[who]) >> 32,
        "actor": { "login": who },
        "event": event,
        "head_branch": branch,
        "head_sha": commit,
        "status": status,
    })
}

/// Each run's owner says what kind it is.
fn scene_under(concurrency: &str) -> Scene {
    let yaml = format!("{}concurrency: {concurrency}", usual_workflow());
    let scene = Scene::with(WORKFLOW_FILE, file(&yaml));

    let all = [
        run("twin", "workflow_dispatch", "main", COMMIT, "in_progress"),
        run("older", "workflow_dispatch", "main", "2222", "pending"),
        run("topic", "workflow_dispatch", "topic", "3333", "queued"),
        run("night", "schedule", "main", COMMIT, "in_progress"),
        run("pull", "pull_request", "fix", "4444", "in_progress"),
        run("done", "workflow_dispatch", "main", COMMIT, "completed"),
    ];
    scene.github().always(RUNS, runs(&[]));
    let unfiltered = format!("{RUNS}?per_page=100");
    scene.github().always(&unfiltered, runs(&all));
    scene
}

/// The owners of the runs at risk, with `?` after each that only may be.
fn at_risk(mut scene: Scene) -> String {
    let DispatchOutcome::Unconfirmed { dangers, .. } = scene.dispatch().unwrap() else {
        return String::new();
    };

    let owner = |danger: &String| {
        let (before, after) = danger.split_once(" cancel ").unwrap();
        let doubt = if before.ends_with("may") { "?" } else { "" };
        format!("{}{doubt}", after.split('\'').next().unwrap())
    };
    dangers.iter().map(owner).join(" ")
}

fn cancelling(group: &str) -> Scene {
    scene_under(&format!("\n  group: {group}\n  cancel-in-progress: true"))
}

#[test]
fn the_group_is_evaluated_for_each_run() {
    let all = "twin older topic night pull";
    let unknown = "twin? older? topic? night? pull?";
    let deep = format!("${{{{ {}1{} }}}}", "(".repeat(5000), ")".repeat(5000));

    for (group, expected) in [
        ("shared-phones", all),
        ("github.run_id", all),
        ("${{ 'sha, nonce and github.run_id }}' }}", all),
        ("${{ github.workflow }}-${{ vars.POOL }}", all),
        ("b-${{ github.run_attempt }}", all),
        ("b-${{ GitHub.Ref }}", "twin older night"),
        ("b-${{ github.workflow_ref }}", "twin older night"),
        ("b-${{ github.sha }}", "twin night"),
        ("b-${{ github.event_name }}", "twin older topic"),
        ("b-${{ github.run_id }}", ""),
        ("b-${{ github.event.inputs.nonce }}", ""),
        ("${{ github.head_ref || github.run_id }}", ""),
        ("${{ github.head_ref || github.ref }}", "twin older night"),
        ("${{ github.ref || github.run_id }}", "twin older night"),
        (
            "${{ github.event.number || github.ref }}",
            "twin older night",
        ),
        (
            "${{ github.ref == 'refs/heads/main' && github.sha || 'x' }}",
            "twin night",
        ),
        (
            "${{ !startsWith(github.ref, 'refs/heads/') && github.run_id }}",
            "twin older topic? night pull?",
        ),
        (
            "${{ format('{0}-{1}', github.workflow, github.ref_name) }}",
            "twin older night",
        ),
        ("${{ inputs.models }}", "twin? older? topic?"),
        (
            "${{ inputs.models }}-${{ github.ref }}-${{ inputs.pr }}",
            "twin? older?",
        ),
        ("${{ inputs.pr || github.run_id }}", ""),
        ("${{ github.actor }}", unknown),
        (
            "${{ fromJSON('[1]')[0] }}-${{ github.sha }}",
            "twin? night?",
        ),
        ("${{ github.sha", unknown),
        (&deep, unknown),
    ] {
        assert_eq!(at_risk(cancelling(group)), expected, "{group}");
    }
}

#[test]
fn a_group_can_depend_on_whether_the_ref_is_a_tag() {
    let group = "${{ github.ref_name }}-${{ github.ref_type == 'branch' && github.sha }}-\
                 ${{ github.event_name == 'schedule' }}";
    assert_eq!(at_risk(cancelling(group)), "twin");

    let tagged = cancelling(group);
    tagged.github().always(BRANCH, refusal(404, ""));
    let tag = points_to("commit", COMMIT);
    tagged.github().always("GET /git/ref/tags/main", tag);
    assert_eq!(at_risk(tagged), "twin older");
}

#[test]
fn without_cancel_in_progress_only_a_waiting_run_is_replaced() {
    let under = |setting: &str| {
        let rule = format!("\n  group: ${{{{ github.ref }}}}\n  cancel-in-progress: {setting}");
        at_risk(scene_under(&rule))
    };

    assert_eq!(at_risk(scene_under("bench")), "older");
    assert_eq!(at_risk(scene_under("null")), "");
    assert_eq!(under("False"), "older");
    assert_eq!(under("${{ github.event_name == 'pull_request' }}"), "older");
    assert_eq!(
        under("${{ github.ref_name != 'next' }}"),
        "twin older night"
    );
    assert_eq!(under("${{ vars.CANCEL == 'yes' }}"), "twin? older night?");
}

#[test]
fn where_the_file_has_no_rule_the_catalog_may_give_one_for_each_commit() {
    let by_catalog = || {
        let mut scene = scene_under("null");
        scene.catalog.workflows["w"].cancels_running = true;
        scene
    };
    assert_eq!(at_risk(by_catalog()), "twin night");

    let commit_unknown = by_catalog();
    commit_unknown.github().always(BRANCH, refusal(403, "No"));
    assert_eq!(at_risk(commit_unknown), "twin? older? night?");
}

#[test]
fn a_long_run_is_found_behind_a_hundred_newer_ones() {
    let scene = cancelling("bench");
    let finished = vec![run("done", "push", "main", COMMIT, "completed"); 100];
    let long = run("night", "schedule", "main", COMMIT, "in_progress");

    let listing = |query: &str| format!("{RUNS}?{query}per_page=100");
    scene.github().always(&listing(""), runs(&finished));
    let running = listing("status=in_progress&");
    scene.github().always(&running, runs(&[long]));

    assert_eq!(at_risk(scene), "night");
}
