// `watch`, `retry`, `cancel` and `download`.
import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { until, workspace } from "../support/cli.js";
import { benchmarkJob, exportJob } from "../support/workflows.js";

const REQUEST = "--android --models mv3";

function requestsForJobs(github) {
  return github.requests.filter((request) => request.path.endsWith("/jobs"));
}

describe("following a run", { concurrency: 12 }, () => {
  test("dispatch --watch shows each stage, polls with ETags, and exits by outcome", async (t) => {
    const { github, json, start } = await workspace(t);
    const matrix = await json(`plan ${REQUEST} --format matrix`);
    const [xnnpack, qnn] = matrix.include;

    const { output, done } = start(`dispatch --branch main ${REQUEST} --watch`);
    await until(() => output.stderr.includes("mv3 qnn_q8 samsung_galaxy_s22+public: waiting"));
    await until(() => requestsForJobs(github).some((request) => request.status === 304));

    const [run] = github.runs;
    github.setJobs(run, [
      [exportJob(xnnpack), "in_progress"],
      [exportJob(qnn), "some_new_status"],
    ]);
    const exporting =
      /xnnpack_q8 .*: export running[^]*qnn_q8 .*: export queued \(some_new_status\)/;
    await until(() => exporting.test(output.stderr));

    const finishedJobs = [
      [exportJob(xnnpack), "success"],
      [exportJob(qnn), "failure"],
      [benchmarkJob(xnnpack), "success"],
      [benchmarkJob(qnn), "failure"],
    ];
    github.setJobs(run, finishedJobs, "success");

    const { code, stdout } = await done;
    assert.equal(code, 1);
    assert.match(
      stdout,
      /qnn_q8 .* export failed .*job\/2\n.*xnnpack_q8 .* benchmark passed\n[^]*benchmatrix retry/,
    );
  });

  test("256 jobs come over several pages, from their names alone", async (t) => {
    const { github, json, ok } = await workspace(t);
    const models = Array.from({ length: 256 }, (_, index) => `o/m${index}`);
    const matrix = await json(`plan --android --models ${models.join()} --format matrix`);

    const run = github.addRun();
    const jobs = matrix.include.map((row) => [benchmarkJob(row), "success"]);
    github.setJobs(run, jobs, "success");

    await ok(
      `watch ${run.html_url}/job/3?pr=1`,
      /256 cells: 256 passed[^]*o\/m255 +hf_xnnpack\w+ +samsung_galaxy_s22\+public/,
    );
    assert.equal(requestsForJobs(github).length, 3);
  });

  test("a name that is cut before the device is not guessed at", async (t) => {
    const { github, json, fails } = await workspace(t);
    const request = [
      "--models HuggingFaceTB/SmolLM2-135M-Instruct-long,mv3",
      "--devices samsung_galaxy_s22,samsung_galaxy_s24",
      "--delegates xnnpack",
    ].join(" ");
    const { include: rows } = await json(`plan ${request} --format matrix`);

    const run = github.addRun();
    const jobs = rows.map((row, index) => [benchmarkJob(row), index === 0 ? "failure" : "success"]);
    jobs.push([benchmarkJob({ ...rows[2], model: "stray" }), "success"]);
    github.setJobs(run, jobs, "failure");

    const { stdout } = await fails(`watch ${run.id} ${request}`, /2 in doubt, 2 passed/);
    const unplaced = stdout.split("Unplaced jobs")[1];
    assert.equal(unplaced.match(/benchmark-on-device/g).length, 3);
  });

  test("Ctrl-C leaves the run going, and says how to come back", async (t) => {
    const { github, start } = await workspace(t);
    const run = github.addRun();

    const { child, output, done } = start(`watch ${run.id} ${REQUEST}`);
    await until(() => output.stderr.includes("queued"));
    child.kill("SIGINT");

    const { stderr } = await done;
    assert.match(stderr, /benchmatrix watch http\S+runs\/100 --models mv3/);
    assert.equal(github.posts.length, 0);
  });

  test("retry follows the second attempt, though the first lingers for a while", async (t) => {
    const { github, ok, fails } = await workspace(t);
    const job = benchmarkJob({ model: "mv3", config: "mps" });
    const run = github.addRun();

    github.setJobs(run, [[job, "timed_out"]], "failure");
    await fails("watch 100", /failed \(timed_out\)/);

    github.onRerun = () => {
      const firstAttempt = { id: 100, run_attempt: 1, status: "completed", conclusion: "failure" };
      github.fault(/GET \/actions\/runs\/100$/, { json: firstAttempt });
      github.setJobs(run, [[job, "success"]], "success");
    };
    await ok("retry 100 --watch", /attempt 2: passed/);

    // A run that has passed can be neither retried nor cancelled.
    await fails("retry 100", /Nothing failed/);
    await fails("cancel 100", /already finished/);

    // A run that is queued can only be cancelled.
    const queued = github.addRun();
    await fails("retry 101", /still queued/);
    await ok("cancel 101");
    assert.equal(queued.conclusion, "cancelled");
  });

  test("reads are retried within a bound", async (t) => {
    const { github, ok, fails } = await workspace(t);
    github.addPassedRun();

    github.fault(/GET/, { status: 503 }, 2);
    await ok("watch 100");

    github.requests = [];
    github.fault(/GET/, { status: 500 }, 99);
    await fails("watch 100", /having trouble/);
    assert.equal(github.requests.length, 4);
  });

  test("neither a redirect nor a Link takes the token to another host", async (t) => {
    const { github, ok, fails } = await workspace(t);
    github.addPassedRun();

    const nextPage = github.blob('{"jobs":[]}');
    github.fault(/jobs/, { json: { jobs: [] }, headers: { link: `<${nextPage}>; rel="next"` } });
    await ok("watch https://elsewhere.invalid/acme/models/actions/runs/100");

    github.fault(/POST/, { status: 307, headers: { location: github.blob("") } });
    await fails("cancel 100", /another host/);

    assert.deepEqual(github.blobAuthorizations, [undefined]);
  });

  test("download takes the newest result artifacts and no others", async (t) => {
    const { github, ok, fails, read, folder } = await workspace(t);
    const run = github.addPassedRun({ file: "cuda-perf.yml" });
    await fails("download 100", /no GitHub artifacts[^]*upload-artifact/);

    github.addArtifact(run, "model-a-b", { "model.pte": "gigabytes" });
    github.addArtifact(run, "results-a-b", { "r.json": "first attempt" });
    github.addArtifact(run, "results-a-b", { "r.json": "second attempt" });
    github.addArtifact(run, "results-bare-b", Buffer.from("[]"));
    await ok("download 100 --output-dir out");

    assert.equal(read("out/results-a-b/r.json"), "second attempt");
    assert.equal(read("out/results-bare-b/results-bare-b.json"), "[]");
    assert.deepEqual(github.blobAuthorizations, [undefined, undefined]);

    // Each bad artifact is reported, and the good ones are still saved.
    github.addArtifact(run, "results-old-b", { a: "" }, { expired: true });
    github.addArtifact(run, "results-gone-b", { a: "" }, { gone: true });
    github.addArtifact(run, "results-slip-b", { "../../escaped": "" });
    github.addArtifact(run, "results-huge-b", { a: "" }, { size_in_bytes: 2 ** 31 });
    await fails(
      "download 100 --output-dir again",
      /old-b has expired[^]*410[^]*leads outside[^]*over the limit/,
    );

    assert.deepEqual(readdirSync(join(folder, "again")), ["results-a-b", "results-bare-b"]);
    assert.ok(!existsSync(join(folder, "escaped")));
  });
});
