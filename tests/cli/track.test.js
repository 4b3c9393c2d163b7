// `track`, as a step of a workflow that has no catalog.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { project } from "../support/act.js";
import { temporaryFolder } from "../support/cli.js";
import { sha } from "../support/github.js";
import { openPullRequest } from "../support/pull-request.js";
import { wobble } from "../support/records.js";

/** As many as it takes for one run to get a verdict. */
const PUSHES = 8;

async function repository(t) {
  const space = await project(t, { from: temporaryFolder(t) });
  const measure = (value, path = "out.json", name = "sort") =>
    space.write(path, [{ name, unit: "ms", value }]);

  async function pushes(level, env) {
    for (let push = 0; push < PUSHES; push++) {
      space.commit(`Push ${push}`);
      measure(level * wobble(push));
      await space.asJobOn("push", {}, env).ok("track out.json", /Stored the results/);
    }
    return space.git("rev-parse", "HEAD");
  }

  const dataTip = () => space.git("-C", space.remote, "rev-parse", "benchmark-data");
  return { ...space, measure, pushes, dataTip };
}

describe("track", { concurrency: 2 }, () => {
  test("a pull request is set against its base, and never stored", async (t) => {
    const { asJobOn, commit, dataTip, git, github, measure, pushes, read } = await repository(t);
    const base = await pushes(10);
    const tip = dataTip();

    git("switch", "-q", "-c", "feature");
    const head = commit("Slow down");
    git("switch", "-q", "--detach", base);
    git("merge", "-q", "--no-ff", "-m", "Merge", head);
    // The event names an older base than the merge has, and the fork calls its branch main.
    const { pushed } = openPullRequest(github, { base: sha("stale"), head });
    const env = { GITHUB_HEAD_REF: "main", GITHUB_STEP_SUMMARY: "summary.md" };
    const job = asJobOn("pull_request", pushed, env);

    measure(10);
    await job.ok("track out.json --comment news", /No change/);
    assert.deepEqual(github.comments, []);

    measure(15);
    assert.equal((await job.run("track out.json --comment news --fail-on regressed")).code, 3);
    const commits = `Head ${head.slice(0, 7)} against base ${base.slice(0, 7)}`;
    assert.match(github.comments[0].body, new RegExp(`### Regressed.*\n\n- ${commits}`));

    measure(10);
    await job.ok("track out.json --comment news");
    assert.match(github.comments[0].body, /### No change/);

    github.isReadOnly = true;
    measure(5);
    await job.ok("track out.json --fail-on regressed", /only in the summary/);
    assert.match(read("summary.md"), /### Improved/);

    for (const event of ["issue_comment", "workflow_run", "merge_group"]) {
      await asJobOn(event).ok("track out.json", /not stored/);
    }
    await asJobOn("push", {}, { GITHUB_SHA: base }).ok("track out.json", /not stored/);
    assert.deepEqual([dataTip(), github.comments.length], [tip, 1]);
  });

  test("another branch's pushes are no part of the default branch's history", async (t) => {
    const { asJobOn, commit, measure, pushes } = await repository(t);
    await pushes(20, { GITHUB_REF_NAME: "slow" });

    commit("The first of main");
    measure(10);
    await asJobOn("push").ok("track out.json", /Nothing to compare with/);

    commit("The first of a new branch");
    const job = asJobOn("push", {}, { GITHUB_REF_NAME: "new" });
    await job.ok("track out.json", /'new' has too little history, so that of 'main' is used/);
  });

  test("a new branch's first slow push is not its second one's baseline", async (t) => {
    const { asJobOn, commit, measure, pushes } = await repository(t);
    await pushes(10);

    for (const push of ["first", "second"]) {
      commit(`The ${push} push`);
      measure(20);
      await asJobOn("push", {}, { GITHUB_REF_NAME: "new" }).ok("track out.json", /1 regressed/);
    }
  });

  test("what the default branch did later is no part of an older commit's verdict", async (t) => {
    const { asJobOn, commit, git, github, measure, pushes } = await repository(t);
    const base = await pushes(10);
    await pushes(5);

    git("switch", "-q", "--force", "-c", "old", base);
    const head = commit("Change nothing");
    github.mergeBase = base;
    measure(10);
    const push = asJobOn("push", {}, { GITHUB_REF_NAME: "old" });
    await push.ok("track out.json --fail-on regressed,improved", /up to where the two part/);

    measure(13);
    const { pushed } = openPullRequest(github, { base, head });
    await asJobOn("pull_request", pushed).ok("track out.json", /1 regressed/);
  });

  test("the jobs of a matrix push at once, and each keeps its series and comment", async (t) => {
    const { asJobOn, commit, github, measure, scratch } = await repository(t);
    const rows = [1, 2, 3, 4, 5, 6, 7];
    const trackAll = (job) => {
      const track = (n) => job.json(`track ${n}.json --row {"n":${n}} --format json`);
      return Promise.all(rows.map(track));
    };
    for (const n of rows) measure(n, `${n}.json`);

    const base = commit("Start");
    await trackAll(asJobOn("push"));

    const { pushed } = openPullRequest(github, { base, head: commit("Change") });
    const job = asJobOn("pull_request", pushed);
    const verdicts = await trackAll(job);
    assert.deepEqual(
      verdicts.map(({ series }) => series.map(({ device, base }) => [device, Math.round(base)])),
      rows.map((n) => [[`bench (n=${n})`, n]]),
    );
    assert.equal(github.comments.length, rows.length);

    await job.ok("track 1.json", /Nothing is stored under 'bench' yet.*'bench \(n=1\)'/);
    await job.ok(`pull ${scratch}/store`);
    assert.equal((await job.json(`history ${scratch}/store --format json`)).series.length, 7);
  });

  test("an imported history is the first push's baseline", async (t) => {
    const { asJobOn, commit, measure, scratch, withEnv, write } = await repository(t);
    const runs = Array.from({ length: 20 }, (_, day) => ({
      commit: { id: sha(`old ${day}`) },
      date: Date.UTC(2024, 0, day + 1),
      tool: "customSmallerIsBetter",
      benches: [{ name: "sort", unit: "ms", value: 10 * wobble(day) }],
    }));
    write("data.js", `window.BENCHMARK_DATA = ${JSON.stringify({ entries: { Linux: runs } })}`);
    commit("Start");

    const step = '--name bench --row {"os":"linux"}';
    await withEnv({ PATH: process.env.PATH, GITHUB_ACTIONS: "true" }).ok(
      `collect data.js --suite Linux ${step} --store ${scratch}/store --push`,
    );

    measure(15);
    await asJobOn("push").ok(`track out.json ${step}`, /Regressed. 1 series/);
    await asJobOn("push").fails("track data.js", /a whole history/);
  });

  test("what can't be done is said, after any verdict", async (t) => {
    const { asJobOn, commit, fails, measure, remote } = await repository(t);
    commit("Start");
    measure(10);
    const job = asJobOn("push");

    await fails("track out.json --name bench", /for a step of a workflow/);
    await job.fails("track absent.json", /absent.json/);

    writeFileSync(join(remote, "hooks/pre-receive"), "#!/bin/sh\nexit 1\n", { mode: 0o755 });
    await job.fails("track out.json", /1 new[^]*contents: write/);
  });

  test("with no catalog, the repository and the names are the user's own", async (t) => {
    const { git, github, read, withEnv, write } = await repository(t);
    git("remote", "set-url", "origin", "git@localhost:acme/models.git");
    const { ok } = withEnv({ PATH: process.env.PATH, GITHUB_REPOSITORY: "" });

    await ok(`cancel ${github.addRun().id}`);
    const request = "dispatch --dry-run --branch main --android --models mv3";
    await ok(request, /"repo": "acme\/models"/);
    await ok(`${request} --catalog executorch`, /"repo": "pytorch\/executorch"/);

    write("v3.json", { metric: { name: "time", benchmark_values: [1] } });
    const { stdout } = await ok("collect v3.json --store store --time 2026-01-01");
    assert.doesNotMatch(read(stdout.trim()), /executorch/i);
  });
});
