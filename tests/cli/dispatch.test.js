// What `dispatch` sends, and what it checks first.
import assert from "node:assert/strict";
import { basename } from "node:path";
import { describe, test } from "node:test";
import { workspace } from "../support/cli.js";
import { REPO, TOKEN, refusal, sha } from "../support/github.js";
import { workflowYaml } from "../support/workflows.js";

const DISPATCH = "dispatch --branch main --android --models mv3";
const ANDROID_WORKFLOW = ".github/workflows/android-perf.yml";

describe("what dispatch sends", { concurrency: 12 }, () => {
  const servers = [
    { kind: "2022", posts: 1, guessesRun: false },
    { kind: "2026", posts: 1, guessesRun: false },
    { kind: "silent", posts: 1, guessesRun: true },
    { kind: "ghes", apiPrefix: "/api/v3", posts: 2, guessesRun: true },
  ];
  for (const { kind, apiPrefix, posts, guessesRun } of servers) {
    test(`a ${kind} server gets canonical names, and starts one run`, async (t) => {
      const { github, ok } = await workspace(t, apiPrefix);
      github.kind = kind;

      const request = "--models MV3;dl3 --devices Samsung_Galaxy_S22 --benchmark-configs QNN_Q8";
      const { stdout, stderr } = await ok(`dispatch --branch main --android ${request}`);

      const inputs = github.runs.map((run) => run.inputs);
      assert.deepEqual(inputs, [
        { models: "mv3,dl3", devices: "samsung_galaxy_s22+public", benchmark_configs: "qnn_q8" },
      ]);
      assert.equal(stdout, `${github.runs[0].html_url}\n`);
      assert.equal(github.posts.length, posts);
      assert.equal(/guess/.test(stderr), guessesRun);
    });
  }

  test("both platforms start both workflows, a second apart", async (t) => {
    const { github, ok } = await workspace(t);

    await ok(`${DISPATCH} --ios --configs qnn_q8,mps`);

    const started = github.runs.map((run) => [basename(run.path), run.inputs.benchmark_configs]);
    assert.deepEqual(started, [
      ["android-perf.yml", "qnn_q8"],
      ["apple-perf.yml", "mps"],
    ]);
    assert.ok(github.posts[1].time - github.posts[0].time >= 990);
  });

  test("only declared inputs are sent, and a default can't change the request", async (t) => {
    const { github, ok } = await workspace(t);
    const declared = ["models", "benchmark_configs: { default: qnn_q8 }"];
    github.files[ANDROID_WORKFLOW] = workflowYaml(declared);

    await ok(DISPATCH);

    assert.deepEqual(github.runs[0].inputs, {
      models: "mv3",
      benchmark_configs: "xnnpack_q8,qnn_q8",
    });
  });

  test("a pull request gives its branch, and a fork the way round", async (t) => {
    const { github, ok, fails } = await workspace(t);
    const side = (ref, repo) => ({ ref, sha: sha(ref), repo: { full_name: repo } });
    github.pulls[1] = { head: side("feature", REPO), base: side("main", REPO) };
    github.pulls[2] = { head: side("main", "fork/models"), base: side("main", REPO) };

    await fails(
      "dispatch --pr 2 --ios --models mv3",
      /from a fork[^]*git fetch origin pull\/2\/head/,
    );
    await ok("dispatch --pr 1 --ios --models mv3");

    const branches = github.runs.map((run) => run.head_branch);
    assert.deepEqual(branches, ["feature"]);
  });

  test("the branch's catalog outranks the local one, and an A/B base is pinned", async (t) => {
    const { github, ok, read } = await workspace(t);
    await ok("init");

    const workflow = ".github/workflows/benchmatrix.yml";
    const branchCatalog = read("benchmatrix.toml").replace('"mlp_large"', '"mlp_large", "Added"');
    github.files[workflow] = read(workflow);
    github.files["feature:benchmatrix.toml"] = branchCatalog;

    const request = "--models added,mlp_small --exclude added:int8:* --against main --repeat 3";
    await ok(`dispatch --branch feature ${request}`, /differs from the one on 'feature'[^]*3 jobs/);

    const { nonce, ...inputs } = github.runs[0].inputs;
    assert.match(nonce, /^\w{8}$/);
    assert.deepEqual(inputs, {
      models: "Added,mlp_small",
      devices: "linux",
      configs: "fp32,int8",
      exclude: "Added:int8:linux",
      options: "skip-unsupported",
      against: sha("main"),
      repeat: "3",
    });

    // The starter's workflow cancels no run, so a second one needs no --force.
    await ok("dispatch --branch feature --models mlp_small");
  });

  test("the token comes from GITHUB_TOKEN, GH_TOKEN, then gh", async (t) => {
    const { github, withEnv, write } = await workspace(t);
    const forced = `${DISPATCH} --force`;

    await withEnv({ GITHUB_TOKEN: "" }).fails(forced, /give a token/);
    await withEnv({ GH_TOKEN: "not-this-one" }).ok(forced);
    await withEnv({ GITHUB_TOKEN: "", GH_TOKEN: TOKEN }).ok(forced);

    write("bin/gh", `#!/bin/sh\n[ "$1 $2" = "auth token" ] && echo ${TOKEN}\n`, { mode: 0o755 });
    await withEnv({ GITHUB_TOKEN: "" }).ok(forced);

    await withEnv({ GITHUB_TOKEN: `${TOKEN}\nX: y` }).fails(DISPATCH, /holds a space/);

    assert.equal(github.runs.length, 3);
    assert.ok(github.requests.every((request) => !request.url.href.includes(TOKEN)));
  });
});

