// From a bad night to its commit, through the workflow that `init` writes.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { project } from "../support/act.js";

const CATALOG = "benchmatrix.toml";
/** As many as it takes before a step is looked for. */
const QUIET_NIGHTS = 5;

/** Reports the number in `level`, times what the machine adds, with a little random noise. */
const MEASURE_SCRIPT = `noise=$(od -An -N1 -tu1 /dev/urandom)
value=$(($(cat level) * \${SLOWDOWN:-1} * 1000 + noise))
echo '{"metric": {"name": "latency(ms)", "benchmark_values": ['"$value"']}}' >"$BENCH_RESULTS"
`;

/** A project with one cell, and quiet nights on its data branch. */
async function withHistory(t) {
  const space = await project(t);
  const { commit, edit, write } = space;
  edit(CATALOG, /^export = .*\nmeasure = .*/m, 'export = "true"\nmeasure = "sh measure.sh"');
  edit(CATALOG, /(?<=\[suites.nightly\]\n).*/, 'models = ["mlp_small"]\nconfigs = ["fp32"]');
  write("measure.sh", MEASURE_SCRIPT);
  write("level", "10");

  // These take the workflow's two steps that matter, without the minute that act would add.
  for (let night = 1; night < QUIET_NIGHTS; night++) {
    const { ok } = space.asJobOf(commit(`Quiet ${night}`));
    await ok(`run --suite nightly --store ${space.scratch}/results`);
    await ok(`collect ${space.scratch}/results --store ${space.scratch}/store --push`);
  }
  commit("The last quiet night");
  const quiet = await space.act("schedule");
  assert.equal(quiet.code, 0, quiet.log);

  async function stored(command) {
    const { json, ok } = space.asJobOf("");
    await ok(`pull ${space.scratch}/store`);
    return json(`${command} ${space.scratch}/store --format json`);
  }
  return { ...space, stored };
}

/** Eight commits, of which the third is slow. */
function plantSlowCommit({ commit, git, write }) {
  const good = git("rev-parse", "HEAD");
  const commits = [1, 2, 3, 4, 5, 6, 7, 8].map((number) => {
    if (number === 3) write("level", "15");
    return commit(number === 3 ? "Check every weight twice" : `Tidy ${number}`);
  });
  return { good, culprit: commits[2], bad: commits.at(-1) };
}

describe("nights under act", { concurrency: 2 }, () => {
  test("a slow commit is confirmed, found, reported once, and closed by its revert", async (t) => {
    const space = await withHistory(t);
    const { act, commit, git, github, stored } = space;
    const { good, culprit, bad } = plantSlowCommit(space);

    const first = await act("schedule");
    assert.match(first.log, /confirm, then bisect +tonight[^]* is confirmed[^]*Found /);
    assert.equal(first.code, 1);

    const [issue] = github.issues;
    assert.ok(issue.body.includes(`/compare/${good}...${bad}`), issue.body);
    assert.match(
      issue.body,
      new RegExp(`Culprit: .*/commit/${culprit}.* Check every weight twice`),
    );
    assert.match(issue.body, /benchmatrix pull (\S+)\n +benchmatrix accept \w+ --history \1 /);

    commit("Another day");
    const second = await act("schedule");
    assert.match(second.log, /0 investigations tonight/);
    assert.deepEqual([second.code, issue.state], [1, "open"]);

    git("revert", "--no-edit", culprit);
    let nights = QUIET_NIGHTS + 2;
    let last;
    while (issue.state === "open" && nights < QUIET_NIGHTS + 6) {
      commit("A day after the revert");
      last = await act("schedule");
      nights += 1;
    }
    assert.deepEqual([issue.state, issue.state_reason], ["closed", "completed"]);
    assert.equal(last.code, 0, last.log);
    assert.equal(github.issues.length, 1);

    const { series } = await stored("history");
    assert.deepEqual(
      series.map(({ runs }) => runs),
      [nights],
      "the series has its nights, and none of the investigation's runs",
    );
  });

  test("a slow machine is no alert, and leaves the night green", async (t) => {
    const { act, commit, github, stored } = await withHistory(t);

    commit("Change nothing");
    const { code, log } = await act("schedule", { env: { SLOWDOWN: 2 } });
    assert.match(log, /confirm, then bisect/);
    assert.equal(code, 0, log);

    const { alerts } = await stored("alerts");
    assert.match(alerts[0].state, /dismissed|machine_changed/);
    assert.deepEqual(github.issues, []);
  });

  test("what doesn't fit the budget waits, and a person can dispatch it", async (t) => {
    const space = await withHistory(t);
    const { act, edit, github, stored } = space;
    edit(CATALOG, 'night = "2h"', 'night = "30s"');
    const { good, culprit, bad } = plantSlowCommit(space);

    const night = await act("schedule");
    assert.match(night.log, /waits, since it needs[^]*1 suspected/);
    assert.equal(night.code, 0, night.log);

    // The branch is fast again, so only a run of the two named commits shows the change.
    space.write("level", "10");
    space.commit("Speed up");
    const inputs = { models: "mlp_small", configs: "fp32", against: good, head: bad };

    await act("workflow_dispatch", { inputs });
    assert.equal((await stored("alerts")).alerts[0].state, "confirmed");
    assert.doesNotMatch(github.issues[0].body, /Culprit/);

    const bisection = await act("workflow_dispatch", { inputs: { ...inputs, options: "bisect" } });
    assert.equal(bisection.code, 0, bisection.log);
    assert.ok(github.issues[0].body.includes(`/commit/${culprit}`), bisection.log);
  });
});
