import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { project } from "../support/act.js";
import { ROOT } from "../support/paths.js";

function assertPasses(folder, program, args) {
  const { status, stdout, stderr } = spawnSync(program, args, { cwd: folder, encoding: "utf8" });
  assert.equal(status, 0, stdout + stderr);
}

/** actionlint finds a repository's workflows by itself, and zizmor is given `paths`. */
function lint(folder, paths) {
  assertPasses(folder, "actionlint", []);
  assertPasses(folder, "zizmor", ["--offline", "--strict-collection", ...paths]);
}

test("the project's own workflows pass actionlint and zizmor", () => {
  lint(ROOT, [".github/workflows", "action.yml"]);
});

test("so does what init writes", async (t) => {
  const { folder } = await project(t);
  lint(folder, [".github"]);
});
