// A stateful stand-in for GitHub's API on loopback, for the command line's tests and the browser's.
import { createHash } from "node:crypto";
import { appendFileSync } from "node:fs";
import { createServer } from "node:http";
import { strToU8, zipSync } from "fflate";

export const TOKEN = "ghp_standInSecret0123456789";
export const REPO = "acme/models";
export const sha = (text) => createHash("sha1").update(text).digest("hex");
export const zip = (files) => Buffer.from(zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, strToU8(text)]))));

/** GitHub's name for a matrix job: cut past 100 characters, before any callee is added. */
export function jobName(job, values, callee = "") {
  const name = `${job} (${values.flat().filter((value) => value !== "").join(", ")})`;
  return (name.length > 100 ? `${name.slice(0, 97)}...` : name) + (callee && ` / ${callee}`);
}

export function workflowYaml(inputs, top = "concurrency:\n  group: ${{ github.workflow }}-${{ github.sha }}\n  cancel-in-progress: true\n") {
  const declared = inputs.map((input) => `      ${input.includes(":") ? input : `${input}: { type: string }`}\n`);
  return `${top}on:\n  workflow_dispatch:\n    inputs:\n${declared.join("")}jobs: {}\n`;
}

/** Serves on a free loopback port until the test ends, and gives the origin. */
export async function listen(t, handle) {
  const server = createServer(handle);
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  t.after(() => {
    server.closeAllConnections();
    server.close();
  });
  return `http://127.0.0.1:${server.address().port}`;
}

const CORS = {
  "access-control-allow-origin": "*",
  "access-control-allow-methods": "GET, POST, PATCH",
  "access-control-allow-headers": "Authorization, Content-Type, If-None-Match, If-Modified-Since, X-Requested-With",
  "access-control-expose-headers": "ETag, Link, Retry-After, X-RateLimit-Remaining, X-RateLimit-Reset",
};
const refuse = (status, message, headers) => ({ status, json: { message }, headers });
const NOT_FOUND = refuse(404, "Not Found");

export class GitHub {
  /** "2022" gives run details if asked, "2026" always, "ghes" refuses the question, and "silent" ignores it. */
  kind = "2022";
  branches = { main: sha("main"), feature: sha("feature") };
  /** By path, or by `branch:path` for one branch's own copy. */
  files = {
    ".github/workflows/android-perf.yml": workflowYaml(["models", "devices", "benchmark_configs"]),
    ".github/workflows/apple-perf.yml": workflowYaml(["models", "devices", "benchmark_configs"]),
    ".github/workflows/cuda-perf.yml": workflowYaml(["models", "quantizations", "num_runs: { default: '50' }"]),
  };
  disabled = [];
  pulls = {};
  runs = [];
  comments = [];
  /** Every request to the API, and to the host that artifacts are redirected to. */
  requests = [];
  blobRequests = [];
  #faults = [];
  #blobs = [];
  #nextId = 100;

