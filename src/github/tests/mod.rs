//! Artifacts, catalogs, recent runs and comments, over a fake GitHub.

mod agenda;

use std::io::{Cursor, Write};

use pollster::block_on;
use serde_json::{Value, json};
use zip::write::SimpleFileOptions;

use super::fake::*;
use super::*;
use crate::catalog::Catalog;
use crate::plan::CellId;
use crate::readers::FileErrors;
use crate::record::SeriesKey;
use crate::testing::SMALL;

const ARTIFACTS: &str = "GET /actions/runs/7/artifacts";
const CATALOG: &str = "GET /contents/benchmatrix.toml";

/// Its one workflow, `w.yml`, names its results `results-*`.
fn small() -> Catalog {
    let mut catalog = Catalog::parse(SMALL).unwrap();
    catalog.workflows["w"].results = "results-{cell_id}".into();
    catalog
}

fn run_of(workflow: &str) -> Value {
    json!({
        "id": 7,
        "status": "completed",
        "path": format!(".github/workflows/{workflow}"),
        "head_branch": "main",
        "head_sha": "abc",
    })
}

fn parsed(run: Value) -> Run {
    serde_json::from_value(run).unwrap()
}

fn client_with_artifacts(artifacts: Value) -> Client<FakeGitHub> {
    let client = FakeGitHub::client();
    let github = client.transport();

    github.always("GET /actions/runs/7", ok(run_of("w.yml")));
    github.always(ARTIFACTS, ok(json!({ "artifacts": artifacts })));
    client
}

fn zipped_result() -> Vec<u8> {
    let record = json!({
        "model": { "name": "tiny", "backend": "plain" },
        "metric": { "name": "latency(ms)", "benchmark_values": [1.5] },
    });

    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file("r.json", SimpleFileOptions::default())
        .unwrap();
    zip.write_all(record.to_string().as_bytes()).unwrap();
    zip.finish().unwrap().into_inner()
}

#[test]
fn only_the_newest_result_artifact_of_each_name_is_taken() {
    let client = client_with_artifacts(json!([
        { "id": 4, "name": "results-a" },
        { "id": 3, "name": "model-a" },
        { "id": 1, "name": "results-a" },
        { "id": 2, "name": "results-b" },
    ]));

    let found = block_on(result_artifacts(
        &client,
        &small(),
        &parsed(run_of("w.yml")),
    ));
    let ids: Vec<_> = found.unwrap().iter().map(|artifact| artifact.id).collect();
    assert_eq!(ids, [2, 4]);
}

#[test]
fn the_newest_artifact_is_the_last_created_whatever_its_id() {
    let client = client_with_artifacts(json!([
        { "id": 9, "name": "results-a", "created_at": "2026-01-31T12:30:00+01:00" },
        { "id": 5, "name": "results-a", "created_at": "2026-01-31T12:00:00Z" },
        { "id": 7, "name": "results-a", "created_at": null },
    ]));
    let run = parsed(run_of("w.yml"));

    let found = block_on(result_artifacts(&client, &small(), &run)).unwrap();

    let ids: Vec<_> = found.iter().map(|artifact| artifact.id).collect();
    assert_eq!(ids, [5]);
}

#[test]
fn a_run_without_results_says_whether_they_may_yet_come() {
    let client = client_with_artifacts(json!([]));
    let error = |run: &Run| block_on(result_artifacts(&client, &small(), run)).unwrap_err();

    let mut run = parsed(run_of("w.yml"));
    assert_says(error(&run), "named results-*\nIts workflow must upload");
    run.status = Some("queued".into());
    assert_says(error(&run), "still going");
}

#[test]
fn results_are_stamped_with_their_run_and_a_bad_artifact_stops_no_other() {
    let client = client_with_artifacts(json!([
        { "id": 1, "name": "results-old", "expired": true },
        { "id": 2, "name": "results-huge", "size_in_bytes": 1u64 << 31 },
        { "id": 3, "name": "results-gone" },
        { "id": 4, "name": "results-good" },
    ]));
    let github = client.transport();
    github.always("GET /actions/artifacts/3/zip", refusal(410, "Gone"));
    github.always(
        "GET /actions/artifacts/4/zip",
        redirect("https://storage.test/4"),
    );
    github.always("GET https://storage.test/4", reply(200, zipped_result()));

    let mut errors = FileErrors::default();
    let run = parsed(run_of("w.yml"));
    let builder = block_on(read_run(&client, &small(), &run, &mut errors)).unwrap();

    let run = &builder.finish().runs[0];
    assert_eq!(run.id, Some(7));
    assert_eq!(
        [&run.repo, &run.branch, &run.commit],
        ["acme/models", "main", "abc"]
    );

    assert_eq!(errors.broken.len(), 3);
    for (error, words) in errors.broken.into_iter().zip(["expired", "limit", "410"]) {
        assert_says(error, words);
    }
    assert_eq!(
        github.told(),
        ["Downloading results-gone", "Downloading results-good"]
    );
    let calls = github.calls();
    let of_storage = calls.iter().find(|call| call.url.contains("storage.test"));
    assert!(of_storage.unwrap().headers.is_empty());
}