describe("what dispatch checks first", { concurrency: 12 }, () => {
  test("a dry run makes no request, and nothing is sent that doesn't plan", async (t) => {
    const { github, json, fails, run } = await workspace(t);

    const [wouldSend] = await json(`${DISPATCH} --dry-run`);
    assert.deepEqual(wouldSend, {
      repo: REPO,
      workflow: "android-perf.yml",
      ref: "main",
      inputs: { models: "mv3", devices: "samsung_galaxy_s22+public" },
    });

    const withoutBranch = await run("dispatch --android --models mv3");
    assert.equal(withoutBranch.code, 2);
    await fails("dispatch --android --branch main", /names no model/);
    assert.equal(github.requests.length, 0);

    await fails(`${DISPATCH} --configs mps`, /Unsupported config 'mps'/);
    await fails("dispatch --branch main --models mv3", /names no platform/);
    await fails(
      "dispatch --branch main --android --models mv3,mv2 --exclude mv2:qnn_q8:*",
      /nearest requests[^]*--models mv2 .*--configs xnnpack_q8 /,
    );
    await fails(
      `${DISPATCH} --against feature`,
      /no inputs for an A\/B run[^]*Add the inputs `against` and `repeat`/,
    );
    assert.equal(github.posts.length, 0);
  });

  test("a missing branch, workflow, trigger or input is found before sending", async (t) => {
    const { github, fails } = await workspace(t);
    const dispatchOn = (branch) => `dispatch --branch ${branch} --android --models mv3`;

    await fails(dispatchOn("mian"), /no branch or tag 'mian'/);
    await fails(dispatchOn("featur"), /Did you mean 'feature'/);
    await fails(dispatchOn(sha("main")), /not from a commit/);
    await fails(`${DISPATCH} --workflow other.yml`, /has no workflow other.yml/);
    await fails(`${DISPATCH} --repo acme/private`, /token can see acme\/private/);

    const unusableWorkflows = [
      ["on: [push]", /no workflow_dispatch trigger/],
      ["on: [", /not usable YAML/],
      [
        workflowYaml(["models", "devices", "size: { required: true }"]),
        /requires the input 'size'/,
      ],
      [workflowYaml(["devices"]), /doesn't declare models/],
    ];
    for (const [yaml, complaint] of unusableWorkflows) {
      github.files[`main:${ANDROID_WORKFLOW}`] = yaml;
      await fails(DISPATCH, complaint);
    }

    github.disabled.push("android-perf.yml");
    await fails(DISPATCH, /is disabled/);

    github.fault(/git\/ref/, refusal(409, "Git Repository is empty."));
    await fails(DISPATCH, /is empty/);

    assert.equal(github.posts.length, 0);
  });

  test("a check that the token may not make is a warning", async (t) => {
    const { github, ok } = await workspace(t);
    github.fault(/GET/, refusal(403, "Resource not accessible by personal access token"), 99);

    await ok(DISPATCH, /warning: .*Going on without that check/);

    assert.equal(github.runs.length, 1);
  });

  test("someone's run is cancelled only with --force", async (t) => {
    const { github, ok, fails } = await workspace(t);

    // Neither a finished run nor one of another commit is in the way.
    github.addRun({ status: "completed", conclusion: "success" });
    github.addRun({ status: "in_progress", head_sha: sha("older") });
    await ok(DISPATCH);

    github.runs[2].actor.login = "colleague";
    await fails(DISPATCH, /cancel colleague's run.*runs\/102[^]*--force/);
    await ok(`${DISPATCH} --force`);

    assert.equal(github.posts.length, 2);
  });
});
