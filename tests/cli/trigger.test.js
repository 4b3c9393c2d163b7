// `trigger`, on what people write in a pull request's comments.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { WORKFLOW, project } from "../support/act.js";
import { refusal, sha } from "../support/github.js";
import { FORK, openPullRequest } from "../support/pull-request.js";

async function withPullRequest(t, from) {
  const space = await project(t);
  const { asJobOn, commit, github, read } = space;
  commit("Start");
  github.files[WORKFLOW] = read(WORKFLOW);

  const events = openPullRequest(github, { base: sha("main"), head: sha("feature"), from });
  const comment = (login, body) => asJobOn("issue_comment", events.commented(login, body));
  const label = (login) => asJobOn("pull_request", events.labelled(login));
  return { ...space, comment, events, label };
}

describe("trigger", { concurrency: 2 }, () => {
  test("only the first line counts, and it is read as flags", async (t) => {
    const { comment, github } = await withPullRequest(t);
    github.mergeBase = sha("older");

    await comment("maintainer", "/benchmarks look slow").ok("trigger", /asks for no benchmark/);
    const body = '/Benchmark  --models "mlp_small, MLP_large" --repeat=6 \r\nPlease --help';
    await comment("maintainer", body).ok("trigger");

    const [{ inputs, head_branch }, ...others] = github.runs;
    assert.deepEqual([head_branch, others], ["feature", []]);
    assert.deepEqual(
      [inputs.models, inputs.repeat, inputs.against, inputs.head, inputs.pr],
      ["mlp_small,mlp_large", "6", sha("older"), undefined, "7"],
    );
  });

  test("a request that can't be run is answered, in one comment", async (t) => {
    const { comment, folder, github } = await withPullRequest(t);
    const cases = {
      "--models mlp_smal": /mlp_small/,
      "--models $(touch ran)": /unexpected argument/,
      "--models 'open": /quote is left open/,
      "--repo other/models": /unexpected argument/,
      "--head abcdef1": /Leave out/,
      "--options bisect": /Leave out/,
    };

    for (const [flags, reason] of Object.entries(cases)) {
      await comment("maintainer", `/benchmark ${flags}`).fails("trigger", reason);
      assert.match(github.comments.at(-1).body, reason);
    }
    assert.deepEqual([github.runs, github.comments.length], [[], 1]);
    assert.ok(!existsSync(join(folder, "ran")));
  });

  test("access that can't be looked up is none", async (t) => {
    const { comment, github, label } = await withPullRequest(t);

    await label("stranger").fails("trigger", /no write access/);
    github.fault(/permission/, refusal(404, "stranger is not a user"));
    await comment("stranger", "/benchmark").fails("trigger", /no write access/);
    github.fault(/permission/, refusal(403, "Resource not accessible by integration"));
    await comment("maintainer", "/benchmark").fails("trigger", /look up what maintainer may do/);

    assert.deepEqual(github.posts, []);
  });

  test("a label runs the last request that was accepted, and no stranger's", async (t) => {
    const { comment, github, label } = await withPullRequest(t, FORK);
    await label("maintainer").ok("trigger", /name=models::mlp_small,mlp_large\n/);

    await comment("maintainer", "/benchmark --models mlp_small").ok("trigger", /waits for a label/);
    await comment("maintainer", "/benchmark --modles x").fails("trigger");
    const [answer] = github.comments;
    const body = answer.body.replace("mlp_small", "mlp_large");
    github.comments.push({ id: 1, user: { login: "stranger" }, body });

    const { stdout } = await label("maintainer").ok("trigger", /name=models::mlp_small\n/);
    assert.ok(stdout.includes(`name=head::${sha("feature")}`));
    assert.deepEqual(github.runs, []);
  });

  test("a fork's run that nobody asked for gets no comment", async (t) => {
    const { asJobOn, events, github } = await withPullRequest(t, FORK);
    const ended = asJobOn("workflow_run", events.runEnded(1));
    await ended.ok("trigger", /name=pr::7/);

    github.pulls[7].labels = [];
    await ended.ok("trigger", /no open pull request with the label/);
  });
});
