// Chromium, and a static host for dist/ under a sub-path and a strict Content-Security-Policy.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, extname, join } from "node:path";
import { chromium } from "playwright-core";
import { ROOT } from "./cli.js";
import { listen } from "./github.js";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm", ".svg": "image/svg+xml" };
const SUB_PATH = "/some/path/";
/** The policy of docs/widget.md, with loopback for the hosts. */
const POLICY = "default-src 'none'; script-src 'wasm-unsafe-eval' http://127.0.0.1:*; connect-src http://127.0.0.1:*; style-src 'self'; img-src 'self'";

export function launch() {
  const candidates = process.env.PATH.split(delimiter).flatMap((folder) => ["chromium", "google-chrome"].map((name) => join(folder, name)));
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? candidates.find(existsSync), args: ["--disable-background-networking"] });
}

/** Serves `files` over dist/. The page is deployed with `api` as its API, so that nothing can reach the real one. */
export async function site(t, api, files = {}) {
  const origin = await listen(t, (request, response) => {
    const path = new URL(request.url, "http://site").pathname;
    const name = path.slice(SUB_PATH.length).replace(/(^|\/)$/, "$1index.html");
    const onDisk = join(ROOT, "dist", name);
    let body = files[name] ?? (existsSync(onDisk) && readFileSync(onDisk));
    if (!body || !path.startsWith(SUB_PATH)) return response.writeHead(404).end();
    if (name.endsWith(".html")) body = body.toString().replace(/data-benchmatrix-page(="")?|<bench-matrix/g, `$& api-url="${api}"`);
    response.writeHead(200, { "content-type": TYPES[extname(name)] ?? "text/plain", "content-security-policy": POLICY, "access-control-allow-origin": "*" }).end(body);
  });
  return origin + SUB_PATH;
}

/** A page on which any script error, dialog or breach of the policy fails the test. */
export async function open(t, browser, url, options = {}) {
  const context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"], ...options });
  const [page, troubles] = [await context.newPage(), []];
  page.setDefaultTimeout(Number(process.env.PAGE_TIMEOUT ?? 30_000));
  page.on("pageerror", (error) => troubles.push(error.stack));
  page.on("dialog", (dialog) => troubles.push(dialog.message()));
  page.on("console", (message) => /Content.Security.Policy/.test(message.text()) && troubles.push(message.text()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(troubles, []);
  });
  await page.addInitScript(() => {
    window.events = [];
    for (const type of ["bench-plan", "bench-dispatch", "bench-run", "bench-request"]) {
      addEventListener(type, ({ target, detail }) => window.events.push({ type, from: target.id, detail }));
    }
  });
  await page.goto(url);
  return page;
}

export const see = (scope, text) => scope.getByText(text).first().waitFor();
export const press = (scope, name) => scope.getByRole("button", { name }).first().click();

/** Checks the page as it stands, in light and in dark. */
export async function assertAccessible(page) {
  await page.evaluate(readFileSync(join(ROOT, "node_modules/axe-core/axe.min.js"), "utf8"));
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate(() => window.axe.run({ preload: false }));
    const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
    assert.deepEqual(serious.map(({ id, nodes }) => `${colorScheme} ${id}: ${nodes[0].html} ${nodes[0].failureSummary}`), []);
  }
}
