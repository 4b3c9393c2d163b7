//! Following, retrying and cancelling a run.

use pollster::block_on;
use serde_json::json;

use crate::catalog::Catalog;
use crate::error::Result;
use crate::github::client::Allowance;
use crate::github::fake::*;
use crate::github::follow::follower::Follower;
use crate::github::follow::snapshot::Snapshot;
use crate::github::{BoardSource, Client, RunView, Watcher, cancel, retry};
use crate::testing::{SMALL, executorch};

const RUN: &str = "GET /actions/runs/7";
const JOBS: &str = "GET /actions/runs/7/jobs";
const RERUN: &str = "POST /actions/runs/7/rerun-failed-jobs";
const CANCEL: &str = "POST /actions/runs/7/cancel";

fn run(status: &str, conclusion: Option<&str>, attempt: u64) -> Answer {
    ok(json!({
        "id": 7,
        "status": status,
        "conclusion": conclusion,
        "run_attempt": attempt,
        "path": ".github/workflows/android-perf.yml@main",
        "head_sha": "abc",
    }))
}

fn running() -> Answer {
    run("in_progress", None, 1)
}

fn ended(conclusion: &str) -> Answer {
    run("completed", Some(conclusion), 1)
}

fn client_answering(answers: impl IntoIterator<Item = Answer>) -> Client<FakeGitHub> {
    let client = FakeGitHub::client();
    client.transport().script(RUN, answers);
    client.transport().always(JOBS, ok(json!({ "jobs": [] })));
    client
}

fn watch(client: &Client<FakeGitHub>, attempt: u64, source: BoardSource) -> Result<Vec<RunView>> {
    let catalog = Catalog::parse(SMALL).unwrap();
    let mut watcher = Watcher::new(7, attempt, catalog.into(), source);

    let mut views = Vec::new();
    while let Some(view) = block_on(watcher.next(client))? {
        views.push(view);
    }
    Ok(views)
}

fn states(client: &Client<FakeGitHub>, attempt: u64) -> Result<Vec<String>> {
    let views = watch(client, attempt, BoardSource::JobNames)?;
    Ok(views
        .iter()
        .map(|view| view.snapshot.run.describe())
        .collect())
}

#[test]
fn each_change_is_one_view_until_the_run_ends() {
    let waiting = run("waiting", None, 1);
    let client = client_answering([waiting, running(), running(), ended("success")]);

    let states = states(&client, 0).unwrap();
    assert_eq!(states, ["queued (waiting)", "running", "passed"]);
    assert_eq!(client.transport().sleeps(), [2.0, 2.0, 2.6]);
}

#[test]
fn polling_slows_while_nothing_changes_and_as_the_allowance_runs_out() {
    let mut follower = Follower::new(1, 0);
    let left = |remaining| {
        let reset = 3000.0;
        Some(Allowance { remaining, reset })
    };
    assert_eq!(follower.pause(left(4000.0), 0.0), 2.0);
    assert_eq!(follower.pause(left(20.0), 0.0), 300.0);

    let changes = (0..30).filter_map(|_| follower.note(Ok(Snapshot::default())).unwrap());
    assert_eq!(changes.count(), 1);
    assert_eq!(follower.pause(None, 0.0), 20.0);
}

#[test]
fn an_outage_of_five_polls_is_sat_out_but_no_longer_one() {
    let with_outage = |polls: usize| {
        let tries_a_poll = 4;
        let outage = vec![lost(); polls * tries_a_poll];
        client_answering([vec![running()], outage, vec![ended("success")]].concat())
    };

    assert_eq!(states(&with_outage(5), 0).unwrap(), ["running", "passed"]);
    assert_says(states(&with_outage(6), 0).unwrap_err(), "no answer");
}

#[test]
fn a_missing_run_is_waited_for_only_if_it_was_just_started() {
    let late = || client_answering([refusal(404, "Not Found"), ended("success")]);
    assert_eq!(states(&late(), 1).unwrap(), ["passed"]);
    assert_says(states(&late(), 0).unwrap_err(), "404");

    let never = client_answering([refusal(404, "Not Found")]);
    assert_says(states(&never, 1).unwrap_err(), "404");
    assert_eq!(never.transport().calls().len(), 11);
}

