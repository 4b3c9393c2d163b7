import assert from "node:assert/strict";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { assertAccessible, launch, open, press, see, site } from "../support/browser.js";
import { until, workspace } from "../support/cli.js";
import { REPO, TOKEN } from "../support/github.js";
import { nightly } from "../support/records.js";

const browser = await launch();
after(() => browser.close());

/** A host page on one origin, with the widget from another. */
async function embed(t, body) {
  const space = await workspace(t);
  const module = `${await site(t, space.github.url)}benchmatrix.js`;
  const host = await site(t, space.github.url, {
    "index.html": `<!doctype html><link rel="stylesheet" href="host.css"><script type="module" src="${module}"></script><h2 class="card">Host</h2>${body}`,
    "host.css": "* { color: red !important; font: 40px serif !important; letter-spacing: 9px } button, table { display: none !important }",
  });
  return { ...space, module, host, page: await open(t, browser, host) };
}

test("two widgets work side by side under clashing CSS, and leave their host alone", async (t) => {
  const { page, host } = await embed(t, '<bench-matrix id="a" models="mv3" os="ios"></bench-matrix><bench-matrix id="b" catalog="executorch-cuda" suite="all"></bench-matrix>');
  const [a, b] = [page.locator("#a"), page.locator("#b")];
  await see(a, "3 jobs");
  await see(b, "19 jobs");
  await press(a, "android");
  await see(a, "5 jobs");
  await a.evaluate((element) => element.remove());
  await b.evaluate((element) => element.setAttribute("delegates", "none"));
  await see(b, "Unknown delegate");
  const style = (locator) => locator.first().evaluate((element) => ["color", "fontSize", "letterSpacing", "paddingTop"].map((name) => getComputedStyle(element)[name]));
  assert.deepEqual(await style(b.getByRole("heading")), ["rgb(27, 33, 48)", "18px", "normal", "0px"]);
  assert.deepEqual(await style(page.getByText("Host")), ["rgb(255, 0, 0)", "40px", "9px", "0px"]);
  const jobs = await page.evaluate(() => window.events.filter((event) => event.from === "a").map((event) => event.detail.jobs));
  assert.deepEqual(jobs, [3, 5]);
  assert.deepEqual(await page.evaluate(() => [location.href, sessionStorage.length, localStorage.length, document.adoptedStyleSheets.length]), [host, 0, 0, 0]);
});

test("a removed widget stops asking, and starts again when it is put back", async (t) => {
  const { page, github } = await embed(t, `<bench-matrix view="run" repo="${REPO}"></bench-matrix>`);
  const run = github.addRun();
  const widget = await page.locator("bench-matrix").elementHandle();
  await widget.evaluate((element, id) => element.setAttribute("run", id), String(run.id));
  await see(page, "Run 100: queued");
  await widget.evaluate((element) => element.remove());
  await sleep(500);
  const asked = github.requests.length;
  await sleep(4000);
  assert.equal(github.requests.length, asked);
  github.setJobs(run, [], "success");
  await widget.evaluate((element) => document.body.append(element));
  await see(page, "Run 100: passed");
});

test("the example dashboard wires results to request to run", async (t) => {
  const { github } = await workspace(t);
  const page = await open(t, browser, `${await site(t, github.url)}dashboard/`);
  const [results, request, run] = ["#results", "#request", "#run"].map((id) => page.locator(id));
  await results.locator(".square.bad .pick input").first().check();
  await press(results, "Run the 1 selected again");
  await request.getByRole("heading", { name: "1 job", exact: true }).waitFor();
  await request.getByLabel("Repository", { exact: true }).fill(REPO);
  await request.getByLabel("Branch", { exact: true }).fill("main");
  await request.evaluate((element, token) => (element.token = token), TOKEN);
  await press(request, "Start run");
  await see(run, "Run 100: queued");
  assert.deepEqual(github.runs[0].inputs, { models: "mv3", devices: "apple_iphone_15+public", benchmark_configs: "xnnpack_q8" });
  await until(() => page.evaluate(() => window.events.some((event) => event.from === "run")));
  await assertAccessible(page);
});

test("plan, compare and history give in wasm what they give natively", async (t) => {
  const { page, module, json, write, fails } = await embed(t, "");
  const call = (name, ...args) => page.evaluate(async ([module, name, args]) => (await import(module))[name](...args), [module, name, args]);
  for (const [request, catalog = "executorch"] of [
    [{ suite: "nightly" }],
    [{ models: "*net*,META-LLAMA/x,nope", devices: "*private", exclude: "*:mps:*" }],
    [{ models: "mv3", os: "ios", against: "main", repeat: "3" }],
    [{ suite: "all", set: "num_runs=7" }, "executorch-cuda"],
  ]) {
    const flags = Object.entries(request).flatMap(([key, value]) => [`--${key}`, value]);
    assert.deepEqual(await call("plan", request, catalog), await json(["plan", "--catalog", catalog, "--format", "json", ...flags]));
  }
  await fails("plan --ios --models mv3 --configs qnn_q8", /Unsupported config/);
  await assert.rejects(call("plan", { os: "ios", models: ["mv3"], configs: "qnn_q8" }), /Unsupported config/);

  // The last digits of a logarithm differ between math libraries.
  const rounded = (value) => JSON.parse(JSON.stringify(value, (_, own) => (typeof own === "number" && !Number.isInteger(own) ? Number(own.toPrecision(7)) : own)));
  const part = (from, to) => nightly().filter(({ workflow_id: run }) => from <= run && run <= to);
  const sides = { history: part(1, 29), base: part(30, 30), head: part(31, 31) };
  const native = await json(["compare", "--format", "json", ...Object.entries(sides).flatMap(([side, records]) => [`--${side}`, write(side, records)])]);
  assert.equal(native.series[0].verdict, "regressed");
  assert.deepEqual(rounded(await call("compare", sides)), rounded(native));
  assert.deepEqual(rounded(await call("history", JSON.stringify(nightly()))), rounded(await json(`history ${write("all", nightly())} --format json`)));
});