  static async start(t, prefix = "") {
    const github = new GitHub();
    github.origin = await listen(t, (request, response) => github.#serve(request, response));
    github.url = github.origin + prefix;
    github.blobOrigin = await listen(t, (request, response) => {
      if (request.method === "GET") github.blobRequests.push({ url: request.url, headers: request.headers });
      response.writeHead(200, CORS).end(request.method === "GET" ? github.#blobs[Number(request.url.slice(1))] : undefined);
    });
    return github;
  }

  /** Answers the next `times` requests whose "METHOD path" fits. A function is given the usual answer to call. */
  fault(pattern, answer, times = 1) {
    this.#faults.push({ pattern, answer, times });
  }

  /** Puts bytes on the other host, and gives their address. */
  blob(bytes) {
    return `${this.blobOrigin}/${this.#blobs.push(bytes) - 1}`;
  }

  get posts() {
    return this.requests.filter((request) => request.method === "POST");
  }

  addRun({ file = "android-perf.yml", branch = "main", by = "me", ...rest } = {}) {
    const id = this.#nextId++;
    const run = {
      id, status: "queued", conclusion: null, run_attempt: 1, event: "workflow_dispatch", display_title: file,
      path: `.github/workflows/${file}`, head_branch: branch, head_sha: this.branches[branch], actor: { login: by },
      created_at: new Date().toISOString(), html_url: `${this.origin}/${REPO}/actions/runs/${id}`, jobs: [], artifacts: [], ...rest,
    };
    this.runs.push(run);
    return run;
  }

  /** Replaces a run's jobs. Each is a name and a status, or a conclusion once it is done. */
  setJobs(run, jobs, conclusion = null) {
    const done = ["success", "failure", "cancelled", "skipped", "timed_out"];
    run.jobs = jobs.map(([name, state], index) => ({
      id: index + 1, name, html_url: `${run.html_url}/job/${index + 1}`,
      ...(done.includes(state) ? { status: "completed", conclusion: state } : { status: state, conclusion: null }),
    }));
    return Object.assign(run, { status: conclusion ? "completed" : "in_progress", conclusion });
  }

  addArtifact(run, name, files, rest = {}) {
    const bytes = Buffer.isBuffer(files) ? files : zip(files);
    run.artifacts.push({ id: this.#nextId++, name, size_in_bytes: bytes.length, expired: false, location: this.blob(bytes), ...rest });
  }

  async #serve(incoming, response) {
    if (incoming.method === "OPTIONS") return response.writeHead(204, CORS).end();
    const text = Buffer.concat(await incoming.toArray()).toString();
    const url = new URL(incoming.url, this.origin);
    const path = decodeURIComponent(url.href.slice(`${this.url}/repos/${REPO}`.length).split("?")[0]);
    const request = { method: incoming.method, url, path, headers: incoming.headers, body: text ? JSON.parse(text) : undefined, time: Date.now() };
    this.requests.push(request);
    // For replaying the client's requests against GitHub's API description.
    if (process.env.REQUEST_LOG) appendFileSync(process.env.REQUEST_LOG, `${JSON.stringify(request)}\n`);
    const usual = () => (url.href.startsWith(`${this.url}/repos/${REPO}`) ? this.#route(request) : NOT_FOUND);
    const fault = this.#faults.find(({ pattern, times }) => times > 0 && pattern.test(`${request.method} ${path}`));
    if (fault) fault.times--;
    const answer = await (typeof fault?.answer === "function" ? fault.answer(usual) : (fault?.answer ?? usual()));
    const body = answer.json === undefined ? "" : JSON.stringify(answer.json);
    const etag = request.method === "GET" && !answer.status ? { etag: `"${sha(body)}"` } : {};
    request.status = etag.etag && etag.etag === incoming.headers["if-none-match"] ? 304 : (answer.status ?? 200);
    response.writeHead(request.status, { ...CORS, ...etag, "content-type": "application/json", "cache-control": "private, max-age=60", ...answer.headers });
    response.end(request.status === 304 ? undefined : body);
  }

  #route(request) {
    const { method, path, url, headers, body } = request;
    if (!headers["user-agent"]) return refuse(403, "Request forbidden by administrative rules");
    if ((headers.authorization || method !== "GET") && headers.authorization !== `Bearer ${TOKEN}`) return refuse(401, "Bad credentials");
    const found = (json) => (json ? { json } : NOT_FOUND);
    const withRun = (act) => (id) => (this.runs.some((run) => run.id === Number(id)) ? act(this.runs.find((run) => run.id === Number(id))) : NOT_FOUND);
    const routes = {
      "GET ": () => found({ full_name: REPO, default_branch: "main" }),
      "GET /git/ref/heads/(.+)": (name) => found(this.branches[name] && { object: { sha: this.branches[name], type: "commit" } }),
      "GET /git/matching-refs/heads/(.*)": (start) => found(Object.keys(this.branches).filter((name) => name.startsWith(start)).map((name) => ({ ref: `refs/heads/${name}` }))),
      "GET /pulls/(\\d+)": (number) => found(this.pulls[number]),
      "GET /contents/(.+)": (name) => {
        const text = this.#file(name, url.searchParams.get("ref") ?? "main");
        return found(text && { encoding: "base64", content: Buffer.from(text).toString("base64").replace(/.{60}/g, "$&\n") });
      },
      "GET /actions/workflows/([^/]+)": (file) => found(this.files[`.github/workflows/${file}`] && { state: this.disabled.includes(file) ? "disabled_manually" : "active" }),
      "GET /actions/workflows/([^/]+)/runs": (file) => {
        const branch = url.searchParams.get("branch");
        const own = this.runs.filter((run) => run.path.endsWith(`/${file}`) && !run.unlisted && (!branch || run.head_branch === branch));
        return page(url, "workflow_runs", own.toReversed().map(shown));
      },
      "POST /actions/workflows/([^/]+)/dispatches": (file) => this.#dispatch(file, body),
      "GET /actions/runs/(\\d+)": withRun((run) => found(shown(run))),
      "GET /actions/runs/(\\d+)/jobs": withRun((run) => page(url, "jobs", run.jobs)),
      "GET /actions/runs/(\\d+)/artifacts": withRun((run) => page(url, "artifacts", run.artifacts)),
      "POST /actions/runs/(\\d+)/cancel": withRun((run) => this.#cancel(run)),
      "POST /actions/runs/(\\d+)/rerun-failed-jobs": withRun((run) => this.#rerun(run)),
      "GET /actions/artifacts/(\\d+)/zip": (id) => {
        const artifact = this.runs.flatMap((run) => run.artifacts).find((own) => own.id === Number(id));
        return artifact.gone ? refuse(410, "Artifact has expired") : { status: 302, headers: { location: artifact.location } };
      },
      "GET /issues/(\\d+)/comments": () => page(url, "", this.comments),
      "POST /issues/(\\d+)/comments": () => ({ status: 201, json: this.comments[this.comments.push({ id: this.#nextId++, ...body }) - 1] }),
      "PATCH /issues/comments/(\\d+)": (id) => found(Object.assign(this.comments.find((comment) => comment.id === Number(id)), body)),
    };
    for (const [pattern, answer] of Object.entries(routes)) {
      const match = new RegExp(`^${pattern}$`).exec(`${method} ${path}`);
      if (match) return answer(...match.slice(1));
    }
    return NOT_FOUND;
  }

  #file(path, ref) {
    return this.files[`${ref}:${path}`] ?? this.files[path];
  }

  #dispatch(file, { ref, inputs, return_run_details: wantsDetails }) {
    if (this.kind === "ghes" && wantsDetails !== undefined) return refuse(400, '"return_run_details" is not a permitted key.');
    if (!this.branches[ref]) return refuse(422, `No ref found for: ${ref}`);
    const yaml = this.#file(`.github/workflows/${file}`, ref);
    if (!yaml) return NOT_FOUND;
    const unexpected = Object.keys(inputs).filter((name) => !yaml.includes(`      ${name}:`) || typeof inputs[name] !== "string");
    if (unexpected.length > 0) return refuse(422, `Unexpected inputs provided: ${JSON.stringify(unexpected)}`);
    const run = this.addRun({ file, branch: ref, inputs, display_title: /run-name:.*inputs\.nonce/.test(yaml) ? `Benchmark ${inputs.nonce}` : file });
    this.onDispatch?.(run);
    const hasDetails = this.kind === "2026" || (this.kind === "2022" && wantsDetails);
    return hasDetails ? { status: 200, json: { workflow_run_id: run.id, run_url: `${this.url}/repos/${REPO}/actions/runs/${run.id}`, html_url: run.html_url } } : { status: 204 };
  }

  #cancel(run) {
    if (run.status === "completed") return refuse(409, "Cannot cancel a workflow run that is completed.");
    this.setJobs(run, run.jobs.map((job) => [job.name, job.conclusion ?? "cancelled"]), "cancelled");
    return { status: 202, json: {} };
  }

  #rerun(run) {
    if (run.status !== "completed") return refuse(403, "This workflow is already running");
    this.setJobs(run, run.jobs.map((job) => [job.name, job.conclusion === "success" ? "success" : "queued"])).run_attempt++;
    this.onRerun?.(run);
    return { status: 201, json: {} };
  }
}

const shown = (run) => ({ ...run, jobs: undefined, artifacts: undefined, inputs: undefined });

function page(url, key, all) {
  const [size, number] = [Math.min(Number(url.searchParams.get("per_page") ?? 30), 100), Number(url.searchParams.get("page") ?? 1)];
  const to = (other, relation) => `<${url.href.replace(/&page=\d+|$/, `&page=${other}`)}>; rel="${relation}"`;
  const links = [number > 1 && to(number - 1, "prev"), number * size < all.length && to(number + 1, "next")].filter(Boolean);
  const items = all.slice((number - 1) * size, number * size);
  return { json: key ? { total_count: all.length, [key]: items } : items, headers: links.length > 0 ? { link: links.join(", ") } : {} };
}
