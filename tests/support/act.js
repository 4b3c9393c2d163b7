// A project made by `init`, whose workflow runs under act with a local remote and stand-ins for GitHub's actions.
import { execFileSync, spawn } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { BINARY, ROOT, workspace } from "./cli.js";
import { REPO, TOKEN } from "./github.js";

export async function project(t) {
  const space = await workspace(t);
  const scratch = mkdtempSync(join(tmpdir(), "benchmatrix-act-"));
  t.after(() => rmSync(scratch, { recursive: true, force: true }));
  const git = (...args) => execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@localhost", ...args], { cwd: space.folder, encoding: "utf8" }).trim();
  const remote = join(scratch, "remote.git");
  await space.ok("init");
  git("init", "-q", "--bare", remote);
  git("init", "-q", "-b", "main");
  git("remote", "add", "origin", remote);
  const commit = (message) => (git("add", "--all"), git("commit", "-q", "--allow-empty", "-m", message), git("rev-parse", "HEAD"));
  let runs = 0;

  /** Gives act's log, and a reader for the files of the run's artifacts. */
  async function act(event, inputs = {}, more = [], path = dirname(BINARY)) {
    const artifacts = join(scratch, `artifacts-${++runs}`);
    const actions = new Set(["workflows/benchmatrix.yml", "benchmatrix/action.yml"].flatMap((file) => space.read(`.github/${file}`).match(/actions\/(?!checkout)[\w-]+@\w+/g)));
    const standIn = (action) => join(ROOT, "tests/workflow/actions", /\/((up|down)load-artifact)@/.exec(action)?.[1] ?? "nothing");
    const env = { ARTIFACTS: artifacts, GITHUB_RUN_ID: runs, GITHUB_API_URL: space.github.url, GITHUB_REPOSITORY: REPO };
    const args = [
      ...[event, "-P", "ubuntu-latest=-self-hosted", "--action-offline-mode", "--no-cache-server", "--secret", `GITHUB_TOKEN=${TOKEN}`],
      ...["--artifact-server-addr", "127.0.0.1", "--cache-server-addr", "127.0.0.1", ...more],
      ...[...actions].flatMap((action) => ["--local-repository", `${action}=${standIn(action)}`]),
      ...Object.entries(env).flatMap((pair) => ["--env", pair.join("=")]),
      ...Object.entries(inputs).flatMap((pair) => ["--input", pair.join("=")]),
    ];
    const own = { ACT_DISABLE_VERSION_CHECK: "1", XDG_CACHE_HOME: join(scratch, "cache"), PATH: path + delimiter + process.env.PATH };
    const inherited = Object.entries(process.env).filter(([name]) => !/^(GITHUB|GH|RUNNER|ACTIONS)_/.test(name));
    const child = spawn("act", args, { cwd: space.folder, env: { ...Object.fromEntries(inherited), ...own }, stdio: ["ignore", "pipe", "pipe"] });
    const [stdout, stderr, code] = await Promise.all([child.stdout.toArray(), child.stderr.toArray(), new Promise((resolve) => child.on("close", resolve))]);
    return { code, log: Buffer.concat([...stdout, ...stderr]).toString(), artifacts, artifact: (path) => readFileSync(join(artifacts, path), "utf8") };
  }
  return { ...space, git, commit, act, remote };
}
