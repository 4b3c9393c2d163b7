// The scripts of action.yml, run as a runner runs them, with a stand-in for cargo.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { workspace } from "../support/cli.js";
import { ROOT } from "../support/paths.js";

const ACTION = readFileSync(join(ROOT, "action.yml"), "utf8");
const [FIND, BUILD] = ACTION.match(/(?<=run: \|.*\n)( {8}.*\n|\n)+/g);

/** Like the real one, it leaves a target/ in the source. Its last argument is where to install. */
const CARGO = `#!/bin/sh
for root; do :; done
mkdir -p target "$root/bin"
cp src/main "$root/bin/benchmatrix"
chmod +x "$root/bin/benchmatrix"
`;

/** A runner with no ~/.cargo, whose workspace has benchmatrix's source in tools/bm. */
async function runner(t) {
  const { folder, read, write } = await workspace(t);
  write("work/tools/bm/Cargo.toml", "[package]");
  write("work/tools/bm/src/main", "first");
  write("rust/cargo", CARGO, { mode: 0o755 });
  mkdirSync(join(folder, "temp"));

  /** Gives what the step wrote to GITHUB_OUTPUT or GITHUB_PATH, or throws what it printed. */
  function step(script, env) {
    write("written", "");
    const { status, stdout, stderr } = spawnSync("bash", ["-eo", "pipefail", "-c", script], {
      cwd: join(folder, "work"),
      encoding: "utf8",
      env: {
        PATH: `${join(folder, "rust")}:/usr/bin:/bin`,
        HOME: folder,
        RUNNER_TEMP: join(folder, "temp"),
        GITHUB_OUTPUT: join(folder, "written"),
        GITHUB_PATH: join(folder, "written"),
        ...env,
      },
    });
    if (status !== 0) throw new Error(stdout + stderr);
    return read("written").trim();
  }

  function find(source, env) {
    const lines = step(FIND, { SOURCE: source, ...env }).split("\n");
    return Object.fromEntries(lines.map((line) => line.split("=")));
  }

  /** Gives the folder that later steps have on their PATH. */
  function install(source, env) {
    const found = find(source);
    return step(BUILD, { FOLDER: found.folder, BUILT: join(folder, "cache", found.key), ...env });
  }

  function git(...args) {
    const identity = ["-c", "user.name=test", "-c", "user.email=test@localhost"];
    execFileSync("git", [...identity, ...args], { cwd: join(folder, "work") });
  }

  return { source: join(folder, "work/tools/bm"), write, find, install, git };
}

test("a folder is one source by any path, inside a repository or not", async (t) => {
  const { source, find, git, write } = await runner(t);
  const found = find("tools/bm");
  assert.equal(found.folder, source);
  assert.deepEqual(find(source), found);

  git("init", "-q");
  assert.deepEqual(find("./tools/bm/"), found);
  assert.deepEqual(find("", { BENCHMATRIX_SOURCE: source }), found);

  write("work/tools/bm/src/main", "other");
  assert.notEqual(find("tools/bm").key, found.key);
});

test("a repository in the workspace can be pinned", async (t) => {
  const { git, install, write } = await runner(t);
  for (const command of ["init -q", "add .", "commit -qm First", "tag v1"]) {
    git("-C", "tools/bm", ...command.split(" "));
  }
  write("work/tools/bm/src/main", "other");

  assert.equal(readFileSync(join(install("tools/bm#v1"), "benchmatrix"), "utf8"), "first");
});

test("each system image has a cache of its own", async (t) => {
  const { find } = await runner(t);
  const keyOn = (ImageOS) => find("tools/bm", { ImageOS }).key;

  assert.notEqual(keyOn("ubuntu22"), keyOn("ubuntu24"));
});

test("a build leaves the source alone, and a cached one needs no cargo", async (t) => {
  const { source, install, write } = await runner(t);

  const bin = install("tools/bm");
  assert.ok(existsSync(join(bin, "benchmatrix")));
  assert.deepEqual(readdirSync(source), ["Cargo.toml", "src"]);

  write("rust/cargo", "#!/bin/sh\nexit 1\n");
  assert.equal(install("tools/bm"), bin);

  write("work/tools/bm/src/main", "other");
  assert.throws(() => install("tools/bm"));
});

test("the input `site` gets the built page", async (t) => {
  const { install, source, write } = await runner(t);
  const build = "#!/bin/sh\nmkdir dist && echo page >dist/index.html\n";
  write("work/tools/bm/scripts/build", build, { mode: 0o755 });

  install("tools/bm", { SITE: "tools/site" });
  assert.equal(readFileSync(join(source, "../site/index.html"), "utf8"), "page\n");
});

test("a source that is none is named as the cause", async (t) => {
  const { find } = await runner(t);

  assert.throws(() => find("tools/absent"), /::error::.*is no folder, and git can't fetch it/);
  assert.throws(() => find("tools"), /::error::.*has no Cargo.toml/);
});
