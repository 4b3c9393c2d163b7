//! Artifacts, catalogs, recent runs and comments, over a fake GitHub.

use std::io::{Cursor, Write};

use pollster::block_on;
use serde_json::{Value, json};
use zip::write::SimpleFileOptions;

use super::fake::*;
use super::*;
use crate::catalog::Catalog;
use crate::readers::FileErrors;
use crate::store::DatasetBuilder;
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

    let mut builder = DatasetBuilder::default();
    let mut errors = FileErrors::default();
    block_on(read_run(&client, &small(), 7, &mut builder, &mut errors)).unwrap();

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
    assert!(github.calls().last().unwrap().headers.is_empty());
}

#[test]
fn a_runs_catalog_is_the_one_at_hand_the_repositorys_or_a_bundled_one() {
    let client = FakeGitHub::client();
    let of = |workflow| block_on(catalog_of_run(&client, &parsed(run_of(workflow)), &small()));

    assert_eq!(of("w.yml"), None);
    assert!(client.transport().calls().is_empty());
    assert_eq!(of("unknown.yml"), None);
    assert_eq!(of("android-perf.yml").unwrap().name, "executorch");

    let at_commit = format!("{CATALOG}?ref=abc");
    client.transport().always(&at_commit, file(SMALL));
    assert_eq!(of("android-perf.yml"), Catalog::parse(SMALL).ok());
}

#[test]
fn a_catalog_that_is_asked_for_must_be_there() {
    let client = FakeGitHub::client();
    let fetch = || block_on(fetch_catalog(&client, None));
    assert_says(fetch().unwrap_err(), "there is no benchmatrix.toml");

    client.transport().always(CATALOG, file(SMALL));
    assert_eq!(fetch(), Catalog::parse(SMALL));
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
fn a_comment_is_rewritten_if_it_may_be_and_else_added() {
    let list = "GET /issues/3/comments";
    let add = "POST /issues/3/comments";
    let rewrite = "PATCH /issues/comments/1";
    let comments = json!([{ "id": 1, "body": "<mark>\nold" }, { "id": 2, "body": null }]);

    let client = FakeGitHub::client();
    let github = client.transport();
    github.always(list, ok(comments));
    github.always(add, reply(201, "{}"));
    github.script(rewrite, [ok(json!({ "id": 1 })), refusal(403, "Not yours")]);

    block_on(client.keep_comment(3, "<mark>", "new")).unwrap();
    block_on(client.keep_comment(3, "<mark>", "newer")).unwrap();
    assert_eq!(github.routes(), [list, rewrite, list, rewrite, add]);
    assert_eq!(github.written()[2], json!({ "body": "<mark>\nnewer" }));
}