#[test]
fn the_attempt_before_a_retry_is_not_taken_for_its_end() {
    let second = run("completed", Some("success"), 2);
    let client = client_answering([ended("failure"), second]);

    assert_eq!(states(&client, 2).unwrap(), ["passed"]);
}

#[test]
fn a_plan_for_several_workflows_is_narrowed_to_the_runs() {
    let client = client_answering([ended("success")]);
    let plan = executorch("models=mv3&devices=samsung_galaxy_s22,apple_iphone_15");
    let tiles = |source| watch(&client, 0, source).unwrap()[0].board.tiles.len();

    let android = executorch("models=mv3&devices=samsung_galaxy_s22");
    assert_eq!(tiles(BoardSource::Plan(plan.clone())), plan.cells.len());
    assert_eq!(tiles(BoardSource::PartOfPlan(plan)), android.cells.len());
}

#[test]
fn the_runs_catalog_is_looked_for_once() {
    let client = client_answering([running(), ended("success")]);
    let views = watch(
        &client,
        0,
        BoardSource::JobNamesAndRunsCatalog(crate::github::Kinship::Own),
    )
    .unwrap();

    assert_eq!(views[1].catalog.name, "executorch");
    let catalog = "GET /contents/benchmatrix.toml";
    assert_eq!(client.transport().routes(), [RUN, JOBS, catalog, RUN, JOBS]);
}

#[test]
fn only_a_run_that_ended_with_a_failure_is_retried() {
    let client = client_answering([running(), ended("success")]);
    let github = client.transport();
    github.always(RERUN, reply(201, ""));

    assert_says(block_on(retry(&client, 7)).unwrap_err(), "still running");
    assert_says(block_on(retry(&client, 7)).unwrap_err(), "Nothing failed");
    assert!(github.written().is_empty());

    let failed = json!({ "name": "a", "status": "completed", "conclusion": "failure" });
    github.always(JOBS, ok(json!({ "jobs": [failed] })));
    assert_eq!(block_on(retry(&client, 7)), Ok(2));
}

#[test]
fn a_cancel_that_fails_says_what_is_known() {
    let client = FakeGitHub::client();
    let answers = [refusal(409, "Completed"), lost(), reply(202, "")];
    client.transport().script(CANCEL, answers);

    let ask = || block_on(cancel(&client, 7));
    assert_says(ask().unwrap_err(), "Run 7 has already finished");
    assert_says(ask().unwrap_err(), "It may have been done all the same");
    assert_eq!(ask(), Ok(()));
}

#[test]
fn an_outage_at_the_first_poll_is_sat_out_for_a_run_that_was_just_started() {
    for outage in [lost(), refusal(502, "Bad Gateway"), reply(200, "<html>")] {
        let client = client_answering([vec![outage; 4], vec![ended("success")]].concat());

        assert_eq!(states(&client, 1).unwrap(), ["passed"]);
        assert!(client.transport().sleeps().ends_with(&[2.0]));
    }
    assert_says(
        states(&client_answering([lost()]), 1).unwrap_err(),
        "no answer",
    );
}

#[test]
fn a_success_that_is_not_githubs_is_no_cancel_retry_or_comment() {
    for foreign in foreign_successes() {
        let client = client_answering([ended("failure")]);
        let github = client.transport();
        github.always("GET /issues/1/comments", ok(json!([])));
        for route in [CANCEL, RERUN, "POST /issues/1/comments"] {
            github.always(route, foreign.clone());
        }

        let kept = crate::github::KeptComment::new("test", "");
        let commented = block_on(client.keep_comment(1, &kept, "text"));
        assert_says(commented.unwrap_err(), "not what GitHub sends");
        assert_says(block_on(cancel(&client, 7)).unwrap_err(), "not what GitHub");
        assert_says(block_on(retry(&client, 7)).unwrap_err(), "not what GitHub");
        assert_eq!(github.written().len(), 3);
    }
}
