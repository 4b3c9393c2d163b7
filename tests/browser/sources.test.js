// Where the results view gets its results, and what it says of each source.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import {
  assertAccessible,
  dropFile,
  enter,
  field,
  launch,
  openView,
  press,
  rowsOf,
  see,
  seeHeading,
  seeNo,
  unfold,
  visit,
} from "../support/browser.js";
import { REPO, TOKEN, refusal } from "../support/github.js";
import { abRecords, nightly, record } from "../support/records.js";
import {
  LARGE,
  OWN,
  SMALL,
  addResults,
  addStarterRun,
  exportJob,
  measureJob,
  starterCells,
  starterProject,
} from "../support/starter.js";
import { zip } from "../support/zip.js";

const NIGHTLY = JSON.stringify(nightly());
const NIGHTLY_SUMMARY = "2 series: 1 regressed, 1 steady";

const browser = await launch();
after(() => browser.close());

/** Opens the view with no results in it. */
async function visitEmpty(t, files) {
  const space = await visit(t, browser, "?view=results", files);
  await see(space.page, "Drop result files");
  return space;
}

async function loadWithToken(page, source) {
  await page.getByText("Repository and token").click();
  await field(page, "Token").fill(TOKEN);
  await enter(page, "From a URL or a run", source);
}

describe("results come from", () => {
  test("files, of which a broken one is reported", async (t) => {
    const { page, write, folder } = await visitEmpty(t);
    await assertAccessible(page);

    write("a.json", NIGHTLY);
    write("cut.json", NIGHTLY.slice(0, 90));
    const paths = [join(folder, "a.json"), join(folder, "cut.json")];
    await page.getByLabel("Choose files").setInputFiles(paths);

    await see(page, NIGHTLY_SUMMARY);
    await see(page.getByRole("alert"), "cut.json: line 1: the JSON ends in the middle");
  });

  test("a folder", async (t) => {
    const { page, write, folder } = await visitEmpty(t);
    write("store/a.json", NIGHTLY);

    await page.getByLabel("Choose a folder").setInputFiles(join(folder, "store"));

    await see(page, NIGHTLY_SUMMARY);
  });

  test("a dropped zip", async (t) => {
    const { page } = await visitEmpty(t);

    await dropFile(page, "artifact.zip", zip({ "v3/a.json": NIGHTLY }));

    await see(page, NIGHTLY_SUMMARY);
  });

  test("a bundle's URL and a run, whose artifact's host gets no token", async (t) => {
    const files = {};
    const { page, github, ok, url, write } = await visitEmpty(t, files);

    write("store/a.json", NIGHTLY);
    const packed = await ok("pack store");
    files["bundle.json"] = packed.stdout;

    const run = github.addPassedRun();
    github.addArtifact(run, "benchmark-results-1", { "a.json": NIGHTLY });

    for (const source of ["bundle.json", run.html_url]) {
      await page.goto(`${url}?view=results`);
      await see(page, "Drop result files");

      await loadWithToken(page, source);
      await see(page, NIGHTLY_SUMMARY);
    }
    assert.deepEqual(github.blobAuthorizations, [undefined]);
  });

  test("the sample", async (t) => {
    const { page } = await visitEmpty(t);

    await press(page, "Load sample data");

    await see(page, "Sample data: these numbers are invented");
    await see(page, /1 regressed, 1 failed, 1 silent, 1 improved/);
    await assertAccessible(page);
  });
});

describe("the list of sources", () => {
  /** A result without a stamp, as a tool writes it. */
  function timing(seconds) {
    return { results: [{ command: "sort", mean: seconds, times: Array(10).fill(seconds) }] };
  }

  test("keeps two files of one name apart, and lets each be removed", async (t) => {
    const { page } = await visitEmpty(t);

    await dropFile(page, "out.json", timing(1));
    await dropFile(page, "out.json", timing(2));
    await page.getByRole("button", { name: "Remove out.json (2)" }).waitFor();
    await press(page, "Compare commits");
    await see(page, "1.000 → 2.000 s");

    await press(page, "Remove out.json (2)");
    await press(page, "Overview");
    await see(page.getByRole("table"), "1.000 s");
  });

  test("loses nothing to a bad drop or to Back, and names what it can't read", async (t) => {
    const { page } = await visitEmpty(t);
    await dropFile(page, "good.json", NIGHTLY);
    await see(page, NIGHTLY_SUMMARY);

    await dropFile(page, "holiday.txt", "Wish you were here");
    await see(page.getByRole("alert"), "holiday.txt");
    await see(page, NIGHTLY_SUMMARY);

    await press(page, "Fastest");
    await openView(page, "Request");
    await page.goBack();
    await page.goBack();
    await see(page, NIGHTLY_SUMMARY);

    await press(page, "Remove holiday.txt");
    await seeNo(page, "holiday.txt");
  });
});

