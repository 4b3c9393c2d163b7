// A project made by `init`, whose workflow runs under act, with a local remote and stand-ins for
// GitHub's actions.
import { execFileSync, spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { capture, temporaryFolder, workspace } from "./cli.js";
import { REPO, TOKEN } from "./github.js";
import { BINARY, ROOT } from "./paths.js";

export const WORKFLOW = ".github/workflows/benchmatrix.yml";
const ACTION = ".github/benchmatrix/action.yml";

const GIT_IDENTITY = ["-c", "user.name=test", "-c", "user.email=test@localhost"];

/** These have act run the jobs on this machine, with no container and no network. */
const LOCAL_FLAGS = [
  ["-P", "ubuntu-latest=-self-hosted"],
  ["--action-offline-mode"],
  ["--no-cache-server"],
  ["--artifact-server-addr", "127.0.0.1"],
  ["--cache-server-addr", "127.0.0.1"],
].flat();

/** A workspace that is also a git repository, and can run its workflow. */
export async function project(t) {
  const space = await workspace(t);
  const scratch = temporaryFolder(t);
  const remote = join(scratch, "remote.git");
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
   * reader for the files of the run's artifacts.
   */
  async function act(event, { inputs = {}, vars = {}, env = {}, bin = dirname(BINARY) } = {}) {
    runId += 1;
    const artifacts = join(scratch, `artifacts-${runId}`);
    const jobEnv = {
      ...env,
      ARTIFACTS: artifacts,
      GITHUB_RUN_ID: runId,
      GITHUB_API_URL: space.github.url,
      GITHUB_REPOSITORY: REPO,
    };

    const args = [
      event,
      ...LOCAL_FLAGS,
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
    return { code, log: stdout + stderr, artifact };
  }

  await space.ok("init");
  git("init", "-q", "--bare", remote);
  git("init", "-q", "-b", "main");
  git("remote", "add", "origin", remote);

  return { ...space, remote, git, commit, act };
}

/** `flagForEach("--env", { A: 1 })` gives `["--env", "A=1"]`. */
function flagForEach(flag, values) {
  return Object.entries(values).flatMap(([name, value]) => [flag, `${name}=${value}`]);
}

/** The stand-in's folder for each action that the project uses. act does a checkout by itself. */
function standInActions({ read }) {
  const yaml = read(WORKFLOW) + read(ACTION);

  const folders = {};
  for (const [action, name] of yaml.matchAll(/actions\/(?!checkout)([\w-]+)@\w+/g)) {
    const movesArtifacts = name === "upload-artifact" || name === "download-artifact";
    folders[action] = join(ROOT, "tests/workflow/actions", movesArtifacts ? name : "nothing");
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
