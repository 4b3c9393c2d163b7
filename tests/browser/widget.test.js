// <bench-matrix> in someone else's page.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import {
  assertAccessible,
  eventsFrom,
  field,
  launch,
  press,
  see,
  seeHeading,
  visit,
} from "../support/browser.js";
import { until } from "../support/cli.js";
import { embed } from "../support/embed.js";
import { REPO, TOKEN } from "../support/github.js";
import { record } from "../support/records.js";

const browser = await launch();
after(() => browser.close());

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

test("two widgets work side by side under clashing CSS, and leave their host alone", async (t) => {
  const widgets = `
    <bench-matrix id="mobile" models="mv3" os="ios"></bench-matrix>
    <bench-matrix id="cuda" catalog="executorch-cuda" suite="all"></bench-matrix>`;
  const { page, hostUrl } = await embed(t, browser, widgets);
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
  const { page, github } = await embed(t, browser, html);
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

test("a widget takes attributes that are set late, in any order", async (t) => {
  const { page, github } = await embed(t, browser, "<bench-matrix></bench-matrix>");
  await see(page, "Pick a model");
  github.addRun();

  function set(attributes) {
    return page.locator("bench-matrix").evaluate((element, all) => {
      for (const [name, value] of Object.entries(all)) element.setAttribute(name, value);
    }, attributes);
  }

  await set({ run: "100", repo: REPO, models: "mv3", os: "android" });
  await see(page, "Run 100: queued. 2 cells");

  await set({ tab: "noise", src: "sample", view: "results" });
  await seeHeading(page, "Noise from run to run");
});

test("a widget that is added and removed at once leaves the others working", async (t) => {
  const { page } = await embed(t, browser, '<bench-matrix models="mv3"></bench-matrix>');
  await seeHeading(page, "5 jobs");

  await page.evaluate(async () => {
    for (const view of ["request", "run", "results"]) {
      const widget = document.createElement("bench-matrix");
      widget.setAttribute("view", view);
      widget.setAttribute("src", "sample");
      document.body.append(widget);
      widget.remove();
    }
    await new Promise((resolve) => setTimeout(resolve, 100));
  });

  await press(page, "android");
  await seeHeading(page, "2 jobs");
});

test("a widget fills a flex row, and takes only its own properties from the host", async (t) => {
  const html = '<div id="row"><bench-matrix view="results" src="sample"></bench-matrix></div>';
  const { page } = await embed(t, browser, html);
  const shown = page.locator("#row").locator(".card, .verdict, .square, button");
  const looks = () =>
    shown.evaluateAll((all) =>
      all.map((element) => {
        const { color, backgroundColor, borderColor, borderRadius } = getComputedStyle(element);
        return [color, backgroundColor, borderColor, borderRadius].join();
      }),
    );
  const style = (text) =>
    page.locator("#row").evaluate((row, css) => {
      row.style = css;
    }, text);

  await see(page, "1 open alert");
  const usual = await looks();
  await style("display: flex; --tone: lime; --radius: 40px; --card: lime");
  assert.deepEqual(await looks(), usual);
  assert.ok((await page.locator("#row .card").boundingBox()).width > 1000);

  // It is for the cards, and would make a pill of a field.
  await style("--bm-radius: 40px");
  const radiusOf = (selector) =>
    page
      .locator(`#row ${selector}`)
      .first()
      .evaluate((it) => getComputedStyle(it).borderRadius);
  assert.deepEqual([await radiusOf(".card"), await radiusOf("select")], ["40px", "7px"]);
});

test("a token that the host sets is used, and can't be read from the widget", async (t) => {
  const html = `<bench-matrix view="run" repo="${REPO}"></bench-matrix>`;
  const { page, github } = await embed(t, browser, html);
  const widget = page.locator("bench-matrix");
  await see(page, "has no runs");

  await widget.evaluate((element, token) => {
    element.token = token;
  }, TOKEN);
  await until(() => github.requests.at(-1).headers.authorization === `Bearer ${TOKEN}`);

  const readable = await widget.evaluate(({ token, outerHTML, shadowRoot }) => {
    const values = [...shadowRoot.querySelectorAll("input")].map((input) => input.value);
    return [token, outerHTML, shadowRoot.innerHTML, ...values].join();
  });
  assert.ok(!readable.includes(TOKEN));
});

test("the example dashboard leads from results to two platforms' runs, and back", async (t) => {
  const { page, github } = await visit(t, browser, "dashboard/");
  const [results, request, run] = ["#results", "#request", "#run"].map((id) => page.locator(id));
  await page.locator("#token").fill(TOKEN);

  // What the request held before must not stay in it.
  await request.getByRole("combobox", { name: "Models" }).fill("dl3,");
  await results.getByLabel(/Select mv3 xnnpack_q8 .* on apple_iphone_15/).check();
  await results.getByLabel(/Select mv3 xnnpack_q8 .* on samsung_galaxy_s22/).check();
  await press(results, "Run the 2 selected again");
  await seeHeading(request, "2 jobs");

  await field(request, "Repository").fill(REPO);
  await field(request, "Branch").fill("main");
  await press(request, "Start 2 runs");
  await see(run, "Run 100: queued");
  await see(run, "Run 101: queued");
  assert.deepEqual(github.runs.map(({ inputs }) => Object.values(inputs)).sort(), [
    ["mv3", "apple_iphone_15+public", "xnnpack_q8"],
    ["mv3", "samsung_galaxy_s22+public", "xnnpack_q8"],
  ]);
  await assertAccessible(page);

  for (const [index, ended] of github.runs.entries()) {
    const records = [record(ended.id, 1, { model: `measured${index}` })];
    github.addArtifact(ended, "benchmark-results-1", { "r.json": JSON.stringify(records) });
    github.setJobs(ended, [], "success");
  }
  await see(results.getByRole("table"), "measured0");
  await see(results.getByRole("table"), "measured1");

  const downloads = github.requests.filter(({ path }) => path.endsWith("/zip"));
  assert.ok(downloads.every(({ headers }) => headers.authorization === `Bearer ${TOKEN}`));
});
