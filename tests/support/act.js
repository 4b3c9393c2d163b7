// A project made by `init`, whose workflow runs under act, with a local remote and stand-ins for
// GitHub's actions.
import { execFileSync, spawn } from "node:child_process";
import { cpSync, existsSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { capture, temporaryFolder, workspace } from "./cli.js";
import { REPO, TOKEN } from "./github.js";
import { BINARY, ROOT } from "./paths.js";

export const WORKFLOW = ".github/workflows/benchmatrix.yml";
const PULL_REQUESTS = ".github/workflows/benchmatrix-pull-requests.yml";
const ACTION = ".github/benchmatrix/action.yml";

const GIT_IDENTITY = ["-c", "user.name=test", "-c", "user.email=test@localhost"];

/** These have act run the jobs on this machine, with no container and no network. */
const LOCAL_FLAGS = [
  ["-P", "ubuntu-latest=-self-hosted"],
  ["--action-offline-mode"],
  ["--defaultbranch", "main"],
  ["--no-cache-server"],
  ["--artifact-server-addr", "127.0.0.1"],
  ["--cache-server-addr", "127.0.0.1"],
].flat();

/** What `init` wrote in release 0.1.0. */
export const FIRST_RELEASE = join(ROOT, "tests/fixtures/init-0.1.0");

/**
 * A workspace that is also a git repository, and can run its workflow. It has the files of `init`,
 * or those in the folder `from`.
 */
export async function project(t, { from } = {}) {
  const space = await workspace(t);
  const scratch = temporaryFolder(t);
  const remote = join(scratch, "remote.git");
  const kept = join(scratch, "kept");
  let runId = 0;

  function git(...args) {
    const options = { cwd: space.folder, encoding: "utf8" };
    return execFileSync("git", [...GIT_IDENTITY, ...args], options).trim();
  }

  /** Commits everything, and gives the commit's id. */
  function commit(message) {
    git("add", "--all");
    git("commit", "-q", "--allow-empty", "-m", message);
    return git("rev-parse", "HEAD");
  }

  /**
   * Runs the workflow, with the folder `bin` first on PATH. Gives act's exit code and log, and a
   * reader for the files of the run's artifacts. With `keep`, all jobs of all runs have one
   * workspace and one RUNNER_TEMP, under `kept`, and nothing cleans them. `payload` is the event's.
   */
  async function act(event, options = {}) {
    const { inputs = {}, vars = {}, env = {}, bin = dirname(BINARY), keep = false } = options;
    const { payload } = options;
    runId += 1;
    const artifacts = join(scratch, `artifacts-${runId}`);
    const jobEnv = {
      ...env,
      ...(keep && { KEPT: kept, CHECKOUT: space.folder }),
      ARTIFACTS: artifacts,
      BASH_ENV: join(ROOT, "tests/support/before-step.sh"),
      GITHUB_RUN_ID: runId,
      GITHUB_API_URL: space.github.url,
      GITHUB_REPOSITORY: REPO,
    };

    const args = [
      event,
      ...LOCAL_FLAGS,
      ...(payload ? ["--eventpath", eventFile(payload)] : []),
      ...(keep ? ["--no-skip-checkout"] : []),
      ...flagForEach("--secret", { GITHUB_TOKEN: TOKEN }),
      ...flagForEach("--local-repository", standInActions(space)),
      ...flagForEach("--env", jobEnv),
      ...flagForEach("--var", vars),
      ...flagForEach("--input", inputs),
    ];
    const child = spawn("act", args, {
      cwd: space.folder,
      env: actEnv(scratch, bin),
      stdio: ["ignore", "pipe", "pipe"],
    });

    const { code, stdout, stderr } = await capture(child).done;
    const artifact = (path) => readFileSync(join(artifacts, path), "utf8");
    const artifactNames = () => readdirSync(artifacts);
    return { code, id: runId, log: stdout + stderr, artifact, artifactNames };
  }

  function eventFile(payload) {
    const path = join(scratch, `event-${runId}.json`);
    writeFileSync(
      path,
      JSON.stringify({ repository: { full_name: REPO, default_branch: "main" }, ...payload }),
    );
    return path;
  }

  /** As `asJobOf` the commit that is checked out, with the event that started the run. */
  function asJobOn(event, payload = {}, env = {}) {
    return asJobOf(git("rev-parse", "HEAD"), {
      GITHUB_EVENT_NAME: event,
      GITHUB_EVENT_PATH: eventFile(payload),
      GITHUB_JOB: "bench",
      ...env,
    });
  }

  /** The ways to run the command as a job of a new run at this commit does, without act. */
  function asJobOf(sha, env = {}) {
    runId += 1;
    return space.withEnv({
      PATH: process.env.PATH,
      XDG_CACHE_HOME: join(scratch, "cache"),
      GITHUB_ACTIONS: "true",
      GITHUB_REF_NAME: "main",
      GITHUB_RUN_ID: runId,
      GITHUB_SHA: sha,
      ...env,
    });
  }

  if (from) cpSync(from, space.folder, { recursive: true });
  else await space.ok("init");
  git("init", "-q", "--bare", remote);
  git("init", "-q", "-b", "main");
  git("remote", "add", "origin", remote);

  return { ...space, scratch, remote, kept, git, commit, act, asJobOf, asJobOn };
}

/** `flagForEach("--env", { A: 1 })` gives `["--env", "A=1"]`. */
function flagForEach(flag, values) {
  return Object.entries(values).flatMap(([name, value]) => [flag, `${name}=${value}`]);
}

/** The stand-in's folder for each action that the project uses. */
function standInActions({ folder, read }) {
  const paths = [WORKFLOW, PULL_REQUESTS, ACTION].filter((path) => existsSync(join(folder, path)));
  const yaml = paths.map(read).join("");

  const folders = {};
  for (const [action, name] of yaml.matchAll(/actions\/([\w-]+)@\w+/g)) {
    const hasOwn = ["checkout", "upload-artifact", "download-artifact"].includes(name);
    folders[action] = join(ROOT, "tests/workflow/actions", hasOwn ? name : "nothing");
  }
  return folders;
}

/** These tests may themselves run on GitHub, whose variables must not reach the workflow. */
function actEnv(scratch, bin) {
  const isGitHubs = (name) => /^(GITHUB|GH|RUNNER|ACTIONS)_/.test(name);
  const inherited = Object.entries(process.env).filter(([name]) => !isGitHubs(name));

  return {
    ...Object.fromEntries(inherited),
    ACT_DISABLE_VERSION_CHECK: "1",
    XDG_CACHE_HOME: join(scratch, "cache"),
    PATH: bin + delimiter + process.env.PATH,
  };
}
