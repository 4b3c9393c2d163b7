// The workflow that `init` writes, run from start to end.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { FIRST_RELEASE, WORKFLOW, project } from "../support/act.js";
import { BINARY } from "../support/paths.js";

const CATALOG = "benchmatrix.toml";
const EXECUTABLE = { mode: 0o755 };

/** A git hook that refuses one push, after it lands a rival's commit on the same branch. */
const RIVAL_HOOK = `#!/bin/sh
rm "$0"
unset GIT_QUARANTINE_PATH GIT_OBJECT_DIRECTORY
rival=$(git -c user.name=r -c user.email=r@localhost \\
  commit-tree -m Rival -p benchmark-data benchmark-data^{tree})
git update-ref refs/heads/benchmark-data "$rival"
exit 1
`;

/** A stand-in for scripts/build, which writes a page with nothing but its mount point. */
const BUILD_SCRIPT = `#!/bin/sh
dist="$(dirname "$0")/../dist"
mkdir "$dist" && echo '<div data-benchmatrix-page="">' >"$dist/index.html"
`;

/** A stand-in for `cargo install`, whose last argument is the root to install in. */
function cargoScript(logPath) {
  return `#!/bin/sh
for root; do :; done
echo built $(ls -d dist 2>/dev/null) >>"${logPath}"
mkdir -p "$root/bin" && cp "${BINARY}" "$root/bin"
`;
}

/** A repository that stands in for this one, and a Cargo home whose cargo logs each build. */
async function standInSource(t) {
  const { folder, commit, read, write } = await project(t);

  const sources = [
    "Cargo.toml",
    "Cargo.lock",
    "action.yml",
    "src/a",
    "web/a",
    "catalogs/a",
    "starter/a",
  ];
  for (const path of sources) write(path, path);
  write("scripts/build", BUILD_SCRIPT, EXECUTABLE);
  const revision = commit("A stand-in for this project");

  const cargoHome = join(folder, "home");
  write("home/bin/cargo", cargoScript(join(cargoHome, "log")), EXECUTABLE);

  return { url: `file://${folder}#${revision}`, cargoHome, cargoLog: () => read("home/log") };
}

/** Replaces the first line of the nightly suite, which names its models. */
function setNightlySuite({ edit }, toml) {
  edit(CATALOG, /(?<=\[suites.nightly\]\n).*/, toml);
}

/** Has the starter report a fixed time, so that no verdict depends on this machine's speed. */
function reportAlways({ edit }, milliseconds) {
  edit("benchmarks/bench.py", /(?<="benchmark_values": )[^}]+/, `[${milliseconds}]`);
}

/** A cell whose export is a program that needs its run bit, a dotfile and a link. */
const PROGRAM_COMMANDS = `export = "sh export.sh"
measure = '"$BENCH_EXPORT/link"'`;
const EXPORT_SCRIPT = `cp seconds "$BENCH_EXPORT/.seconds"
cd "$BENCH_EXPORT"
echo '#!/bin/sh
[ -L "$0" ] && sleep "$(cat "$BENCH_EXPORT/.seconds")"' >program
chmod +x program
ln -s program link
`;

const ONE_CELL = { models: "mlp_small", configs: "int8" };

/** Commits a base, and on a branch a head that reports half as much again. */
function commitSlowerHead(space) {
  reportAlways(space, 10);
  space.commit("Start");

  space.git("switch", "-q", "-c", "slower");
  reportAlways(space, 15);
  space.commit("Slow down");
}

/** The sides and repeats of the benchmark jobs, in the order that they ran. */
function turnsIn(log) {
  return [...new Set(log.match(/(?<=benchmark )(base|head) \d/g))];
}

