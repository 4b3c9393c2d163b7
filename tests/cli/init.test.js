import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { describe, test } from "node:test";
import { FIRST_RELEASE, WORKFLOW, project } from "../support/act.js";
import { workspace } from "../support/cli.js";

async function firstRelease(t) {
  const space = await workspace(t);
  cpSync(FIRST_RELEASE, space.folder, { recursive: true });

  const changes = () => execFileSync("diff", ["-r", FIRST_RELEASE, space.folder]);
  return { ...space, assertUntouched: () => assert.doesNotThrow(changes) };
}

describe("init", { concurrency: 2 }, () => {
  test("the starter gives a verdict as soon as it is committed", async (t) => {
    const { commit, withEnv } = await project(t);
    const { folder } = await workspace(t);
    commit("Start");

    const { json } = withEnv({ PATH: process.env.PATH, XDG_CACHE_HOME: folder });
    const { series } = await json("run --suite nightly --against HEAD --repeat 2 --format json");

    const runs = series.map(({ base_runs, head_runs }) => base_runs + head_runs);
    assert.deepEqual(runs, [4, 4, 4, 4]);
  });

  test("--update shows its changes, makes them, and then has none", async (t) => {
    const { assertUntouched, fails, ok } = await firstRelease(t);
    await fails("init", /add --update/);

    await ok("init --update --dry-run", /^\+paired = true$[^]*^-.*git worktree add/m);
    assertUntouched();

    await ok("init --update", /^\+\[commands\]$[^]*Wrote benchmatrix.toml/m);
    await ok("check", /0 warnings/);
    await ok("plan --suite nightly --against main", /^4 jobs, 8 exports/);
    await ok("init --update", /^The files are up to date\n$/);
  });

  test("--update writes nothing if an edit would be lost, until it is forced", async (t) => {
    const { edit, fails, ok, read } = await firstRelease(t);
    edit(WORKFLOW, "python3 benchmarks/bench.py run", "./mine");
    const before = [read(WORKFLOW), read("benchmatrix.toml")];

    await fails("init --update", /Your edits to [^]*^\+ +run: .\/mine[^]*Add --force/m);
    assert.deepEqual([read(WORKFLOW), read("benchmatrix.toml")], before);

    await ok("init --update --force", /Make your edits/);
    assert.equal(read(`${WORKFLOW}.orig`), before[0]);
  });

  test("--update needs a project, and gives a copied catalog no workflow", async (t) => {
    const { fails, ok } = await workspace(t);
    await fails("init --update", /nothing to update/);

    await ok("init --from executorch");
    await ok("init --update", /up to date/);
  });

  test("an inconclusive paired run is rerun until sure, if that goes far enough", async (t) => {
    const { edit, json, ok, write } = await workspace(t);
    await ok("init");
    const [row] = (await json("plan --models mlp_small --format matrix")).include;

    for (const [side, values] of Object.entries({ base: [11, 12, 13], head: [13, 12, 11] })) {
      for (const [index, value] of values.entries()) {
        write("r.json", { metric: { name: "latency(ms)", benchmark_values: [value] } });
        const turn = `--side ${side} --repeat ${index + 1} --commit ${side} --branch b --run-id 1`;
        await ok(
          ["collect", "r.json", "--store=ab", "--cell", JSON.stringify(row)].concat(
            turn.split(" "),
          ),
        );
      }
    }
    await ok("compare --base ab --head ab", /dispatch --branch b .*--against base\n/);

    edit("benchmatrix.toml", "[commands]", "[commands]\nmax_repeat = 5");
    await ok("compare --base ab --head ab", /dispatch --branch b .*--against base --repeat 1\d\n/);
  });
});
