// A static host for dist/, under a sub-path and a strict Content-Security-Policy.
import { existsSync, readFileSync } from "node:fs";
import { extname, join } from "node:path";
import { DIST } from "./paths.js";
import { listen } from "./server.js";

const SUB_PATH = "/some/path/";

const CONTENT_TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".wasm": "application/wasm",
  ".svg": "image/svg+xml",
};

/** The policy of docs/widget.md, with loopback for the hosts. */
const POLICY = [
  "default-src 'none'",
  "script-src 'wasm-unsafe-eval' http://127.0.0.1:*",
  "connect-src http://127.0.0.1:*",
  "style-src 'self'",
  "img-src 'self'",
].join("; ");

/**
 * Serves `files` over dist/, and gives the site's URL. Every page is deployed with `apiUrl` as its
 * API, so that nothing can reach the real one.
 */
export function site(t, apiUrl, files = {}) {
  return host(t, (name) => {
    const content = files[name] ?? fileIn(DIST, name);
    return content && name.endsWith(".html") ? withApiUrl(content, apiUrl) : content;
  });
}

/** Serves a folder as it is, and gives its URL. */
export function hostFolder(t, folder) {
  return host(t, (name) => fileIn(folder, name));
}

async function host(t, contentOf) {
  const origin = await listen(t, (request, response) => {
    const name = fileName(request.url);
    const content = name && contentOf(name);
    if (!content) {
      response.writeHead(404).end();
      return;
    }

    response.writeHead(200, {
      "content-type": CONTENT_TYPES[extname(name)] ?? "text/plain",
      "content-security-policy": POLICY,
      "access-control-allow-origin": "*",
    });
    response.end(content);
  });
  return origin + SUB_PATH;
}

/** The file that a URL asks for, or nothing if it is outside the sub-path. */
function fileName(url) {
  const { pathname } = new URL(url, "http://site");
  if (!pathname.startsWith(SUB_PATH)) return undefined;

  const name = pathname.slice(SUB_PATH.length);
  return pathname.endsWith("/") ? `${name}index.html` : name;
}

function fileIn(folder, name) {
  const path = join(folder, name);
  return existsSync(path) ? readFileSync(path) : undefined;
}

function withApiUrl(html, apiUrl) {
  const pageOrWidget = /data-benchmatrix-page(="")?|<bench-matrix/g;
  return html.toString().replace(pageOrWidget, `$& api-url="${apiUrl}"`);
}
