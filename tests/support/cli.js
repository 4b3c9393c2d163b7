// Runs the built binary in a cleared environment and a folder of its own.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { GitHub, REPO, TOKEN } from "./github.js";
import { BINARY } from "./paths.js";

const ANYTHING = /(?:)/;

/** `until` gives up after a minute or so. */
const POLL_MILLISECONDS = 50;
const MOST_POLLS = 1200;

/**
 * An empty folder, a stand-in for GitHub, and the ways to run the command between them:
 *
 *     const { github, ok } = await workspace(t);
 *     github.addRun();
 *     await ok("cancel 100");
 */
export async function workspace(t, apiPrefix) {
  const folder = temporaryFolder(t);
  const github = await GitHub.start(t, apiPrefix);
  const env = {
    GITHUB_API_URL: github.url,
    GITHUB_TOKEN: TOKEN,
    GITHUB_REPOSITORY: REPO,
    PATH: join(folder, "bin"),
  };

  return {
    folder,
    github,
    ...filesIn(folder),
    ...commandsIn(folder, env),
    withEnv: (variables) => commandsIn(folder, { ...env, ...variables }),
  };
}

/** A folder that is removed when the test ends. */
export function temporaryFolder(t) {
  const folder = mkdtempSync(join(tmpdir(), "benchmatrix-"));
  t.after(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

function filesIn(folder) {
  function read(path) {
    return readFileSync(join(folder, path), "utf8");
  }

  /** Writes text or bytes as they are, and anything else as JSON. */
  function write(path, content, options) {
    const isRaw = typeof content === "string" || Buffer.isBuffer(content);
    const fullPath = join(folder, path);

    mkdirSync(dirname(fullPath), { recursive: true });
    writeFileSync(fullPath, isRaw ? content : JSON.stringify(content), options);
  }

  /** Replaces the first match in a file. */
  function edit(path, pattern, replacement) {
    write(path, read(path).replace(pattern, replacement));
  }

  return { read, write, edit };
}

/** Each of these takes its arguments as an array, or as a string that is split at spaces. */
function commandsIn(folder, env) {
  /** `output` grows as the command prints, and `done` gives all of it with the exit code. */
  function start(args) {
    const words = typeof args === "string" ? args.split(" ") : args;
    const child = spawn(BINARY, words, { cwd: folder, env, stdio: ["ignore", "pipe", "pipe"] });

    const { output, done } = capture(child);
    return { child, output, done: done.then(assertNoLeakOrPanic) };
  }

  function run(args) {
    return start(args).done;
  }

  async function exitsWith(code, args, pattern = ANYTHING) {
    const result = await run(args);
    assert.equal(result.code, code, result.stderr);
    assert.match(result.stdout + result.stderr, pattern);
    return result;
  }

  /** The command must succeed, and print something that fits the pattern. */
  function ok(args, pattern) {
    return exitsWith(0, args, pattern);
  }

  /** The command must exit with 1, and print something that fits the pattern. */
  function fails(args, pattern) {
    return exitsWith(1, args, pattern);
  }

  /** The command must succeed, and what it prints is parsed. */
  async function json(args) {
    const { stdout } = await ok(args);
    return JSON.parse(stdout);
  }

  return { start, run, ok, fails, json };
}

/** Gathers what a process prints. */
export function capture(child) {
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"]) {
    child[stream].setEncoding("utf8");
    child[stream].on("data", (text) => {
      output[stream] += text;
    });
  }

  const done = new Promise((resolve) => {
    child.on("close", (code) => resolve({ ...output, code }));
  });
  return { output, done };
}

/** This holds for every command, whatever its test expects of it. */
function assertNoLeakOrPanic(result) {
  const printed = result.stdout + result.stderr;
  assert.ok(!printed.includes(TOKEN), "the token was printed");
  assert.doesNotMatch(result.stderr, /panicked/);
  return result;
}

/** Waits for a condition, and fails the test if it never holds. */
export async function until(isTrue) {
  for (let polls = 0; !(await isTrue()); polls++) {
    assert.ok(polls < MOST_POLLS, `never became true: ${isTrue}`);
    await sleep(POLL_MILLISECONDS);
  }
}