describe("the starter workflow under act", { concurrency: 3 }, () => {
  test("on demand, a failed export costs only its own cells, and is in the report", async (t) => {
    const { act, commit, edit } = await project(t);
    edit(CATALOG, '"mlp_large"', '"mlp_large", "unbuilt"');
    commit("Start");

    const inputs = { models: "MLP_small; unbuilt", configs: "fp32" };
    const { code, log } = await act("workflow_dispatch", { inputs });

    assert.match(log, /2 cells: 1 export failed, 1 measured/);
    assert.match(log, /export failed +unbuilt +fp32 +linux/);
    assert.match(log, /mlpsmall-\w{10} benchmark/);
    assert.doesNotMatch(log, /unbuilt-\w{10} benchmark/);
    assert.equal(code, 1);
  });

  test("on a schedule it stores past a refused push, and fails on a silent series", async (t) => {
    const space = await project(t);
    const { act, commit, edit, git, json, remote, write } = space;
    setNightlySuite(space, 'models = ["mlp_small"]');
    commit("Start");

    const first = await act("schedule");
    assert.equal(first.code, 0, first.log);

    writeFileSync(join(remote, "hooks/pre-receive"), RIVAL_HOOK, EXECUTABLE);
    edit(CATALOG, "[suites.nightly]", '[suites.nightly]\nconfigs = ["fp32"]');
    commit("Stop measuring int8");

    const second = await act("schedule");
    assert.match(second.log, /Device time: about/);
    assert.match(second.log, /silent +mlp_small +int8/);
    assert.equal(second.code, 1);

    const subjects = git("-C", remote, "log", "--format=%s", "benchmark-data");
    assert.equal(subjects, "Add the results of run 2\nRival\nAdd the results of run 1");

    write("bundle.json", second.artifact("bundle/results.json"));
    const { series } = await json("history bundle.json --format json");
    const runCounts = series.map(({ config, runs }) => [config, runs]);
    assert.deepEqual(runCounts, [
      ["fp32", 2],
      ["int8", 1],
    ]);
  });

  test("the action builds once from a git URL, and once more for the site", async (t) => {
    const source = await standInSource(t);
    const space = await project(t);
    const { act, commit, edit, folder, json, read } = space;
    setNightlySuite(space, 'models = ["mlp_small"]\nconfigs = ["fp32"]');

    // The deployment is a stand-in that does nothing, so the page is copied out before it.
    edit(WORKFLOW, /run: benchmatrix site .*/, `$& && cp -R "$BENCHMATRIX_TEMP/site" "${folder}"`);
    commit("Start");

    const { code, log } = await act("schedule", {
      vars: { BENCHMATRIX_SOURCE: source.url, BENCHMATRIX_PAGES: "true" },
      bin: join(source.cargoHome, "bin"),
    });
    assert.equal(code, 0, log);
    assert.equal(source.cargoLog(), "built\nbuilt dist\n");

    assert.equal(read("site/benchmatrix.toml"), read(CATALOG));
    assert.equal((await json("history site/results.json --format json")).series.length, 1);
  });

  test("an A/B run is one job a cell, and runs again on a runner that keeps all", async (t) => {
    const { act, commit, edit, git, github, kept, write } = await project(t);
    edit(CATALOG, /^export = .*\nmeasure = .*/m, PROGRAM_COMMANDS);
    edit(CATALOG, "[configs.fp32]", '[metrics."*memory*"]\ntolerance = "90%"\n\n$&');
    // One runner takes one job at a time.
    edit(WORKFLOW, "fail-fast: false", "$&\n      max-parallel: 1");
    write("export.sh", EXPORT_SCRIPT);
    write("seconds", "0.15");
    commit("Start");

    git("switch", "-q", "-c", "slower");
    write("seconds", "0.5");
    commit("Slow down");

    const inputs = { ...ONE_CELL, against: "main", pr: "7" };
    const first = await act("workflow_dispatch", { inputs, keep: true });
    assert.match(first.log, /1 job, 2 exports[^]*both sides in one job, until sure/);
    assert.match(first.log, /1 cell: 1 measured/);
    assert.match(github.comments[0].body, /1 regressed/);
    assert.equal(first.artifactNames().filter((name) => name.startsWith("results-")).length, 1);
    assert.equal(first.code, 1);

    write("seconds", "0");
    commit("Speed up");

    const second = await act("workflow_dispatch", { inputs, keep: true });
    assert.match(github.comments[0].body, /1 improved/);
    assert.equal(second.code, 0, second.log);

    // Nothing that those runs left may stand in for what this head fails to give.
    write("seconds", "never");
    commit("Break it");

    const third = await act("workflow_dispatch", { inputs, keep: true });
    assert.match(third.log, /1 cell: 1 (device failed|partly measured)/);
    assert.match(github.comments[0].body, /failed/);
    assert.doesNotMatch(github.comments[0].body, /regressed|improved/);

    const inWorkspace = (...args) => execFileSync("git", args, { cwd: join(kept, "workspace") });
    assert.equal(String(inWorkspace("status", "--porcelain", "--ignored")), "");
    assert.equal(String(inWorkspace("worktree", "list")).trim().split("\n").length, 1);
  });

  test("without `paired`, the sides are jobs that take turns", async (t) => {
    const space = await project(t);
    space.edit(CATALOG, "paired = true", "paired = false");
    commitSlowerHead(space);

    const inputs = { ...ONE_CELL, against: "main", repeat: "2" };
    const { code, log } = await space.act("workflow_dispatch", { inputs });

    assert.deepEqual(turnsIn(log), ["base 1", "head 1", "head 2", "base 2"], log);
    assert.match(log, /1 cell: 1 measured/);
    assert.doesNotMatch(log, /Benchmark\/(store|alerts)/);
    assert.match(log, /regressed +mlp_small +int8 +linux +latency\(ms\) +\+50.0%/);
    assert.equal(code, 1);
  });

  test("what 0.1.0 wrote still runs an A/B request", async (t) => {
    const space = await project(t, { from: FIRST_RELEASE });
    commitSlowerHead(space);

    const inputs = { ...ONE_CELL, against: "main", repeat: "2", pr: "7" };
    const { code, log } = await space.act("workflow_dispatch", { inputs });

    assert.deepEqual(turnsIn(log), ["base 1", "head 1", "head 2", "base 2"], log);
    assert.match(log, /regressed +mlp_small +int8 +linux +latency\(ms\) +\+50.0%/);
    assert.match(space.github.comments[0].body, /1 regressed/);
    assert.equal(code, 1);
  });

  test("after an update, 0.1.0's benchmark goes on with the same series", async (t) => {
    const space = await project(t, { from: FIRST_RELEASE });
    const { act, commit, json, ok, write } = space;
    setNightlySuite(space, 'models = ["mlp_small"]\nconfigs = ["fp32"]');
    reportAlways(space, 10);
    commit("Start");
    const before = await act("schedule");
    assert.equal(before.code, 0, before.log);

    await ok("init --update");
    commit("Update");
    const after = await act("schedule");
    assert.equal(after.code, 0, after.log);

    write("bundle.json", after.artifact("bundle/results.json"));
    const { series } = await json("history bundle.json --format json");
    assert.deepEqual(
      series.map(({ runs }) => runs),
      [2],
    );
  });
});
