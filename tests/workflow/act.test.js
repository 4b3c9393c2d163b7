import assert from "node:assert/strict";
import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { BINARY } from "../support/cli.js";
import { project } from "../support/act.js";

/** Replaces the starter's clock with a fixed value, so that no verdict here depends on this machine's speed. */
function reportAlways({ read, write }, value) {
  write("benchmarks/bench.py", read("benchmarks/bench.py").replace(/"benchmark_values": [^}]+/, `"benchmark_values": ${value}`));
}

describe("the starter workflow under act", { concurrency: 3 }, () => {
  test("on demand, a failed export costs only its own cells, and is in the report", async (t) => {
    const { act, commit, read, write } = await project(t);
    write("benchmatrix.toml", read("benchmatrix.toml").replace('"mlp_large"', '"mlp_large", "unbuilt"'));
    commit("Start");
    const { code, log } = await act("workflow_dispatch", { models: "MLP_small; unbuilt", configs: "fp32" });
    assert.match(log, /2 cells: 1 export failed, 1 measured/);
    assert.match(log, /export failed +unbuilt +fp32 +linux/);
    assert.match(log, /mlpsmall-\w{10} benchmark/);
    assert.doesNotMatch(log, /unbuilt-\w{10} benchmark/);
    assert.equal(code, 1);
  });

  test("on a schedule it adds to the store, past a refused push, and fails when a series falls silent", async (t) => {
    const space = await project(t);
    const { act, commit, git, remote, read, write, json } = space;
    write("benchmatrix.toml", read("benchmatrix.toml").replace(/(\[suites.nightly\]\n).*/, '$1models = ["mlp_small"]'));
    commit("Start");
    const first = await act("schedule");
    assert.equal(first.code, 0, first.log);
    // A rival's commit lands just as the second run pushes.
    const hook = join(remote, "hooks/pre-receive");
    const rival = "git update-ref refs/heads/benchmark-data $(git -c user.name=r -c user.email=r@localhost commit-tree -m Rival -p benchmark-data benchmark-data^{tree})";
    writeFileSync(hook, `#!/bin/sh\nrm "$0"\nunset GIT_QUARANTINE_PATH GIT_OBJECT_DIRECTORY\n${rival}\nexit 1\n`);
    chmodSync(hook, 0o755);
    write("benchmatrix.toml", read("benchmatrix.toml").replace("[suites.nightly]", '[suites.nightly]\nconfigs = ["fp32"]'));
    commit("Stop measuring int8");
    const second = await act("schedule");
    assert.match(second.log, /missing +mlp_small +int8/);
    assert.equal(second.code, 1);
    assert.equal(git("-C", remote, "log", "--format=%s", "benchmark-data"), "Add the results of run 2\nRival\nAdd the results of run 1");
    const { series } = await json(`history ${write("bundle.json", second.artifact("bundle/results.json"))} --format json`);
    assert.deepEqual(series.map((own) => [own.config, own.runs]), [["fp32", 2], ["int8", 1]]);
  });

  test("the action builds the command once from a git URL, and the page is pointed at the results", async (t) => {
    const [{ act, commit, folder, read, write }, source] = [await project(t), await project(t)];
    const [home, executable] = [join(source.folder, "home"), { mode: 0o755 }];
    for (const name of ["Cargo.toml", "Cargo.lock", "action.yml", "src/a", "web/a", "catalogs/a", "starter/a"]) source.write(name, name);
    source.write("scripts/build", `#!/bin/sh\nmkdir "\${0%/*}/../dist" && echo '<div data-benchmatrix-page="">' >"\${0%/*}/../dist/index.html"`, executable);
    const revision = source.commit("A stand-in for this project");
    // A stand-in for cargo, whose last argument is the root to install in.
    source.write("home/bin/cargo", `#!/bin/sh\nfor root; do :; done\necho built >>"${home}/log"\nmkdir -p "$root/bin" && cp "${BINARY}" "$root/bin"`, executable);
    write("benchmatrix.toml", read("benchmatrix.toml").replace(/(\[suites.nightly\]\n).*/, '$1models = ["mlp_small"]\nconfigs = ["fp32"]'));
    write(".github/workflows/benchmatrix.yml", read(".github/workflows/benchmatrix.yml").replace(/(?<=site\/index.html\n)/, `          cp site/index.html "${folder}"\n`));
    commit("Start");
    const variables = ["--var", `BENCHMATRIX_SOURCE=file://${source.folder}#${revision}`, "--var", "BENCHMATRIX_PAGES=true", "--env", `CARGO_HOME=${home}`];
    const { code, log } = await act("schedule", {}, variables, join(home, "bin"));
    assert.equal(code, 0, log);
    assert.equal(readFileSync(join(home, "log"), "utf8"), "built\nbuilt\n", "once for the command, and once more with the page");
    assert.match(read("index.html"), /<div data-benchmatrix-page view=results src=results.json catalog=benchmatrix.toml repo='\S+' api-url='\S+'>/);
  });

  test("an A/B run alternates its sides, and ends with a verdict on the pull request", async (t) => {
    const space = await project(t);
    const { act, commit, git, github } = space;
    reportAlways(space, "[10]");
    commit("Start");
    git("switch", "-q", "-c", "slower");
    reportAlways(space, "[15]");
    commit("Slow down");
    const { code, log } = await act("workflow_dispatch", { models: "mlp_small", configs: "int8", against: "main", repeat: "2", pr: "7" });
    assert.deepEqual([...new Set(log.match(/(?<=benchmark )(base|head) \d/g))], ["base 1", "head 1", "head 2", "base 2"], log);
    assert.match(log, /regressed +mlp_small +int8 +linux +latency\(ms\) +\+50.0%/);
    assert.match(github.comments[0].body, /1 regressed/);
    assert.equal(code, 1);
  });
});
