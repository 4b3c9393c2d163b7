// The workflow that `init` writes, run from start to end.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { WORKFLOW, project } from "../support/act.js";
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
echo built >>"${logPath}"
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
    assert.match(second.log, /missing +mlp_small +int8/);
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

  test("the action builds once from a git URL, and points the page at the results", async (t) => {
    const source = await standInSource(t);
    const space = await project(t);
    const { act, commit, edit, folder, read } = space;
    setNightlySuite(space, 'models = ["mlp_small"]\nconfigs = ["fp32"]');

    // The deployment is a stand-in that does nothing, so the page is copied out before it.
    edit(WORKFLOW, /(?<=site\/index.html\n)/, `          cp site/index.html "${folder}"\n`);
    commit("Start");

    const { code, log } = await act("schedule", {
      vars: { BENCHMATRIX_SOURCE: source.url, BENCHMATRIX_PAGES: "true" },
      env: { CARGO_HOME: source.cargoHome },
      bin: join(source.cargoHome, "bin"),
    });
    assert.equal(code, 0, log);
    assert.equal(
      source.cargoLog(),
      "built\nbuilt\n",
      "once for the command, and once more with the page",
    );

    const defaults = "view=results src=results.json catalog=benchmatrix.toml";
    const mountPoint = `<div data-benchmatrix-page ${defaults} repo='\\S+' api-url='\\S+'>`;
    assert.match(read("index.html"), new RegExp(mountPoint));
  });

  test("an A/B run alternates its sides, and puts its verdict on the pull request", async (t) => {
    const space = await project(t);
    const { act, commit, git, github } = space;
    reportAlways(space, 10);
    commit("Start");

    git("switch", "-q", "-c", "slower");
    reportAlways(space, 15);
    commit("Slow down");

    const inputs = { models: "mlp_small", configs: "int8", against: "main", repeat: "2", pr: "7" };
    const { code, log } = await act("workflow_dispatch", { inputs });

    const jobsInOrder = new Set(log.match(/(?<=benchmark )(base|head) \d/g));
    assert.deepEqual([...jobsInOrder], ["base 1", "head 1", "head 2", "base 2"], log);
    assert.match(log, /regressed +mlp_small +int8 +linux +latency\(ms\) +\+50.0%/);
    assert.match(github.comments[0].body, /1 regressed/);
    assert.equal(code, 1);
  });
});
