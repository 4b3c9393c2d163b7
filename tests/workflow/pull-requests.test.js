// A pull request's label and comments, through the workflows that `init` writes.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { WORKFLOW, project } from "../support/act.js";
import { FORK, openPullRequest } from "../support/pull-request.js";

const REQUEST = "/benchmark --models mlp_small --configs int8";

/** A pull request whose head reports half as much again. The default branch is checked out. */
async function slowerPullRequest(t, from) {
  const space = await project(t);
  const { commit, edit, git, github, read } = space;
  const report = (time) => edit("benchmarks/bench.py", /(?<="benchmark_values": )[^}]+/, time);
  edit("benchmatrix.toml", "[suites.nightly]", '$&\nconfigs = ["fp32"]');
  edit("benchmatrix.toml", /(?<=\[suites.nightly\]\n.*\n).*/, 'models = ["mlp_large"]');

  report("[10]");
  const base = commit("Start");
  git("switch", "-q", "-c", "feature");
  report("[15]");
  const head = commit("Slow down");
  git("switch", "-q", "main");

  github.files[WORKFLOW] = read(WORKFLOW);
  github.files["benchmatrix.toml"] = read("benchmatrix.toml");

  function assertVerdict(model) {
    const { body } = github.comments.at(-1);
    const commits = `Head ${head.slice(0, 7)} against base ${base.slice(0, 7)}`;

    assert.match(body, /^<!-- benchmatrix compare Benchmark -->\n### Regressed. 1 series/);
    assert.ok(body.includes(commits) && body.includes(model), body);
    assert.equal(git("ls-remote", "origin"), "", "nothing is stored");
  }
  return { ...space, ...openPullRequest(github, { base, head, from }), assertVerdict };
}

describe("pull requests under act", { concurrency: 3 }, () => {
  test("a comment starts a run, unless it is a stranger's", async (t) => {
    const { act, assertVerdict, commented, git, github } = await slowerPullRequest(t);

    const refused = await act("issue_comment", { payload: commented("stranger", REQUEST) });
    assert.match(refused.log, /stranger has no write access/);
    assert.deepEqual(github.posts, []);

    const asked = await act("issue_comment", { payload: commented("maintainer", REQUEST) });
    assert.equal(asked.code, 0, asked.log);
    const [run] = github.runs;
    assert.ok(github.comments[0].body.includes(run.html_url));

    git("switch", "-q", run.head_branch);
    await act("workflow_dispatch", { inputs: run.inputs });
    assertVerdict("mlp_small");
  });

  test("the label starts one, and no other label does", async (t) => {
    const { act, assertVerdict, git, labelled } = await slowerPullRequest(t);
    git("switch", "-q", "feature");

    const other = await act("pull_request", { payload: labelled("maintainer", "docs") });
    assert.doesNotMatch(other.log, /Run Main/);
    assert.equal(other.code, 0, other.log);

    const { code, log } = await act("pull_request", { payload: labelled("maintainer") });
    assert.equal(code, 1, log);
    assertVerdict("mlp_large");
  });

  test("a fork runs only on the label, with no write, and still gets its verdict", async (t) => {
    const space = await slowerPullRequest(t, FORK);
    const { act, assertVerdict, commented, git, github, labelled, runEnded } = space;

    await act("issue_comment", { payload: commented("maintainer", REQUEST) });
    assert.match(github.comments[0].body, /waits for a label/);
    assert.deepEqual(github.runs, []);

    git("switch", "-q", "feature");
    github.isReadOnly = true;
    const run = await act("pull_request", { payload: labelled("maintainer") });
    assert.match(run.log, /1 regressed/);
    assert.equal(github.posts.length, 1);

    git("switch", "-q", "main");
    github.isReadOnly = false;
    const relay = await act("workflow_run", { payload: runEnded(run.id) });
    assert.equal(relay.code, 0, relay.log);
    assertVerdict("mlp_small");
  });
});
