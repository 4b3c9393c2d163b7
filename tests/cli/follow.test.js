import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { until, workspace } from "../support/cli.js";
import { jobName } from "../support/github.js";

const benchmark = (row) => jobName("benchmark-on-device", Object.values(row), "mobile-job (android)");
const exporting = (row) => jobName("export-models", Object.values(row), "linux-job");
const REQUEST = "--android --models mv3";

describe("following a run", { concurrency: 12 }, () => {
  test("dispatch --watch shows each stage, polls with ETags, and exits by the outcome", async (t) => {
    const { github, json, start } = await workspace(t);
    const [a, b] = (await json(`plan ${REQUEST} --format matrix`)).include;
    const { result, done } = start(`dispatch --branch main ${REQUEST} --watch`);
    await until(() => result.stderr.includes("mv3 qnn_q8 samsung_galaxy_s22+public: waiting"));
    await until(() => github.requests.some((request) => request.status === 304 && request.path.endsWith("/jobs")));
    github.setJobs(github.runs[0], [[exporting(a), "in_progress"], [exporting(b), "some_new_status"]]);
    await until(() => /xnnpack_q8 .*: export running[^]*qnn_q8 .*: export queued \(some_new_status\)/.test(result.stderr));
    github.setJobs(github.runs[0], [[exporting(a), "success"], [exporting(b), "failure"], [benchmark(a), "success"], [benchmark(b), "failure"]], "success");
    const { code, stdout } = await done;
    assert.equal(code, 1);
    assert.match(stdout, /qnn_q8 .* export failed .*job\/2\n.*xnnpack_q8 .* benchmark passed\n[^]*benchmatrix retry/);
  });

  test("256 jobs come over several pages, from their names alone", async (t) => {
    const { github, json, ok } = await workspace(t);
    const models = Array.from({ length: 256 }, (_, index) => `o/m${index}`).join();
    const { include } = await json(`plan --android --models ${models} --format matrix`);
    const run = github.setJobs(github.addRun(), include.map((row) => [benchmark(row), "success"]), "success");
    await ok(`watch ${run.html_url}/job/3?pr=1`, /256 cells: 256 passed[^]*o\/m255 +hf_xnnpack\w+ +samsung_galaxy_s22\+public/);
    assert.equal(github.requests.filter((request) => request.path.endsWith("/jobs")).length, 3);
  });

  test("a name that is cut before the device is not guessed at", async (t) => {
    const { github, json, fails } = await workspace(t);
    const request = "--models HuggingFaceTB/SmolLM2-135M-Instruct-long,mv3 --devices samsung_galaxy_s22,samsung_galaxy_s24 --delegates xnnpack";
    const rows = (await json(`plan ${request} --format matrix`)).include;
    const jobs = rows.map((row, index) => [benchmark(row), index === 0 ? "failure" : "success"]);
    const run = github.setJobs(github.addRun(), [...jobs, [benchmark({ ...rows[2], model: "stray" }), "success"]], "failure");
    const { stdout } = await fails(`watch ${run.id} ${request}`, /2 without a job, 2 passed/);
    assert.equal(stdout.split("Unplaced jobs")[1].match(/benchmark-on-device/g).length, 3);
  });

  test("Ctrl-C leaves the run going, and says how to come back", async (t) => {
    const { github, start } = await workspace(t);
    const { child, result, done } = start(`watch ${github.addRun().id} ${REQUEST}`);
    await until(() => result.stderr.includes("queued"));
    child.kill("SIGINT");
    assert.match((await done).stderr, /benchmatrix watch http\S+runs\/100 --models mv3/);
    assert.equal(github.posts.length, 0);
  });

  test("retry follows the second attempt, though the first is still shown for a while", async (t) => {
    const { github, ok, fails } = await workspace(t);
    const name = benchmark({ model: "mv3", config: "mps" });
    const run = github.setJobs(github.addRun(), [[name, "timed_out"]], "failure");
    await fails("watch 100", /failed \(timed_out\)/);
    github.onRerun = () => {
      github.fault(/GET \/actions\/runs\/100$/, { json: { id: 100, run_attempt: 1, status: "completed", conclusion: "failure" } });
      github.setJobs(run, [[name, "success"]], "success");
    };
    await ok("retry 100 --watch", /attempt 2: passed/);
    await fails("retry 100", /Nothing failed/);
    await fails("cancel 100", /already finished/);
    github.addRun();
    await fails("retry 101", /still queued/);
    await ok("cancel 101");
    assert.equal(github.runs[1].conclusion, "cancelled");
  });

  test("reads are retried within a bound", async (t) => {
    const { github, ok, fails } = await workspace(t);
    github.setJobs(github.addRun(), [], "success");
    github.fault(/GET/, { status: 503 }, 2);
    await ok("watch 100");
    github.requests.length = 0;
    github.fault(/GET/, { status: 500 }, 99);
    await fails("watch 100", /having trouble/);
    assert.equal(github.requests.length, 4);
  });

  test("neither a redirect nor a Link takes the token to another host", async (t) => {
    const { github, ok, fails } = await workspace(t);
    github.setJobs(github.addRun(), [], "success");
    github.fault(/jobs/, { json: { jobs: [] }, headers: { link: `<${github.blob('{"jobs":[]}')}>; rel="next"` } });
    await ok("watch https://elsewhere.invalid/acme/models/actions/runs/100");
    github.fault(/POST/, { status: 307, headers: { location: github.blob("") } });
    await fails("cancel 100", /another host/);
    assert.deepEqual(github.blobRequests.map((request) => request.headers.authorization), [undefined]);
  });

  test("download takes the newest result artifacts and no others", async (t) => {
    const { github, ok, fails, read, folder } = await workspace(t);
    const run = github.setJobs(github.addRun({ file: "cuda-perf.yml" }), [], "success");
    await fails("download 100", /no GitHub artifacts[^]*upload-artifact/);
    github.addArtifact(run, "model-a-b", { "model.pte": "gigabytes" });
    github.addArtifact(run, "results-a-b", { "r.json": "first attempt" });
    github.addArtifact(run, "results-a-b", { "r.json": "second attempt" });
    github.addArtifact(run, "results-bare-b", Buffer.from("[]"));
    await ok("download 100 --output-dir out");
    assert.equal(read("out/results-a-b/r.json") + read("out/results-bare-b/results-bare-b.json"), "second attempt[]");
    assert.deepEqual(github.blobRequests.map((request) => request.headers.authorization), [undefined, undefined]);

    github.addArtifact(run, "results-old-b", { a: "" }, { expired: true });
    github.addArtifact(run, "results-gone-b", { a: "" }, { gone: true });
    github.addArtifact(run, "results-slip-b", { "../../escaped": "" });
    github.addArtifact(run, "results-huge-b", { a: "" }, { size_in_bytes: 2 ** 31 });
    await fails("download 100 --output-dir again", /old-b has expired[^]*410[^]*leads outside[^]*over the limit/);
    assert.deepEqual(readdirSync(join(folder, "again")), ["results-a-b", "results-bare-b"]);
    assert.ok(!existsSync(join(folder, "escaped")));
  });
});
