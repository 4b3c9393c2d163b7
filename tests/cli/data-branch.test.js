// `pull` and `collect --push`, against a repository on this machine.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { project } from "../support/act.js";
import { record } from "../support/records.js";

/** A checkout with an origin, and the ways to run the command there as a workflow's step does. */
async function checkout(t) {
  const space = await project(t);
  const commands = space.asJobOf("");

  const push = (run, folder) => {
    space.write("out.json", [record(run, 10)]);
    return commands.run(`collect out.json --store ${folder} --push`);
  };
  const stored = (branch = "benchmark-data") =>
    space.git("-C", space.remote, "ls-tree", "--name-only", branch).split("\n");
  return { ...space, ...commands, push, stored };
}

test("copies of the data branch add to each other's results", async (t) => {
  const { json, ok, push, stored } = await checkout(t);
  await ok("pull first", /no branch 'benchmark-data' yet/);

  await push(1, "first");
  await push(2, "second");
  await push(3, "first");
  await push(3, "first");
  assert.deepEqual(stored(), ["1", "2", "3"]);

  await ok("pull second");
  const { series } = await json("history second --format json");
  assert.equal(series[0].runs, 3);
});

test("a copy keeps its branch, and the results that were added to it", async (t) => {
  const { fails, ok, push, stored, write } = await checkout(t);
  await ok("pull ours --data-branch results");
  await ok("pull theirs --data-branch results");
  write("here.json", [record(1, 10)]);
  await ok("collect here.json --store ours");

  await push(2, "theirs");
  await push(3, "ours");
  assert.deepEqual(stored("results"), ["1", "2", "3"]);
  await fails("pull ours --data-branch other", /a copy of 'results'/);
});

test("no folder loses what a person did in it", async (t) => {
  const { fails, folder, git, push } = await checkout(t);
  await fails("pull .", /no copy of the data branch/);

  await push(1, "store");
  git("-C", "store", "rm", "-rq", "1");
  await fails("pull store", /have been changed/);

  git("-C", "store", "commit", "-qm", "Drop a bad run");
  await fails("pull store", /have been changed/);
  assert.ok(!existsSync(join(folder, "store/1")));

  git("-C", "store", "push", "-q", "origin", "HEAD");
  assert.equal((await push(2, "store")).code, 0);
});

test("results are pushed though git is told to ignore them", async (t) => {
  const { ok, push, stored, write } = await checkout(t);
  await ok("pull store");
  write("store/.git/info/exclude", "*.json\n");

  await push(1, "store");
  assert.deepEqual(stored(), ["1"]);
});
