// What each endpoint of the stand-in does. A handler is given the stand-in, the request, and
// whatever its pattern captured, and gives an answer.
import { NOT_FOUND, paged, refusal } from "./answers.js";
import { editIssue, getUser, listIssues, openIssue } from "./issues.js";
import { REPO, TOKEN } from "./identity.js";

/** By method, and by path below the repository's. */
const ROUTES = {
  "GET ": getRepository,
  "GET /git/ref/heads/(.+)": getBranch,
  "GET /git/matching-refs/heads/(.*)": listBranches,
  "GET /commits/(\\w+)": getCommit,
  "GET /compare/(\\w+)\\.\\.\\.(\\w+)": getMergeBase,
  "GET /collaborators/([^/]+)/permission": getPermission,
  "GET /pulls": listPulls,
  "GET /pulls/(\\d+)": getPull,
  "GET /contents/(.+)": getFile,

  "GET /actions/workflows/([^/]+)": getWorkflow,
  "GET /actions/workflows/([^/]+)/runs": listRuns,
  "POST /actions/workflows/([^/]+)/dispatches": dispatch,

  "GET /actions/runs/(\\d+)": withRun(getRun),
  "GET /actions/runs/(\\d+)/jobs": withRun(listJobs),
  "GET /actions/runs/(\\d+)/artifacts": withRun(listArtifacts),
  "POST /actions/runs/(\\d+)/cancel": withRun(cancelRun),
  "POST /actions/runs/(\\d+)/rerun-failed-jobs": withRun(rerunFailedJobs),
  "GET /actions/artifacts/(\\d+)/zip": downloadArtifact,

  "GET /issues": listIssues,
  "POST /issues": openIssue,
  "PATCH /issues/(\\d+)": editIssue,
  "GET /issues/(\\d+)/comments": listComments,
  "POST /issues/(\\d+)/comments": addComment,
  "PATCH /issues/comments/(\\d+)": editComment,
};

/** The usual answer to a request, when no fault takes its place. */
export function route(github, request) {
  const { method, url, path, headers } = request;
  if (url.href === `${github.url}/user`) return getUser(github);
  if (!url.href.startsWith(github.repoUrl)) return NOT_FOUND;
  if (!headers["user-agent"]) return refusal(403, "Request forbidden by administrative rules");

  const isAnonymousRead = method === "GET" && !headers.authorization;
  const hasToken = headers.authorization === `Bearer ${TOKEN}`;
  if (!isAnonymousRead && !hasToken) return refusal(401, "Bad credentials");
  if (github.isReadOnly && method !== "GET") {
    return refusal(403, "Resource not accessible by integration");
  }

  for (const [pattern, handle] of Object.entries(ROUTES)) {
    const match = new RegExp(`^${pattern}$`).exec(`${method} ${path}`);
    if (match) return handle(github, request, ...match.slice(1));
  }
  return NOT_FOUND;
}

// The repository

function getRepository() {
  return { json: { full_name: REPO, default_branch: "main" } };
}

function getBranch(github, request, name) {
  const sha = github.branches[name];
  return sha ? { json: { object: { sha, type: "commit" } } } : NOT_FOUND;
}

function listBranches(github, request, prefix) {
  const names = Object.keys(github.branches).filter((name) => name.startsWith(prefix));
  return { json: names.map((name) => ({ ref: `refs/heads/${name}` })) };
}

function getCommit(github, request, start) {
  const sha = Object.values(github.branches).find((commit) => commit.startsWith(start));
  return sha ? { json: { sha } } : refusal(422, `No commit found for SHA: ${start}`);
}

function getMergeBase(github) {
  return { json: { merge_base_commit: { sha: github.mergeBase } } };
}

function getPermission(github, request, login) {
  return { json: { permission: github.permissions[login] ?? "read" } };
}

function listPulls(github, { url }) {
  const isWanted = ({ head }) => head.label === url.searchParams.get("head");
  return paged(url, Object.values(github.pulls).filter(isWanted));
}

function getPull(github, request, number) {
  const pull = github.pulls[number];
  return pull ? { json: pull } : NOT_FOUND;
}

function getFile(github, { url }, path) {
  const text = github.fileOn(url.searchParams.get("ref") ?? "main", path);
  if (!text) return NOT_FOUND;

  // GitHub breaks its base64 into lines.
  const content = Buffer.from(text).toString("base64").replace(/.{60}/g, "$&\n");
  return { json: { encoding: "base64", content } };
}

