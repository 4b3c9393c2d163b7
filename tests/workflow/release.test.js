// The action's first script, against a stand-in for a repository's releases.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { capture, workspace } from "../support/cli.js";
import { ROOT } from "../support/paths.js";
import { listen } from "../support/server.js";

const [FIND] = readFileSync(join(ROOT, "action.yml"), "utf8").match(
  /(?<=run: \|.*\n)( {8}.*\n|\n)+/,
);
const NAME = "benchmatrix-v1-Linux-X64.tar.gz";
const ASSET = `/acme/bm/releases/download/v1/${NAME}`;

/** A server that has the release v1 of acme/bm, and a runner that has this action's source. */
async function released(t) {
  const { folder, read, write } = await workspace(t);
  write("packed/benchmatrix", "#!/bin/sh\necho released\n", { mode: 0o755 });
  write("action/Cargo.toml", "[package]");
  mkdirSync(join(folder, "temp"));

  const archive = execFileSync("tar", ["-czC", join(folder, "packed"), "benchmatrix"]);
  const checksum = createHash("sha256").update(archive).digest("hex");
  const files = { [ASSET]: archive, [`${ASSET}.sha256`]: `${checksum}  ${NAME}\n` };

  // As on GitHub, an asset's address leads to another.
  const server = await listen(t, ({ url }, response) => {
    const blob = files[url.replace(/^\/blob/, "")];
    if (files[url]) response.writeHead(302, { location: `/blob${url}` }).end();
    else response.writeHead(blob ? 200 : 404).end(blob);
  });

  /** Gives the log, the folder that is put on PATH, and whether a build is to follow. */
  async function install(env) {
    for (const file of ["output", "path"]) write(file, "");
    const child = spawn("bash", ["-eo", "pipefail", "-c", FIND], {
      cwd: folder,
      env: {
        PATH: "/usr/bin:/bin",
        RUNNER_OS: "Linux",
        RUNNER_ARCH: "X64",
        RUNNER_TEMP: join(folder, "temp"),
        GITHUB_OUTPUT: join(folder, "output"),
        GITHUB_PATH: join(folder, "path"),
        GITHUB_ACTION_PATH: join(folder, "action"),
        GITHUB_SERVER_URL: server,
        OWN_REPOSITORY: "acme/bm",
        OWN_REF: "v1",
        ...env,
      },
    });
    const { code, stdout } = await capture(child).done;
    return { code, log: stdout, bin: read("path").trim(), builds: read("output").includes("key=") };
  }
  return { server, files, install };
}

test("a release of the source, or of the action itself, is taken and not built", async (t) => {
  const { server, install } = await released(t);

  for (const SOURCE of ["", `${server}/acme/bm#v1`, `${server}/acme/bm.git#v1`]) {
    const { bin, builds } = await install({ SOURCE });
    assert.equal(String(execFileSync(join(bin, "benchmatrix"))), "released\n");
    assert.ok(!builds);
  }
});

test("without one for this revision and runner, it is built", async (t) => {
  const { files, install } = await released(t);

  for (const env of [{ OWN_REF: "main" }, { RUNNER_ARCH: "ARM" }, { SITE: "site" }]) {
    assert.deepEqual(await install(env), { code: 0, log: "", bin: "", builds: true });
  }

  files[`${ASSET}.sha256`] = "<html>Sign in</html>";
  const { bin, builds, log } = await install();
  assert.deepEqual([bin, builds], ["", true]);
  assert.match(log, /::warning::No checksum/);
});

test("an archive that doesn't match its checksum is an error", async (t) => {
  const { files, install } = await released(t);
  files[ASSET] = Buffer.concat([files[ASSET], Buffer.alloc(1)]);

  const { code, log, bin, builds } = await install();
  assert.match(log, /::error::.*doesn't match its checksum/);
  assert.deepEqual([code, bin, builds], [1, "", false]);
});
