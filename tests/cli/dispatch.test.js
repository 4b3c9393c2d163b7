import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { workspace } from "../support/cli.js";
import { REPO, TOKEN, sha, workflowYaml } from "../support/github.js";

const ANDROID = "dispatch --branch main --android --models mv3";
const ANDROID_FILE = ".github/workflows/android-perf.yml";
const WITH_NONCE = workflowYaml(["models", "devices", "benchmark_configs", "nonce"], "run-name: Perf ${{ inputs.nonce }}\n");
const refusal = (status, message, headers) => ({ status, json: { message }, headers });

describe("dispatch", { concurrency: 12 }, () => {
  for (const [kind, prefix, posts] of [["2022", "", 1], ["2026", "", 1], ["silent", "", 1], ["ghes", "/api/v3", 2]]) {
    test(`a ${kind} server gets canonical names, and starts one run`, async (t) => {
      const { github, ok } = await workspace(t, prefix);
      github.kind = kind;
      const { stdout, stderr } = await ok("dispatch --branch main --android --models MV3;dl3 --devices Samsung_Galaxy_S22 --benchmark-configs QNN_Q8");
      assert.deepEqual(github.runs.map((run) => run.inputs), [{ models: "mv3,dl3", devices: "samsung_galaxy_s22+public", benchmark_configs: "qnn_q8" }]);
      assert.equal(stdout, `${github.runs[0].html_url}\n`);
      assert.equal(github.posts.length, posts);
      assert.equal(/guess/.test(stderr), ["silent", "ghes"].includes(kind));
    });
  }

  test("a dry run makes no request, and nothing is sent that doesn't plan", async (t) => {
    const { github, json, fails, run } = await workspace(t);
    const [sent] = await json(`${ANDROID} --dry-run`);
    assert.deepEqual(sent, { repo: REPO, workflow: "android-perf.yml", ref: "main", inputs: { models: "mv3", devices: "samsung_galaxy_s22+public" } });
    assert.equal((await run("dispatch --android --models mv3")).code, 2);
    await fails("dispatch --android --branch main", /names no model/);
    assert.equal(github.requests.length, 0);
    await fails(`${ANDROID} --configs mps`, /Unsupported config 'mps'/);
    await fails("dispatch --branch main --models mv3", /names no platform/);
    await fails(`${ANDROID},mv2 --exclude mv2:qnn_q8:*`, /nearest requests[^]*--models mv2 .*--configs xnnpack_q8 /);
    await fails(`${ANDROID} --against feature`, /no inputs for an A\/B run[^]*Add the inputs `against` and `repeat`/);
    assert.equal(github.posts.length, 0);
  });

  test("both platforms start both workflows, a second apart", async (t) => {
    const { github, ok } = await workspace(t);
    await ok(`${ANDROID} --ios --configs qnn_q8,mps`);
    assert.deepEqual(github.runs.map((run) => [run.path.split("/").pop(), run.inputs.benchmark_configs]), [["android-perf.yml", "qnn_q8"], ["apple-perf.yml", "mps"]]);
    assert.ok(github.posts[1].time - github.posts[0].time >= 990);
  });

  test("where the second workflow fails, the first is named", async (t) => {
    const { github, fails } = await workspace(t);
    github.fault(/POST .*apple/, refusal(403, "Resource not accessible by integration"));
    await fails(`${ANDROID} --ios`, /android-perf.yml did start.*runs\/100/);
  });

  for (const [status, message, next] of [
    [422, 'Unexpected inputs provided: ["x"]', /doesn't declare that input/],
    [422, "No ref found for: x", /fork's branch must be pushed/],
    [422, "Workflow does not have 'workflow_dispatch' trigger", /Add `workflow_dispatch:`/],
    [422, "Cannot trigger a 'workflow_dispatch' on a disabled workflow", /Enable the workflow/],
    [422, "Required input 'x' not provided", /Give that input a value/],
    [403, "Resource not accessible by personal access token", /lacks a permission.*Actions/],
    [403, "Must have admin rights to Repository.", /write access/],
    [404, "Not Found", /token can see/],
    [401, `Bad credentials: ${TOKEN}`, /expired/],
  ]) {
    test(`${status} "${message.slice(0, 15)}" has a next step`, async (t) => {
      const { github, fails } = await workspace(t);
      github.fault(/POST/, refusal(status, message), 9);
      await fails(ANDROID, next);
      assert.equal(github.posts.length, 1);
    });
  }

  test("a missing branch, workflow, trigger or input is found before sending", async (t) => {
    const { github, fails } = await workspace(t);
    await fails("dispatch --branch mian --android --models mv3", /no branch or tag 'mian'/);
    await fails("dispatch --branch featur --android --models mv3", /Did you mean 'feature'/);
    await fails(`dispatch --branch ${sha("main")} --android --models mv3`, /not from a commit/);
    await fails(`${ANDROID} --workflow other.yml`, /has no workflow other.yml/);
    await fails(`${ANDROID} --repo acme/private`, /token can see acme\/private/);
    for (const [yaml, pattern] of [
      ["on: [push]", /no workflow_dispatch trigger/],
      ["on: [", /not usable YAML/],
      [workflowYaml(["models", "devices", "size: { required: true }"]), /requires the input 'size'/],
      [workflowYaml(["devices"]), /doesn't declare models/],
    ]) {
      github.files[`main:${ANDROID_FILE}`] = yaml;
      await fails(ANDROID, pattern);
    }
    github.disabled.push("android-perf.yml");
    await fails(ANDROID, /is disabled/);
    github.fault(/git\/ref/, refusal(409, "Git Repository is empty."));
    await fails(ANDROID, /is empty/);
    assert.equal(github.posts.length, 0);
  });

  test("only declared inputs are sent, and a default can't change the request", async (t) => {
    const { github, ok } = await workspace(t);
    github.files[ANDROID_FILE] = workflowYaml(["models", "benchmark_configs: { default: qnn_q8 }"]);
    await ok(ANDROID);
    assert.deepEqual(github.runs[0].inputs, { models: "mv3", benchmark_configs: "xnnpack_q8,qnn_q8" });
  });

  test("a check that the token may not make is a warning", async (t) => {
    const { github, ok } = await workspace(t);
    github.fault(/GET/, refusal(403, "Resource not accessible by personal access token"), 99);
    await ok(ANDROID, /warning: .*Going on without that check/);
    assert.equal(github.runs.length, 1);
  });

  test("someone's run is cancelled only with --force", async (t) => {
    const { github, ok, fails } = await workspace(t);
    github.addRun({ status: "completed", conclusion: "success" });
    github.addRun({ status: "in_progress", head_sha: sha("older") });
    await ok(ANDROID);
    github.runs[2].actor.login = "colleague";
    await fails(ANDROID, /cancel colleague's run.*runs\/102[^]*--force/);
    await ok(`${ANDROID} --force`);
    assert.equal(github.posts.length, 2);
  });

  test("a pull request gives its branch, and a fork the way round", async (t) => {
    const { github, ok, fails } = await workspace(t);
    const side = (ref, full_name) => ({ ref, sha: sha(ref), repo: { full_name } });
    github.pulls = { 1: { head: side("feature", REPO), base: side("main", REPO) }, 2: { head: side("main", "fork/models"), base: side("main", REPO) } };
    await fails("dispatch --pr 2 --ios --models mv3", /from a fork[^]*git fetch origin pull\/2\/head/);
    await ok("dispatch --pr 1 --ios --models mv3");
    assert.deepEqual(github.runs.map((run) => run.head_branch), ["feature"]);
  });

  test("the branch's catalog outranks the local one, and an A/B base is pinned", async (t) => {
    const { github, ok, read } = await workspace(t);
    await ok("init");
    github.files[".github/workflows/benchmatrix.yml"] = read(".github/workflows/benchmatrix.yml");
    github.files["feature:benchmatrix.toml"] = read("benchmatrix.toml").replace('"mlp_large"', '"mlp_large", "Added"');
    await ok("dispatch --branch feature --models added,mlp_small --exclude added:int8:* --against main --repeat 3", /differs from the one on 'feature'[^]*18 jobs/);
    const { nonce, ...inputs } = github.runs[0].inputs;
    assert.match(nonce, /^\w{8}$/);
    const wanted = { models: "Added,mlp_small", devices: "linux", configs: "fp32,int8", exclude: "Added:int8:linux", options: "skip-unsupported" };
    assert.deepEqual(inputs, { ...wanted, against: sha("main"), repeat: "3" });
    await ok("dispatch --branch feature --models mlp_small");
  });

  for (const [name, yaml] of [["with a nonce each gets their own run", WITH_NONCE], ["without one neither is told a wrong run", undefined]]) {
    test(`two people dispatch at once: ${name}`, async (t) => {
      const { github, ok } = await workspace(t);
      github.kind = "silent";
      github.files[ANDROID_FILE] = yaml ?? github.files[ANDROID_FILE];
      const both = {};
      both.promise = new Promise((resolve) => (both.resolve = resolve));
      github.fault(/POST/, async (usual) => (github.posts.length === 2 && both.resolve(), await both.promise, usual()), 2);
      const models = ["mv3", "mv2"];
      const results = await Promise.all(models.map((model) => ok(`dispatch --branch main --android --force --models ${model}`)));
      results.forEach(({ stdout, stderr }, index) => {
        if (yaml) assert.equal(stdout.trim(), github.runs.find((run) => run.inputs.models === models[index]).html_url);
        else assert.match(stdout + stderr, /workflows\/android-perf.yml\n[^]*several runs started at once/);
      });
    });
  }

  test("a run that isn't listed is a warning and a link", async (t) => {
    const { github, ok } = await workspace(t);
    Object.assign(github, { kind: "silent", onDispatch: (run) => (run.unlisted = true) });
    await ok(ANDROID, /actions\/workflows\/android-perf.yml\n[^]*not listed yet/);
  });

  for (const [name, answer] of [["a 502", () => refusal(502, "Bad Gateway")], ["a timeout", () => new Promise(() => {})]]) {
    test(`after ${name} the POST is not repeated, and its run is found`, async (t) => {
      const { github, ok } = await workspace(t);
      github.files[ANDROID_FILE] = WITH_NONCE;
      github.fault(/POST/, (usual) => (usual(), answer()));
      await ok(ANDROID, /runs\/100[^]*the run did start/, { BENCHMATRIX_TIMEOUT: "4" });
      assert.equal(github.posts.length, 1);
    });
  }

  test("after a 502 with no run, the outcome is called unknown", async (t) => {
    const { github, fails } = await workspace(t);
    github.fault(/POST/, refusal(502, "Bad Gateway"));
    await fails(ANDROID, /unknown whether the run started/);
    assert.equal(github.posts.length, 1);
  });

  test("both rate limits are waited out, within a bound", async (t) => {
    const { github, ok, fails } = await workspace(t);
    const spent = (seconds) => refusal(403, "API rate limit exceeded", { "x-ratelimit-remaining": 0, "x-ratelimit-reset": Math.ceil(Date.now() / 1000) + seconds });
    github.fault(/GET/, () => spent(1));
    github.fault(/POST/, refusal(429, "You have exceeded a secondary rate limit", { "retry-after": 2 }));
    await ok(ANDROID, /rate limit is reached; waiting/);
    assert.ok(github.requests[1].time - github.requests[0].time >= 1000 && github.posts[1].time - github.posts[0].time >= 1990);
    assert.equal(github.runs.length, 1);
    github.fault(/GET/, spent(1770));
    await fails(ANDROID, /Try again in 30 min/);
  });

  test("the token comes from GITHUB_TOKEN, GH_TOKEN, then gh", async (t) => {
    const { github, ok, fails, write } = await workspace(t);
    await fails(`${ANDROID} --force`, /give a token/, { GITHUB_TOKEN: "" });
    await ok(`${ANDROID} --force`, undefined, { GH_TOKEN: "not-this-one" });
    await ok(`${ANDROID} --force`, undefined, { GITHUB_TOKEN: "", GH_TOKEN: TOKEN });
    write("bin/gh", `#!/bin/sh\n[ "$1 $2" = "auth token" ] && echo ${TOKEN}\n`, { mode: 0o755 });
    await ok(`${ANDROID} --force`, undefined, { GITHUB_TOKEN: "" });
    await fails(ANDROID, /holds a space/, { GITHUB_TOKEN: `${TOKEN}\nX: y` });
    assert.equal(github.runs.length, 3);
    assert.ok(github.requests.every((request) => !request.url.href.includes(TOKEN)));
  });
});
