// A stateful stand-in for GitHub's API on loopback, for the command line's tests and the browser's.
// This file is what a test sets up and inspects. The endpoints are in github/routes.js.
import { serveApi, serveBlob } from "./github/http.js";
import { REPO, sha } from "./github/identity.js";
import { WORKFLOW_LOGIN } from "./github/issues.js";
import { listen } from "./server.js";
import { workflowYaml } from "./workflows.js";
import { zip } from "./zip.js";

export { refusal } from "./github/answers.js";
export { REPO, TOKEN, sha } from "./github/identity.js";

const CONCLUSIONS = ["success", "failure", "cancelled", "skipped", "timed_out"];
const MOBILE_WORKFLOW = workflowYaml(["models", "devices", "benchmark_configs"]);
const CUDA_WORKFLOW = workflowYaml(["models", "quantizations", "num_runs: { default: '50' }"]);

export class GitHub {
  /**
   * Whether a dispatch is told which run it started. "2022" tells if it is asked, "2026" always
   * tells, "ghes" refuses the question, and "silent" ignores it.
   */
  kind = "2022";

  branches = { main: sha("main"), feature: sha("feature") };

  /** By path, or by `branch:path` for one branch's own copy. */
  files = {
    ".github/workflows/android-perf.yml": MOBILE_WORKFLOW,
    ".github/workflows/apple-perf.yml": MOBILE_WORKFLOW,
    ".github/workflows/cuda-perf.yml": CUDA_WORKFLOW,
  };

  /** The file names of the workflows that are disabled. */
  disabled = [];

  /** Whose the token is. */
  login = WORKFLOW_LOGIN;

  /** A fork's token, which may write nothing. */
  isReadOnly = false;

  /** What each person may do, by login. Anyone else can read. */
  permissions = {};

  /** The commit that every branch began at. */
  mergeBase = sha("main");

  pulls = {};
  issues = [];
  runs = [];
  comments = [];
  blobs = [];

  /** Every request to the API, and every one to the host that artifacts are redirected to. */
  requests = [];
  blobRequests = [];

  /** If set, these are called with the run that a request has just started, or started again. */
  onDispatch;
  onRerun;

  #faults = [];
  #nextId = 100;

  /** `prefix` is the API's path on its host, such as GitHub Enterprise's "/api/v3". */
  static async start(t, prefix = "") {
    const github = new GitHub();

    github.origin = await listen(t, (request, response) => serveApi(github, request, response));
    github.url = github.origin + prefix;
    github.repoUrl = `${github.url}/repos/${REPO}`;

    github.blobOrigin = await listen(t, (request, response) =>
      serveBlob(github, request, response),
    );
    return github;
  }

  get posts() {
    return this.requests.filter((request) => request.method === "POST");
  }

  /** The Authorization header of each request to the other host, where no token may go. */
  get blobAuthorizations() {
    return this.blobRequests.map((request) => request.headers.authorization);
  }

  /** Runs, artifacts and comments share one count, so a test's first run is run 100. */
  newId() {
    return this.#nextId++;
  }

  fileOn(branch, path) {
    return this.files[`${branch}:${path}`] ?? this.files[path];
  }

  /**
   * Gives `answer` to the next `times` requests whose "METHOD path" fits the pattern. It may be a
   * function, which is passed another that handles the request as usual.
   */
  fault(pattern, answer, times = 1) {
    this.#faults.push({ pattern, answer, times });
  }

  /** Uses up one turn of the first fault that fits a request, and gives its answer. */
  takeFault({ method, path }) {
    const fits = ({ pattern, times }) => times > 0 && pattern.test(`${method} ${path}`);
    const fault = this.#faults.find(fits);
    if (!fault) return undefined;

    fault.times -= 1;
    return fault.answer;
  }

  /** Puts bytes on the other host, and gives their address. */
  blob(bytes) {
    const index = this.blobs.length;
    this.blobs.push(bytes);
    return `${this.blobOrigin}/${index}`;
  }

  /** Adds an open issue. Any other option replaces its member of that name. */
  addIssue({ by = this.login, ...members }) {
    const number = this.issues.length + 1;
    const issue = { number, state: "open", user: { login: by }, labels: [], ...members };

    this.issues.push(issue);
    return issue;
  }

  /** Adds a queued run. Any other option replaces the run's member of that name. */
  addRun({ file = "android-perf.yml", branch = "main", by = "me", ...members } = {}) {
    const id = this.newId();
    const run = {
      id,
      status: "queued",
      conclusion: null,
      run_attempt: 1,
      event: "workflow_dispatch",
      display_title: file,
      path: `.github/workflows/${file}`,
      head_branch: branch,
      head_sha: this.branches[branch],
      actor: { login: by },
      created_at: new Date().toISOString(),
      html_url: `${this.origin}/${REPO}/actions/runs/${id}`,
      jobs: [],
      artifacts: [],
      ...members,
    };

    this.runs.push(run);
    return run;
  }

  /** Adds a run that has passed, with no jobs. */
  addPassedRun(options) {
    const run = this.addRun(options);
    this.setJobs(run, [], "success");
    return run;
  }

  /**
   * Replaces a run's jobs. Each is a name and a state, which is a status such as "queued" or a
   * conclusion such as "success". The run is in progress unless it is given a conclusion too.
   */
  setJobs(run, jobs, conclusion = null) {
    run.status = conclusion ? "completed" : "in_progress";
    run.conclusion = conclusion;

    run.jobs = jobs.map(([name, state], index) => {
      const id = index + 1;
      const isDone = CONCLUSIONS.includes(state);
      return {
        id,
        name,
        html_url: `${run.html_url}/job/${id}`,
        status: isDone ? "completed" : state,
        conclusion: isDone ? state : null,
      };
    });
  }

  /** `content` is the artifact's bytes, or the files to zip. */
  addArtifact(run, name, content, members = {}) {
    const bytes = Buffer.isBuffer(content) ? content : zip(content);
    run.artifacts.push({
      id: this.newId(),
      name,
      size_in_bytes: bytes.length,
      expired: false,
      created_at: new Date().toISOString(),
      location: this.blob(bytes),
      ...members,
    });
  }
}