#[test]
fn a_job_that_left_nothing_is_a_failure_of_its_cell() {
    let client = client_with_artifacts(json!([]));
    let job = |name, conclusion| json!({ "name": name, "conclusion": conclusion });
    let jobs = [
        job("tiny-0123456789 export head (tiny, npu)", "failure"),
        job("tiny-9876543210 benchmark (tiny, plain, box)", "cancelled"),
        job("other-987654321a benchmark (other, plain, box)", "success"),
    ];
    let listed = ok(json!({ "jobs": jobs }));
    client
        .transport()
        .always("GET /actions/runs/7/jobs", listed);

    let run = parsed(run_of("w.yml"));
    let read = block_on(read_run(
        &client,
        &small(),
        &run,
        &mut FileErrors::default(),
    ));
    let failures = read.unwrap().finish().failures;

    let causes: Vec<_> = failures
        .iter()
        .map(|it| [&it.key.config, &it.cause])
        .collect();
    assert_eq!(
        causes,
        [
            ["npu", "Its export failed"],
            ["plain", "Its job was cancelled"]
        ]
    );
}

#[test]
fn a_runs_catalog_is_the_one_at_hand_the_repositorys_or_a_bundled_one() {
    let client = FakeGitHub::client();
    let of = |workflow| {
        let run = parsed(run_of(workflow));
        block_on(catalog_of_run(&client, &run, &small(), Kinship::Own)).other
    };

    assert_eq!(of("w.yml"), None);
    assert!(client.transport().calls().is_empty());
    assert_eq!(of("unknown.yml"), None);
    assert_eq!(of("android-perf.yml").unwrap().name, "executorch");

    let at_commit = format!("{CATALOG}?ref=abc");
    client.transport().always(&at_commit, file(SMALL));
    assert_eq!(of("android-perf.yml"), Catalog::parse(SMALL).ok());
}

#[test]
fn another_repositorys_rules_never_judge_a_run() {
    let at_hand = Catalog::parse(&format!("{SMALL}\n[metrics.score]\nbetter = 'lower'")).unwrap();
    let client = FakeGitHub::client();
    let run = parsed(run_of("w.yml"));
    let found = || block_on(catalog_of_run(&client, &run, &at_hand, Kinship::Foreign));

    assert!(found().other.unwrap().metrics.is_empty());
    assert!(found().note.unwrap().contains("the default rules"));

    let rules = "version = 1\n[metrics.score]\nbetter = 'higher'";
    client
        .transport()
        .always(&format!("{CATALOG}?ref=abc"), file(rules));
    let own = found().other.unwrap();
    assert_eq!(own.metrics, Catalog::parse(rules).unwrap().metrics);
    assert_eq!(own.workflows, at_hand.workflows);
}

#[test]
fn a_cell_is_run_again_on_the_pool_that_measured_it() {
    let catalog = Catalog::bundled("executorch").unwrap();
    let device_for = |os: &str, id: &str| {
        let key = SeriesKey {
            model: "mv3".into(),
            config: "xnnpack_q8".into(),
            device: "Apple iPhone 15".into(),
            os: os.into(),
            metric: "latency".into(),
        };
        request_for(
            &catalog,
            &[MeasuredCell::new(&key, id)],
            &Default::default(),
        )
        .devices
    };
    let id = CellId::of("mv3", "xnnpack_q8", "apple_iphone_15", "ios_18_public");

    assert_eq!(device_for("iOS 17.4", ""), ["apple_iphone_15+public"]);
    assert_eq!(
        device_for("iOS 18.0", ""),
        ["apple_iphone_15+ios_18_public"]
    );
    assert_eq!(
        device_for("", id.as_str()),
        ["apple_iphone_15+ios_18_public"]
    );
}

#[test]
fn a_catalog_that_is_asked_for_must_be_there() {
    let client = FakeGitHub::client();
    let fetch = || block_on(fetch_catalog(&client, None));
    assert_says(fetch().unwrap_err(), "there is no benchmatrix.toml");

    client.transport().always(CATALOG, file(SMALL));
    assert_eq!(fetch().unwrap(), SMALL);
}

#[test]
fn recent_runs_are_the_newest_of_the_workflows_that_the_repository_has() {
    let client = FakeGitHub::client();
    let catalog = Catalog::bundled("executorch").unwrap();
    let recent = |workflow| block_on(recent_runs(&client, &catalog, workflow));
    assert_says(recent(None).unwrap_err(), "404");

    let listed: Vec<_> = (1..=20).map(|id| json!({ "id": id })).collect();
    let route = "GET /actions/workflows/android-perf.yml/runs";
    client.transport().always(route, runs(&listed));

    let ids: Vec<_> = recent(None).unwrap().iter().map(|run| run.id).collect();
    assert_eq!(ids, Vec::from_iter((6..=20).rev()));
    assert_says(recent(Some("other.yml")).unwrap_err(), "other.yml");
}

#[test]
fn a_comment_that_was_deleted_just_now_is_added_again() {
    let rewrite = "PATCH /issues/comments/1";
    let marker = "<!-- benchmatrix compare a%20--%3E -->";
    let own = json!({ "id": 1, "body": marker, "user": { "login": "github-actions[bot]" } });

    let client = FakeGitHub::client();
    let github = client.transport();
    github.forbid_the_rest();
    github.always(
        "GET /issues/3/comments",
        ok(json!([own, { "id": 2, "body": null }])),
    );
    github.always("POST /issues/3/comments", reply(201, "{}"));
    github.always(rewrite, refusal(404, "Not Found"));

    block_on(client.keep_comment(3, &KeptComment::of_comparison("a -->"), "new")).unwrap();
    let body = json!({ "body": format!("{marker}\nnew") });
    assert_eq!(github.written(), [body.clone(), body]);
}
