// Runs the built binary in a cleared environment and a folder of its own.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { GitHub, REPO, TOKEN } from "./github.js";

export const ROOT = resolve(import.meta.dirname, "../..");
export const BINARY = process.env.BENCHMATRIX ?? join(resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target"), "debug/benchmatrix");

export async function workspace(t, prefix) {
  const [folder, github] = [mkdtempSync(join(tmpdir(), "benchmatrix-")), await GitHub.start(t, prefix)];
  t.after(() => rmSync(folder, { recursive: true, force: true }));
  const env = { GITHUB_API_URL: github.url, GITHUB_TOKEN: TOKEN, GITHUB_REPOSITORY: REPO, PATH: join(folder, "bin") };

  /** A string is split at spaces. Whatever happens, the token must be in no output. */
  function start(args, more = {}) {
    const child = spawn(BINARY, typeof args === "string" ? args.split(" ") : args, { cwd: folder, env: { ...env, ...more }, stdio: ["ignore", "pipe", "pipe"] });
    const result = { stdout: "", stderr: "" };
    for (const stream of ["stdout", "stderr"]) child[stream].setEncoding("utf8").on("data", (text) => (result[stream] += text));
    const done = new Promise((resolve) => child.on("close", resolve)).then((code) => {
      assert.ok(!(result.stdout + result.stderr).includes(TOKEN), "the token was printed");
      assert.doesNotMatch(result.stderr, /panicked/);
      return { ...result, code };
    });
    return { child, result, done };
  }
  const run = (args, more) => start(args, more).done;
  const expect = (wanted) => async (args, pattern = /(?:)/, more = {}) => {
    const result = await run(args, more);
    assert.equal(result.code, wanted, result.stderr);
    assert.match(result.stdout + result.stderr, pattern);
    return result;
  };
  return {
    folder, github, start, run,
    ok: expect(0),
    fails: expect(1),
    json: async (args, more) => JSON.parse((await expect(0)(args, undefined, more)).stdout),
    read: (path) => readFileSync(join(folder, path), "utf8"),
    write(path, content, options) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content), options);
      return path;
    },
  };
}

export async function until(isTrue) {
  for (let tries = 0; !(await isTrue()); tries++) {
    assert.ok(tries < 1200, `never became true: ${isTrue}`);
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
}
