// The action as one step of a workflow that has no catalog.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { WORKFLOW, project } from "../support/act.js";
import { temporaryFolder } from "../support/cli.js";
import { ROOT } from "../support/paths.js";
import { FORK, openPullRequest } from "../support/pull-request.js";
import { wobble } from "../support/records.js";

const SYSTEMS = ["fast", "slow"];
const OWN_WORKFLOW = `name: Ours
on: [push, pull_request]
jobs:
  bench:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        system: [${SYSTEMS}]
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/benchmatrix
        with:
          results: |
            our results/\${{ matrix.system }}*.json
          fail-on: regressed, failed
`;

test("pushes make a history, and a pull request gets a verdict for each row", async (t) => {
  const space = await project(t, { from: temporaryFolder(t) });
  const { act, asJobOn, commit, git, github, remote, write } = space;
  write(WORKFLOW, OWN_WORKFLOW);
  write(".github/benchmatrix/action.yml", readFileSync(join(ROOT, "action.yml")));

  function commitTimes(...times) {
    for (const [index, value] of times.entries()) {
      write(`our results/${SYSTEMS[index]}.json`, [{ name: "sort", unit: "ms", value }]);
    }
    return commit("Change the times");
  }

  // The earlier pushes take the step's one command, without the time that act would add.
  for (let push = 0; push < 6; push++) {
    commitTimes(10 * wobble(push), 50 * wobble(push));
    const { ok } = asJobOn("push");
    for (const system of SYSTEMS) {
      await ok(["track", `our results/${system}.json`, "--row", JSON.stringify({ system })]);
    }
  }

  let base;
  for (const push of [6, 7]) {
    base = commitTimes(10 * wobble(push), 50 * wobble(push));
    const { code, log } = await act("push");
    assert.equal(log.match(/Stored the results/g)?.length, 2, log);
    assert.equal(code, 0, log);
  }
  const stored = git("-C", remote, "rev-parse", "benchmark-data");

  git("switch", "-q", "-c", "feature");
  const head = commitTimes(15, 50);
  const own = await act("pull_request", {
    payload: openPullRequest(github, { base, head }).pushed,
  });
  assert.equal(own.code, 1, own.log);

  const [fast, slow, ...others] = github.comments.map(({ body }) => body).sort();
  assert.match(fast, new RegExp(`### Regressed[^]*base ${base.slice(0, 7)}[^]*system=fast`));
  assert.match(slow, /### No change[^]*system=slow/);
  assert.deepEqual(others, []);

  github.isReadOnly = true;
  const { pushed } = openPullRequest(github, { base, head: commitTimes(5, 50), from: FORK });
  const fork = await act("pull_request", { payload: pushed });
  assert.match(fork.log, /### Improved/);
  assert.equal(fork.code, 0, fork.log);
  assert.equal(git("-C", remote, "rev-parse", "benchmark-data"), stored);
});
