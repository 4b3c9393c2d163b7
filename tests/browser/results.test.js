// The page's Results view.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { assertAccessible, field, launch, press, see, visit } from "../support/browser.js";
import { TOKEN, sha } from "../support/github.js";
import { nightly, record } from "../support/records.js";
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

async function dropFile(page, name, bytes) {
  const dataTransfer = await page.evaluateHandle(
    (file) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(file.bytes)], file.name));
      return transfer;
    },
    { name, bytes: [...bytes] },
  );
  await page.getByText("Drop result files").dispatchEvent("drop", { dataTransfer });
}

async function loadWithToken(page, source) {
  await page.getByText("Repository and token").click();
  await field(page, "Token").fill(TOKEN);
  await page.getByLabel("From a URL or a run").fill(source);
  await page.keyboard.press("Enter");
}

async function exportCsv(page) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Export CSV")]);
  return readFileSync(await download.path(), "utf8");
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

test("a regression leads to its commit, its args, a comparison and a new request", async (t) => {
  const namedLikeFormula = [38, 39, 40].map((run) => record(run, 1, { model: "=cmd()" }));
  const files = { "r.json": JSON.stringify([...namedLikeFormula, ...nightly()]) };
  const { page } = await visit(t, browser, "?view=results&src=r.json", files);

  // The regression is the first row, and a spreadsheet won't run a model's name.
  await see(page.getByRole("row").nth(1), /regressed: \+(29|30|31)\.\d% since 2026-02-01/);
  assert.match(await exportCsv(page), /\n'=cmd\(\),/);

  // The series stays open over a reload, and its chart is walked by keyboard.
  await page.locator(".square.bad .open").click();
  await page.reload();
  await see(page, "quant 8-bit → none");
  await page.getByRole("img", { name: /Chart of/ }).press("Home");
  await page.keyboard.press("ArrowRight");
  await page.locator(`a[href$="/acme/models/commit/${sha("commit 2")}"]`).waitFor();
  await page.getByRole("cell", { name: "8-bit", exact: true }).waitFor();
  await assertAccessible(page);

  await press(page, "Compare commits");
  await page.getByLabel("Base").selectOption(sha("commit 30"));
  await see(page, "3 series: 1 regressed, 1 new, 1 unchanged");
  await assertAccessible(page);

  await press(page, "Fastest");
  await see(page, "against the best");
  await assertAccessible(page);

  await press(page, "Noise");
  await see(page, "quietest first");
  await assertAccessible(page);

  // Up to this day nothing had regressed.
  await press(page, "Overview");
  await field(page, "To").fill("2026-01-25");
  await see(page, "2 series: 2 steady");

  await page.getByLabel(/Select mv2/).check();
  await press(page, "Run the 1 selected again");
  await page.getByRole("heading", { name: "1 job", exact: true }).waitFor();
  assert.match(page.url(), /models=mv2&devices=samsung_galaxy_s22\+public&configs=xnnpack_q8/);

  await page.goBack();
  await see(page, "2 series: 2 steady");
});
