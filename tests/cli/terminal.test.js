// What `dispatch` asks a person. `script` gives it a pseudo-terminal.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { describe, test } from "node:test";
import { capture, until, workspace } from "../support/cli.js";
import { REPO, TOKEN } from "../support/github.js";
import { BINARY } from "../support/paths.js";

const DISPATCH = "dispatch --branch main --android --models";
const END_OF_INPUT = "\x04";

/** Types the answer if a question comes. Both of the command's streams end up in `stdout`. */
async function atTerminal({ folder, github }, args, answer) {
  const env = {
    BINARY,
    PATH: process.env.PATH,
    GITHUB_API_URL: github.url,
    GITHUB_TOKEN: TOKEN,
    GITHUB_REPOSITORY: REPO,
  };
  const child = spawn("script", ["-qec", `"$BINARY" ${args}`, "/dev/null"], { cwd: folder, env });
  const { output, done } = capture(child);

  await until(() => output.stdout.includes("[y/N]") || child.exitCode !== null);
  if (child.exitCode === null) child.stdin.write(answer);
  return done;
}

// Other systems' `script` takes other flags.
describe("an unknown model", { concurrency: 12, skip: process.platform !== "linux" }, () => {
  for (const [answer, runs] of [
    ["\n", 0],
    ["n\n", 0],
    [END_OF_INPUT, 0],
    ["Y\n", 1],
  ]) {
    test(`the answer ${JSON.stringify(answer)} starts ${runs}`, async (t) => {
      const space = await workspace(t);

      const { stdout, code } = await atTerminal(space, `${DISPATCH} mv3,resnet5O`, answer);

      assert.match(stdout, /'resnet5O' would be left out. Did you mean 'resnet50'\?[^]*\[y\/N\]/);
      assert.equal(space.github.posts.length, runs);
      assert.equal(code, 1 - runs);
    });
  }

  for (const args of ["mv3", "mv3,resnet5O --dry-run", "mv3,resnet5O </dev/null"]) {
    test(`nobody is asked about --models ${args}`, async (t) => {
      const { stdout, code } = await atTerminal(await workspace(t), `${DISPATCH} ${args}`, "n\n");

      assert.doesNotMatch(stdout, /y\/N/);
      assert.equal(code, 0);
    });
  }
});
