import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { project } from "../support/act.js";
import { ROOT } from "../support/cli.js";

function lint(cwd, paths) {
  for (const [program, ...args] of [["actionlint"], ["zizmor", "--offline", "--strict-collection", ...paths]]) {
    const { status, stdout, stderr } = spawnSync(program, args, { cwd, encoding: "utf8" });
    assert.equal(status, 0, stdout + stderr);
  }
}

test("the project's own workflows pass actionlint and zizmor", () => lint(ROOT, [".github/workflows", "action.yml"]));

test("so does what init writes", async (t) => lint((await project(t)).folder, [".github"]));
