// <bench-matrix> and the exported functions, in someone else's page.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import {
  assertAccessible,
  eventsFrom,
  field,
  launch,
  open,
  press,
  see,
  visit,
} from "../support/browser.js";
import { until, workspace } from "../support/cli.js";
import { REPO, TOKEN } from "../support/github.js";
import { nightly } from "../support/records.js";
import { site } from "../support/site.js";

const CLASHING_CSS = `
  * { color: red !important; font: 40px serif !important; letter-spacing: 9px }
  button, table { display: none !important }`;

const browser = await launch();
after(() => browser.close());

/** Opens a host page on one origin, with the widget from another. */
async function embed(t, body) {
  const space = await workspace(t);
  const widgetSite = await site(t, space.github.url);
  const moduleUrl = `${widgetSite}benchmatrix.js`;

  // The widget has a class named "card" too, whose rules must not reach the host's heading.
  const html = `<!doctype html>
    <link rel="stylesheet" href="host.css">
    <script type="module" src="${moduleUrl}"></script>
    <h2 class="card">Host</h2>
    ${body}`;
  const hostUrl = await site(t, space.github.url, { "index.html": html, "host.css": CLASHING_CSS });
  const page = await open(t, browser, hostUrl);

  /** Calls one of the module's exports in the page. */
  function call(name, ...args) {
    return page.evaluate(
      async ({ moduleUrl, name, args }) => {
        const module = await import(moduleUrl);
        return module[name](...args);
      },
      { moduleUrl, name, args },
    );
  }

  return { ...space, hostUrl, page, call };
}

function styleOf(locator) {
  return locator.first().evaluate((element) => {
    const { color, fontSize, letterSpacing, paddingTop } = getComputedStyle(element);
    return { color, fontSize, letterSpacing, paddingTop };
  });
}

/** Runs in the page, and gives what a widget must leave alone. */
function hostState() {
  return {
    url: location.href,
    sessionItems: sessionStorage.length,
    localItems: localStorage.length,
    styleSheets: document.adoptedStyleSheets.length,
  };
}

/** Keeps seven digits of a fraction, since a logarithm's last ones differ between libraries. */
function rounded(data) {
  const text = JSON.stringify(data, (key, value) => {
    const isFraction = typeof value === "number" && !Number.isInteger(value);
    return isFraction ? Number(value.toPrecision(7)) : value;
  });
  return JSON.parse(text);
}

function nights(first, last) {
  return nightly().filter(({ workflow_id: run }) => first <= run && run <= last);
}

test("two widgets work side by side under clashing CSS, and leave their host alone", async (t) => {
  const widgets = `
    <bench-matrix id="mobile" models="mv3" os="ios"></bench-matrix>
    <bench-matrix id="cuda" catalog="executorch-cuda" suite="all"></bench-matrix>`;
  const { page, hostUrl } = await embed(t, widgets);
  const mobile = page.locator("#mobile");
  const cuda = page.locator("#cuda");

  await see(mobile, "3 jobs");
  await see(cuda, "19 jobs");
  await press(mobile, "android");
  await see(mobile, "5 jobs");

  // One goes on working when the other is removed.
  await mobile.evaluate((element) => element.remove());
  await cuda.evaluate((element) => element.setAttribute("delegates", "none"));
  await see(cuda, "Unknown delegate");

  assert.deepEqual(await styleOf(cuda.getByRole("heading")), {
    color: "rgb(27, 33, 48)",
    fontSize: "18px",
    letterSpacing: "normal",
    paddingTop: "0px",
  });
  assert.deepEqual(await styleOf(page.getByText("Host")), {
    color: "rgb(255, 0, 0)",
    fontSize: "40px",
    letterSpacing: "9px",
    paddingTop: "0px",
  });

  const events = await eventsFrom(page, "mobile");
  const plannedJobs = events.map((event) => event.detail.jobs);
  assert.deepEqual(plannedJobs, [3, 5]);

  assert.deepEqual(await page.evaluate(hostState), {
    url: hostUrl,
    sessionItems: 0,
    localItems: 0,
    styleSheets: 0,
  });
});

test("a removed widget stops asking, and starts again when it is put back", async (t) => {
  const html = `<bench-matrix view="run" repo="${REPO}"></bench-matrix>`;
  const { page, github } = await embed(t, html);
  const widget = await page.locator("bench-matrix").elementHandle();

  const run = github.addRun();
  await widget.evaluate((element, id) => element.setAttribute("run", id), String(run.id));
  await see(page, "Run 100: queued");

  // The first pause lets a request that is under way arrive. The second is longer than a poll.
  await widget.evaluate((element) => element.remove());
  await sleep(500);
  const requestsSoFar = github.requests.length;
  await sleep(4000);
  assert.equal(github.requests.length, requestsSoFar);

  github.setJobs(run, [], "success");
  await widget.evaluate((element) => document.body.append(element));
  await see(page, "Run 100: passed");
});

test("the example dashboard wires results to request to run", async (t) => {
  const { page, github } = await visit(t, browser, "dashboard/");
  const results = page.locator("#results");
  const request = page.locator("#request");
  const run = page.locator("#run");

  await results.locator(".square.bad .pick input").first().check();
  await press(results, "Run the 1 selected again");
  await request.getByRole("heading", { name: "1 job", exact: true }).waitFor();

  await field(request, "Repository").fill(REPO);
  await field(request, "Branch").fill("main");
  await request.evaluate((element, token) => {
    element.token = token;
  }, TOKEN);
  await press(request, "Start run");

  await see(run, "Run 100: queued");
  assert.deepEqual(github.runs[0].inputs, {
    models: "mv3",
    devices: "apple_iphone_15+public",
    benchmark_configs: "xnnpack_q8",
  });
  await until(async () => (await eventsFrom(page, "run")).length > 0);
  await assertAccessible(page);
});

test("plan gives in wasm what it gives natively", async (t) => {
  const { call, json, fails } = await embed(t, "");
  const cases = [
    { request: { suite: "nightly" } },
    { request: { models: "*net*,META-LLAMA/x,nope", devices: "*private", exclude: "*:mps:*" } },
    { request: { models: "mv3", os: "ios", against: "main", repeat: "3" } },
    { request: { suite: "all", set: "num_runs=7" }, catalog: "executorch-cuda" },
  ];

  for (const { request, catalog = "executorch" } of cases) {
    const flags = Object.entries(request).flatMap(([key, value]) => [`--${key}`, value]);
    const native = await json(["plan", "--catalog", catalog, "--format", "json", ...flags]);
    assert.deepEqual(await call("plan", request, catalog), native);
  }

  const refused = { os: "ios", models: ["mv3"], configs: "qnn_q8" };
  await fails("plan --ios --models mv3 --configs qnn_q8", /Unsupported config/);
  await assert.rejects(call("plan", refused), /Unsupported config/);
});

test("compare and history give in wasm what they give natively", async (t) => {
  const { call, json, write } = await embed(t, "");

  const sides = { history: nights(1, 29), base: nights(30, 30), head: nights(31, 31) };
  for (const [side, records] of Object.entries(sides)) write(side, records);

  const nativeComparison = await json(
    "compare --format json --history history --base base --head head",
  );
  const wasmComparison = await call("compare", sides);
  assert.equal(nativeComparison.series[0].verdict, "regressed");
  assert.deepEqual(rounded(wasmComparison), rounded(nativeComparison));

  write("all", nightly());
  const nativeHistory = await json("history all --format json");
  const wasmHistory = await call("history", JSON.stringify(nightly()));
  assert.deepEqual(rounded(wasmHistory), rounded(nativeHistory));
});