describe("the results of a run", () => {
  /** A failed run of two cells, in which only the small model was exported and measured. */
  async function addRunWithoutExport({ github, json }) {
    const [small, large] = await starterCells(json);
    const run = addStarterRun(github);

    const jobs = [
      [exportJob(small), "success"],
      [exportJob(large), "failure"],
      [measureJob(small), "success"],
    ];
    github.setJobs(run, jobs, "failure");
    addResults(github, run, small, [record(run.id, 10, SMALL)]);
    return { run, small, large };
  }

  test("have the cell whose export failed, until a retry measures it", async (t) => {
    const space = await starterProject(t, browser);
    const { page, github, go } = space;
    const { run, small, large } = await addRunWithoutExport(space);

    await go(`${OWN}&view=run&run=${run.id}`);
    await field(page, "Token").fill(TOKEN);
    await press(page, "See results");
    await see(page.locator(".square.bad"), "Its export failed");

    github.onRerun = () => {
      github.setJobs(
        run,
        [small, large].map((cell) => [measureJob(cell), "success"]),
        "success",
      );
      const retried = record(run.id, 20, { ...LARGE, run_attempt: 2 });
      addResults(github, run, large, [retried]);
    };
    await openView(page, "Run");
    await press(page, "Retry failed jobs");
    await see(page, "2 cells: 2 passed");

    await openView(page, "Results");
    await seeHeading(page, "2 series: 2 new");
  });

  test("show one failed repeat", async (t) => {
    const { page, github, go, json } = await starterProject(t, browser);
    const [cell] = await starterCells(json);
    const run = addStarterRun(github, { branch: "feature" });

    const jobs = [
      [measureJob(cell, "base", 1), "success"],
      [measureJob(cell, "head", 1), "success"],
      [measureJob(cell, "head", 9), "failure"],
    ];
    github.setJobs(run, jobs, "failure");
    addResults(github, run, cell, abRecords(run.id, 1, SMALL));

    await go(`${OWN}&view=results&src=${run.id}`);
    const [row] = await rowsOf(page, "Changes");
    assert.match(row.join(" "), /failed/);
  });

  test("are read again with a new token", async (t) => {
    const space = await starterProject(t, browser);
    const { page, github, go } = space;
    const { run } = await addRunWithoutExport(space);
    github.fault(/^GET \/actions\/artifacts/, refusal(401, "Requires authentication"));

    await go(`${OWN}&view=results&src=${run.id}`);
    await page.getByRole("alert").waitFor();
    await unfold(page, "Load other results");
    await unfold(page, "Repository and token");
    await field(page, "Token").fill(TOKEN);

    await seeHeading(page, "2 series: 1 failed, 1 new");
    assert.equal(await page.getByRole("alert").count(), 0);
  });

  test("are judged by the catalog of the run's repository", async (t) => {
    const catalogOf = (repo, better) =>
      `version = 1\nrepo = "${repo}"\nmetrics.score.better = "${better}"`;
    const { page, github, url } = await visit(t, browser, "", {
      "mine.toml": catalogOf("me/mine", "lower"),
    });
    github.files["benchmatrix.toml"] = catalogOf(REPO, "higher");

    const run = github.addPassedRun();
    const records = abRecords(run.id, 1.3, { metric: "score" });
    github.addArtifact(run, "benchmark-results-1", { "r.json": JSON.stringify(records) });

    await page.goto(`${url}?catalog=mine.toml&view=results&src=${run.html_url}`);
    await seeHeading(page, "1 series: 1 improved");
    await see(page, `is read with the benchmatrix.toml of ${REPO}`);
  });
});
