// The page's Request and Run views.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  assertAccessible,
  copyWith,
  field,
  launch,
  openView,
  press,
  see,
  seeHeading,
  visit,
} from "../support/browser.js";
import { until } from "../support/cli.js";
import { GitHub, REPO, TOKEN } from "../support/github.js";
import { benchmarkJob } from "../support/workflows.js";

const browser = await launch();
after(() => browser.close());

/** Picks mv3 and dl3 with qnn_q8 on a private Galaxy S22, by keyboard and by mouse. */
async function pickTwoCells(page) {
  const models = page.getByRole("combobox", { name: "Models" });
  await models.fill("mv3");
  await seeHeading(page, "5 jobs");
  await models.press("Enter");

  await models.fill("dl");
  await page.getByRole("option", { name: "dl3" }).click();

  await page.getByRole("combobox", { name: "Devices" }).click();
  await page.getByRole("option", { name: "samsung_galaxy_s22+private" }).click();

  await page.getByRole("combobox", { name: "Configs" }).fill("qnn");
  await page.keyboard.press("Enter");
  await seeHeading(page, "2 jobs");
}

/** Clicks twice in one task, so that the page has no time to disable the button in between. */
function clickTwiceAtOnce(locator) {
  return locator.evaluate((button) => {
    button.click();
    button.click();
  });
}

/** Takes the run of those two cells to a failure, and its second attempt to a pass. */
async function failThenRetry({ page, github, json }) {
  const request = "--models mv3,dl3 --devices samsung_galaxy_s22+private --configs qnn_q8";
  const matrix = await json(`plan ${request} --format matrix`);
  const [firstJob, secondJob] = matrix.include.map(benchmarkJob);

  function setStates(first, second, conclusion) {
    const jobs = [
      [firstJob, first],
      [secondJob, second],
    ];
    github.setJobs(github.runs[0], jobs, conclusion);
  }

  await see(page, "queued. 2 cells: 2 waiting");
  setStates("in_progress", "queued");
  await see(page, "benchmark running");

  setStates("success", "failure", "failure");
  await see(page, "1 passed, 1 failed");
  assert.match(await page.locator(".square.bad a").getAttribute("href"), /job\/2$/);
  await assertAccessible(page);

  await press(page, "Retry failed jobs");
  await see(page, "attempt 2: running");
  setStates("success", "success", "success");
  await see(page, "2 cells: 2 passed");
}

/** Runs in the page, and gives as one text every place that a token could leak to. */
function traces() {
  return JSON.stringify({
    events: window.events,
    url: location.href,
    html: document.body.innerHTML,
    session: { ...sessionStorage },
    local: { ...localStorage },
  });
}

test("a link opens its matrix, which copies without a token", async (t) => {
  const link = "?models=mv3,resnet50&devices=samsung_galaxy_s22+private,google_pixel_8_pro";
  const { page, json, github } = await visit(t, browser, link);

  await seeHeading(page, "5 jobs");
  await see(page, "pool …/ea6b049d");
  await see(page, "delegate=qnn quant=8-bit");
  await see(page, "needs qualcomm_htp");
  await see(page, "a repository of your own");

  const issueLink = page.getByRole("link", { name: "issue" }).first();
  assert.match(await issueLink.getAttribute("href"), /issues\/7892$/);

  // The copied command prints the same matrix that the page copies.
  const command = await copyWith(page, "Copy as command");
  await see(page, "Copied");
  const matrix = await json(`${command.replace("benchmatrix ", "")} --format matrix`);

  assert.equal(await copyWith(page, "Copy matrix JSON"), JSON.stringify(matrix));
  assert.equal(github.requests.length, 0);

  // With a list open, the page is still accessible and still fits a phone.
  await page.getByRole("combobox", { name: "Devices" }).press("ArrowDown");
  await assertAccessible(page);
  await page.setViewportSize({ width: 360, height: 700 });
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
});

test("a request built by clicks is sent once, followed to a failure, and retried", async (t) => {
  // A link must not be able to choose where the token goes, so this one's API is ignored.
  const space = await visit(t, browser, "?api-url=http://127.0.0.1:1");
  const { page, github } = space;
  await see(page, "Pick a model");
  await assertAccessible(page);

  await pickTwoCells(page);
  await field(page, "Repository").fill(REPO);
  await field(page, "Branch").fill("feature");
  await field(page, "Token").fill(TOKEN);
  await clickTwiceAtOnce(page.getByRole("button", { name: "Start run" }));

  const runLink = await page.getByRole("link", { name: "Open run 100" }).getAttribute("href");
  assert.equal(runLink, github.runs[0].html_url);

  const sent = github.posts.map((post) => post.body);
  const inputs = {
    models: "mv3,dl3",
    devices: "samsung_galaxy_s22+private",
    benchmark_configs: "qnn_q8",
  };
  assert.deepEqual(sent, [{ ref: "feature", inputs, return_run_details: true }]);
  assert.match(
    page.url(),
    /models=mv3,dl3&devices=samsung_galaxy_s22\+private&configs=qnn_q8.*run=100/,
  );

  await failThenRetry(space);

  const leftBehind = await page.evaluate(traces);
  assert.ok(leftBehind.includes("bench-dispatch"));
  assert.ok(!leftBehind.includes(TOKEN));

  // A reload keeps the run and forgets the token.
  await page.reload();
  await see(page, "2 cells: 2 passed");
  assert.equal(await field(page, "Token").inputValue(), "");
});

test("it asks before cancelling a run, by a new one or by the button", async (t) => {
  const link = `?models=mv3&os=android&repo=${REPO}&branch=main`;
  const { page, github } = await visit(t, browser, link);
  const theirRun = github.addRun({ by: "colleague" });
  github.setJobs(theirRun, [[benchmarkJob({ model: "vit", config: "qnn_q8" }), "in_progress"]]);

  await field(page, "Token").fill(TOKEN);
  await page.getByLabel("Keep the token").check();
  await page.reload();

  await press(page, "Start run");
  await see(page, "would cancel colleague's run");
  await press(page, "Don't start");

  await openView(page, "Run");
  await press(page, "android-perf.yml");
  await see(page, "vit");
  await press(page, "Cancel run");
  await assertAccessible(page);
  assert.equal(github.posts.length, 0);

  await press(page, "Yes, cancel it");
  await see(page, "1 cancelled");
  assert.equal(theirRun.conclusion, "cancelled");
});

test("a typed API URL gets the token only once it is entered", async (t) => {
  const { page, github } = await visit(t, browser, `?view=run&repo=${REPO}`);
  const enterprise = await GitHub.start(t);
  enterprise.addPassedRun();
  github.addRun();

  await field(page, "Token").fill(TOKEN);
  await field(page, "Run").fill("100");
  await page.keyboard.press("Enter");
  await see(page, "Run 100: queued");

  // While the URL is only typed, the page goes on polling the first server.
  await page.getByText("GitHub Enterprise").click();
  await page.getByLabel("API URL").fill(enterprise.url);
  const requestsSoFar = github.requests.length;
  await until(() => github.requests.length > requestsSoFar + 1);
  assert.equal(enterprise.requests.length, 0);

  await press(page, "Use");
  await see(page, "Run 100: passed");
});
