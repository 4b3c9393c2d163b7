// The stand-in's two hosts as HTTP: CORS, ETags, and the record of what each was sent.
import { appendFileSync } from "node:fs";
import { sha } from "./identity.js";
import { route } from "./routes.js";

const CORS = {
  "access-control-allow-origin": "*",
  "access-control-allow-methods": "GET, POST, PATCH",
  "access-control-allow-headers":
    "Authorization, Content-Type, If-None-Match, If-Modified-Since, X-Requested-With",
  "access-control-expose-headers":
    "ETag, Link, Retry-After, X-RateLimit-Remaining, X-RateLimit-Reset",
};

export async function serveApi(github, incoming, response) {
  if (incoming.method === "OPTIONS") {
    response.writeHead(204, CORS).end();
    return;
  }

  const request = await readRequest(github, incoming);
  github.requests.push(request);

  // The log is for replaying the client's requests against GitHub's API description.
  const log = process.env.REQUEST_LOG;
  if (log) appendFileSync(log, `${JSON.stringify(request)}\n`);

  const answer = await answerTo(github, request);
  send(response, request, answer);
}

/** The other host, which artifacts are redirected to. */
export function serveBlob(github, { method, url, headers }, response) {
  response.writeHead(200, CORS);
  if (method !== "GET") {
    response.end();
    return;
  }

  github.blobRequests.push({ url, headers });
  const index = Number(url.slice(1));
  response.end(github.blobs[index]);
}

async function readRequest(github, incoming) {
  const text = Buffer.concat(await incoming.toArray()).toString();
  const url = new URL(incoming.url, github.origin);
  const [pathInRepo] = url.href.slice(github.repoUrl.length).split("?");

  return {
    method: incoming.method,
    url,
    path: decodeURIComponent(pathInRepo),
    headers: incoming.headers,
    body: text ? JSON.parse(text) : undefined,
    time: Date.now(),
  };
}

function answerTo(github, request) {
  const usual = () => route(github, request);

  const fault = github.takeFault(request);
  if (!fault) return usual();
  return typeof fault === "function" ? fault(usual) : fault;
}

/** Also notes the status on the request, where a test can see it. */
function send(response, request, answer) {
  const body = answer.json === undefined ? "" : JSON.stringify(answer.json);
  const headers = {
    ...CORS,
    "content-type": "application/json",
    "cache-control": "private, max-age=60",
  };

  const hasEtag = request.method === "GET" && !answer.status;
  if (hasEtag) headers.etag = `"${sha(body)}"`;
  const isUnchanged = hasEtag && headers.etag === request.headers["if-none-match"];

  request.status = isUnchanged ? 304 : (answer.status ?? 200);
  response.writeHead(request.status, { ...headers, ...answer.headers });
  response.end(isUnchanged ? undefined : body);
}