// Workflows

function getWorkflow(github, request, file) {
  if (!github.files[`.github/workflows/${file}`]) return NOT_FOUND;

  const state = github.disabled.includes(file) ? "disabled_manually" : "active";
  return { json: { state } };
}

function listRuns(github, { url }, file) {
  const fits = (filter, value) => [null, value].includes(url.searchParams.get(filter));
  const runs = github.runs
    .filter((run) => run.path.endsWith(`/${file}`) && !run.unlisted)
    .filter((run) => fits("branch", run.head_branch) && fits("event", run.event))
    .filter((run) => fits("status", run.status));

  const newestFirst = runs.toReversed();
  return paged(url, newestFirst.map(asShown), "workflow_runs");
}

function dispatch(github, { body }, file) {
  const { ref, inputs, return_run_details: wantsDetails } = body;
  if (github.kind === "ghes" && wantsDetails !== undefined) {
    return refusal(400, '"return_run_details" is not a permitted key.');
  }
  if (!github.branches[ref]) return refusal(422, `No ref found for: ${ref}`);

  const yaml = github.fileOn(ref, `.github/workflows/${file}`);
  if (!yaml) return NOT_FOUND;

  const isExpected = (name) => yaml.includes(`      ${name}:`) && typeof inputs[name] === "string";
  const unexpected = Object.keys(inputs).filter((name) => !isExpected(name));
  if (unexpected.length > 0) {
    return refusal(422, `Unexpected inputs provided: ${JSON.stringify(unexpected)}`);
  }

  const showsNonce = /run-name:.*inputs\.nonce/.test(yaml);
  const title = showsNonce ? `Benchmark ${inputs.nonce}` : file;
  const run = github.addRun({ file, branch: ref, inputs, display_title: title });
  github.onDispatch?.(run);

  const givesDetails = github.kind === "2026" || (github.kind === "2022" && wantsDetails);
  if (!givesDetails) return { status: 204 };

  const runUrl = `${github.repoUrl}/actions/runs/${run.id}`;
  return {
    status: 200,
    json: { workflow_run_id: run.id, run_url: runUrl, html_url: run.html_url },
  };
}

// Runs

/** Gives a handler the run in place of its id, and answers 404 if there is none. */
function withRun(handle) {
  return (github, request, id) => {
    const run = withId(github.runs, id);
    return run ? handle(github, request, run) : NOT_FOUND;
  };
}

function withId(items, id) {
  return items.find((item) => item.id === Number(id));
}

/** A run without the members that only the stand-in keeps there. */
function asShown(run) {
  return { ...run, jobs: undefined, artifacts: undefined, inputs: undefined };
}

function getRun(github, request, run) {
  return { json: asShown(run) };
}

function listJobs(github, { url }, run) {
  return paged(url, run.jobs, "jobs");
}

function listArtifacts(github, { url }, run) {
  return paged(url, run.artifacts, "artifacts");
}

function cancelRun(github, request, run) {
  if (run.status === "completed") {
    return refusal(409, "Cannot cancel a workflow run that is completed.");
  }

  const jobs = run.jobs.map((job) => [job.name, job.conclusion ?? "cancelled"]);
  github.setJobs(run, jobs, "cancelled");
  return { status: 202, json: {} };
}

function rerunFailedJobs(github, request, run) {
  if (run.status !== "completed") return refusal(403, "This workflow is already running");

  const jobs = run.jobs.map((job) => [
    job.name,
    job.conclusion === "success" ? "success" : "queued",
  ]);
  github.setJobs(run, jobs);
  run.run_attempt += 1;

  github.onRerun?.(run);
  return { status: 201, json: {} };
}

function downloadArtifact(github, request, id) {
  const artifacts = github.runs.flatMap((run) => run.artifacts);
  const artifact = withId(artifacts, id);
  if (artifact.gone) return refusal(410, "Artifact has expired");

  return { status: 302, headers: { location: artifact.location } };
}

// Comments

function listComments(github, { url }) {
  return paged(url, github.comments);
}

function addComment(github, { body }) {
  const comment = { id: github.newId(), user: { login: github.login }, ...body };
  github.comments.push(comment);
  return { status: 201, json: comment };
}

function editComment(github, { body }, id) {
  const comment = withId(github.comments, id);
  Object.assign(comment, body);
  return { json: comment };
}
