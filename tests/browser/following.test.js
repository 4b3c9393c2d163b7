// The run view: whose run it is, how it ended, and why the view is waiting.
import assert from "node:assert/strict";
import { after, describe, test } from "node:test";
import {
  assertAccessible,
  enter,
  field,
  launch,
  openView,
  press,
  rowsOf,
  see,
  seeHeading,
  visit,
} from "../support/browser.js";
import { REPO, TOKEN, refusal, sha } from "../support/github.js";
import { abRecords } from "../support/records.js";
import {
  OWN,
  SMALL,
  addResults,
  addStarterRun,
  measureJob,
  starterCells,
  starterProject,
} from "../support/starter.js";
import { benchmarkJob, exportJob } from "../support/workflows.js";

const browser = await launch();
after(() => browser.close());

/** The run view with a token, and a run in progress that `follow` opens. */
async function visitRun(t) {
  const space = await visit(t, browser, `?view=run&repo=${REPO}`);
  const { page, github } = space;
  const run = github.addRun();
  github.setJobs(run, [[benchmarkJob({ model: "vit", config: "qnn_q8" }), "in_progress"]]);

  await field(page, "Token").fill(TOKEN);
  return { ...space, run, follow: () => enter(page, "Run", String(run.id)) };
}

test("an A/B run that ends has its verdict on its card and in its results", async (t) => {
  const { page, github, go, json } = await starterProject(t, browser);
  const [cell] = await starterCells(json);
  github.onDispatch = (run) => {
    github.setJobs(run, [[measureJob(cell), "success"]], "success");
    addResults(github, run, cell, abRecords(run.id, 1.3, SMALL));
  };

  await go(`${OWN}&models=mlp_small&configs=fp32&branch=feature&against=main`);
  await field(page, "Token").fill(TOKEN);
  await press(page, "Start run");
  await seeHeading(page, "1 series: 1 regressed");
  await assertAccessible(page);

  // Opened by its id alone, the run is still known to have two sides.
  await go(`${OWN}&view=run&run=100`);
  await field(page, "Token").fill(TOKEN);
  await seeHeading(page, "1 series: 1 regressed");
  await press(page, "See results");
  await see(page, "A/B runs");
  await seeHeading(page, "1 series: 1 regressed");
});

test("a run of two pairs of commits has a verdict for each", async (t) => {
  const { page, github, go, json } = await starterProject(t, browser);
  const [cell] = await starterCells(json);
  const run = addStarterRun(github);
  github.setJobs(run, [[measureJob(cell, "head"), "success"]], "success");

  const records = [1.3, 1].flatMap((factor, index) => {
    const commits = { base: sha(`base ${index}`), head: sha(`head ${index}`) };
    const info = {
      ab_rounds: JSON.stringify({ started: index, most: 8, until_sure: false, cells: 1 }),
    };
    return abRecords(run.id, factor, { ...SMALL, commits, info });
  });
  addResults(github, run, cell, records);

  await go(`${OWN}&view=run&run=${run.id}`);
  await seeHeading(page, "1 series: 1 regressed");
  await seeHeading(page, "1 series: 1 unchanged");
});

describe("a pasted run", () => {
  test("is read with its repository's catalog, and leaves the request alone", async (t) => {
    const { page, github, go, json } = await starterProject(t, browser);
    const { cells } = await json("plan --suite nightly --format json");
    const run = addStarterRun(github);
    github.setJobs(
      run,
      cells.map((cell) => [measureJob(cell), "success"]),
      "success",
    );

    await go("view=run&models=mv3&os=android");
    await enter(page, "Run", run.html_url);
    await see(page, "4 cells: 4 passed");
    await see(page.getByRole("group", { name: "The run's cells" }), "dtype=int8");

    await openView(page, "Request");
    await seeHeading(page, "2 jobs");
  });

  test("has one cell for each of its rows, though GitHub cuts their names", async (t) => {
    const { page, github, json, run, follow } = await visitRun(t);
    const { include } = await json("plan --suite nightly --android --format matrix");
    const names = include.flatMap((row) => [exportJob(row), benchmarkJob(row)]);
    assert.ok(names.some((name) => name.includes("...")));
    github.setJobs(
      run,
      names.map((name) => [name, "success"]),
      "success",
    );

    await follow();
    await see(page, `${include.length} cells: ${include.length} passed`);
  });
});

test("recent runs are of the repository's own workflow, and keep up", async (t) => {
  const { page, github, url } = await starterProject(t, browser);
  addStarterRun(github, { created_at: "2026-03-04T05:06:07Z" });
  await page.clock.install();

  await page.goto(`${url}?view=run&repo=${REPO}`);
  const [row] = await rowsOf(page, "Recent runs");
  assert.deepEqual(row, ["100", "benchmatrix.yml", "queued", "main", "me", "2026-03-04 05:06 UTC"]);

  addStarterRun(github, { by: "colleague" });
  await page.clock.fastForward("00:20");
  await see(page, "colleague");
});

test("a double click on Cancel only asks, and a cancel shows until it is done", async (t) => {
  const { page, github, run, follow } = await visitRun(t);
  await follow();

  await page.getByRole("button", { name: "Cancel run" }).dblclick();
  await page.getByRole("button", { name: "Yes, cancel it" }).waitFor();
  assert.equal(github.posts.length, 0);

  github.fault(/^POST/, { status: 202, json: {} });
  await press(page, "Yes, cancel it");
  await see(page, "Cancelling");

  github.setJobs(run, [[run.jobs[0].name, "cancelled"]], "cancelled");
  await see(page, "1 cancelled");
  assert.equal(await page.getByText("Cancelling").count(), 0);
});

describe("the view says why it waits", () => {
  test("under a low rate limit", async (t) => {
    const { page, github, follow } = await visitRun(t);
    const headers = {
      "x-ratelimit-remaining": "2",
      "x-ratelimit-reset": String(Math.round(Date.now() / 1000) + 1800),
    };
    github.fault(/^GET/, (usual) => ({ ...usual(), headers }), Infinity);

    await follow();
    await see(page, "rate limit is nearly used up");
  });

  test("for a private repository, after asking once", async (t) => {
    const { page, github, follow } = await visitRun(t);
    github.fault(/^GET \/actions\/runs/, refusal(404, "Not Found"), Infinity);

    await follow();
    await page.getByRole("button", { name: "Look again" }).waitFor();
    assert.equal(github.requests.filter(({ path }) => path === "/actions/runs/100").length, 1);
  });

  test("for a read that hangs, which can be stopped and tried again", async (t) => {
    const { page, github, follow } = await visitRun(t);
    await rowsOf(page, "Recent runs");
    const hasArrived = new Promise((resolve) => {
      github.fault(/^GET \/actions\/runs\/100$/, () => new Promise(() => resolve()));
    });

    await follow();
    await hasArrived;
    await press(page, "Stop");
    await see(page, "Reading the run was stopped");

    await press(page, "Try again");
    await see(page, "Run 100: running");
  });

  test("while offline, and goes on afterwards", async (t) => {
    const { page, github, run, follow } = await visitRun(t);
    await follow();
    await see(page, "Run 100: running");

    await page.context().setOffline(true);
    await see(page, "You are offline");
    github.setJobs(run, [], "success");

    await page.context().setOffline(false);
    await see(page, "Run 100: passed");
    assert.equal(await page.getByText("You are offline").count(), 0);
  });
});
