// What `dispatch` does when GitHub refuses, fails, or doesn't say which run it started.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { workspace } from "../support/cli.js";
import { TOKEN, refusal } from "../support/github.js";
import { workflowYaml } from "../support/workflows.js";

const DISPATCH = "dispatch --branch main --android --models mv3";

/** Has the Android workflow show a nonce in its runs' names, by which each can be found. */
function addNonce(github) {
  const inputs = ["models", "devices", "benchmark_configs", "nonce"];
  const runName = "run-name: Perf ${{ inputs.nonce }}\n";
  github.files[".github/workflows/android-perf.yml"] = workflowYaml(inputs, runName);
}

/** Dispatches two models to a silent server, which starts neither run until both are asked for. */
function dispatchTwoAtOnce({ github, ok }, models) {
  let release;
  const bothHaveAsked = new Promise((resolve) => {
    release = resolve;
  });

  async function waitForTheOther(usual) {
    if (github.posts.length === 2) release();
    await bothHaveAsked;
    return usual();
  }

  github.kind = "silent";
  github.fault(/POST/, waitForTheOther, 2);

  const dispatch = (model) => ok(`dispatch --branch main --android --force --models ${model}`);
  return Promise.all(models.map(dispatch));
}

/** The answer of a primary rate limit that is lifted in so many seconds. */
function rateLimitFor(seconds) {
  const reset = Math.ceil(Date.now() / 1000) + seconds;
  const headers = { "x-ratelimit-remaining": 0, "x-ratelimit-reset": reset };
  return refusal(403, "API rate limit exceeded", headers);
}

describe("a dispatch that is refused", { concurrency: 12 }, () => {
  const refusals = [
    [422, 'Unexpected inputs provided: ["x"]', /doesn't declare that input/],
    [422, "No ref found for: x", /fork's branch must be pushed/],
    [422, "Workflow does not have 'workflow_dispatch' trigger", /Add `workflow_dispatch:`/],
    [422, "Cannot trigger a 'workflow_dispatch' on a disabled workflow", /Enable the workflow/],
    [422, "Required input 'x' not provided", /Give that input a value/],
    [403, "Resource not accessible by personal access token", /lacks a permission.*Actions/],
    [403, "Must have admin rights to Repository.", /write access/],
    [404, "Not Found", /token can see/],
    [401, `Bad credentials: ${TOKEN}`, /expired/],
  ];
  for (const [status, message, nextStep] of refusals) {
    test(`${status} "${message.slice(0, 15)}" has a next step`, async (t) => {
      const { github, fails } = await workspace(t);
      github.fault(/POST/, refusal(status, message), 9);

      await fails(DISPATCH, nextStep);

      assert.equal(github.posts.length, 1);
    });
  }

  test("where the second workflow fails, the first is named", async (t) => {
    const { github, fails } = await workspace(t);
    github.fault(/POST .*apple/, refusal(403, "Resource not accessible by integration"));

    await fails(`${DISPATCH} --ios`, /android-perf.yml did start.*runs\/100/);
  });

  test("both rate limits are waited out, within a bound", async (t) => {
    const { github, ok, fails } = await workspace(t);
    const secondary = refusal(429, "You have exceeded a secondary rate limit", {
      "retry-after": 2,
    });
    github.fault(/GET/, () => rateLimitFor(1));
    github.fault(/POST/, secondary);

    await ok(DISPATCH, /rate limit is reached; waiting/);

    assert.ok(github.requests[1].time - github.requests[0].time >= 1000);
    assert.ok(github.posts[1].time - github.posts[0].time >= 1990);
    assert.equal(github.runs.length, 1);

    github.fault(/GET/, rateLimitFor(1770));
    await fails(DISPATCH, /Try again in 30 min/);
  });
});

describe("a dispatch that isn't told its run", { concurrency: 12 }, () => {
  test("two people dispatch at once: with a nonce each gets their own run", async (t) => {
    const space = await workspace(t);
    const models = ["mv3", "mv2"];
    addNonce(space.github);

    const results = await dispatchTwoAtOnce(space, models);

    for (const [index, model] of models.entries()) {
      const ownRun = space.github.runs.find((run) => run.inputs.models === model);
      assert.equal(results[index].stdout.trim(), ownRun.html_url);
    }
  });

  test("two people dispatch at once: without one neither is told a wrong run", async (t) => {
    const space = await workspace(t);

    const results = await dispatchTwoAtOnce(space, ["mv3", "mv2"]);

    for (const { stdout, stderr } of results) {
      assert.match(
        stdout + stderr,
        /workflows\/android-perf.yml\n[^]*several runs started at once/,
      );
    }
  });

  test("a run that isn't listed is a warning and a link", async (t) => {
    const { github, ok } = await workspace(t);
    github.kind = "silent";
    github.onDispatch = (run) => {
      run.unlisted = true;
    };

    await ok(DISPATCH, /actions\/workflows\/android-perf.yml\n[^]*not listed yet/);
  });

  const lostAnswers = {
    "a 502": refusal(502, "Bad Gateway"),
    "a timeout": new Promise(() => {}),
  };
  for (const [name, lostAnswer] of Object.entries(lostAnswers)) {
    test(`after ${name} the POST is not repeated, and its run is found`, async (t) => {
      const { github, withEnv } = await workspace(t);
      addNonce(github);
      github.fault(/POST/, (startRun) => {
        startRun();
        return lostAnswer;
      });

      await withEnv({ BENCHMATRIX_TIMEOUT: "4" }).ok(DISPATCH, /runs\/100[^]*the run did start/);

      assert.equal(github.posts.length, 1);
    });
  }

  test("after a 502 with no run, the outcome is called unknown", async (t) => {
    const { github, fails } = await workspace(t);
    github.fault(/POST/, refusal(502, "Bad Gateway"));

    await fails(DISPATCH, /unknown whether the run started/);

    assert.equal(github.posts.length, 1);
  });
});
