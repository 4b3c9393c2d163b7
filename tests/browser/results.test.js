// The results view, from an alert to the request that settles it.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  assertAccessible,
  copyWith,
  exportCsv,
  field,
  launch,
  press,
  rowsOf,
  see,
  seeHeading,
  unfold,
  visit,
  visitResults,
} from "../support/browser.js";
import { REPO, sha } from "../support/github.js";
import { abRecords, nightly, record } from "../support/records.js";

const NIGHTLY_SUMMARY = "2 series: 1 regressed, 1 steady";

const browser = await launch();
after(() => browser.close());

test("a bare page says what it is for, and its sample shows the whole loop", async (t) => {
  const { page, github } = await visit(t, browser, "");
  await see(page, "tells a real change from noise");
  await press(page, "See sample results");

  const alert = page.getByRole("article");
  await see(alert, "confirmed");
  await see(alert, /Culprit: \w+ Check the bounds in every kernel/);
  await alert.getByRole("img", { name: /Chart of/ }).waitFor();

  await press(page, "Bisections");
  const commits = await rowsOf(page, "The commits that it measured");
  assert.deepEqual(
    commits.map(([role]) => role),
    ["good", "", "culprit", "bad"],
  );
  assert.equal(github.requests.length, 0);
});

test("an alert links its commits, and opens the requests that confirm and bisect it", async (t) => {
  const { page } = await visitResults(t, browser, nightly());
  const [good, bad] = [30, 31].map((run) => sha(`commit ${run}`));

  await seeHeading(page, "1 open alert");
  const range = await page.getByRole("article").getByRole("link").getAttribute("href");
  assert.ok(range.endsWith(`/${REPO}/compare/${good}...${bad}`), range);

  for (const [button, bisects] of [
    ["Confirm it", false],
    ["Bisect it", true],
  ]) {
    await press(page, button);
    await page.getByRole("button", { name: "Remove mv3" }).waitFor();

    assert.equal(await field(page, "Base branch or commit").inputValue(), good);
    assert.equal(await field(page, "Head commit").inputValue(), bad);
    assert.equal(await field(page, "Find the commit between them").isChecked(), bisects);
    await page.goBack();
  }
});

test("the copied command accepts the alert, which then leaves the page", async (t) => {
  const { page, ok, write, folder } = await visit(t, browser, "?view=results");
  write("store/r.json", nightly());
  write("benchmatrix.toml", "version = 1\n");

  await page.getByLabel("Choose a folder").setInputFiles(`${folder}/store`);
  const command = await copyWith(page, "Copy the command to accept it");
  const [words] = command.split(" --reason ");
  await ok(`${words.replace("benchmatrix ", "")} --reason Wanted`);

  await unfold(page, "Load other results");
  await unfold(page, "The catalog, whose rules");
  await unfold(page, "Load another catalog");
  await page.getByLabel("Choose a catalog file").setInputFiles(`${folder}/benchmatrix.toml`);
  await seeHeading(page, "No open alerts");
  await see(page, /accepted: \+3\d\.\d% since 2026-02-01/);
});

test("an A/B verdict shows each interval against the tolerance, and its pairs", async (t) => {
  const records = [...abRecords(1, 1.3), ...abRecords(1, 1, { model: "mv2" })];
  const { page } = await visitResults(t, browser, records);

  const [slower, same] = await rowsOf(page, "Changes");
  assert.deepEqual([slower[0], same[0]], ["regressed", "unchanged"]);
  assert.match(slower[3], /^\+2\d\.\d% to \+3\d\.\d%; tolerance ±10\.0%$/);
  assert.equal(await page.locator("svg.interval").count(), 2);

  await press(page, "Show pairs");
  const pairs = await rowsOf(page, "Pairs");
  assert.equal(pairs.length, 8);
  assert.ok(
    pairs.every(([, , , change]) => /^\+(2|3)\d\.\d%$/.test(change)),
    String(pairs),
  );
});

test("a regression leads to its commit, its args, a comparison and a new request", async (t) => {
  const namedLikeFormula = [38, 39, 40].map((run) => record(run, 1, { model: "=cmd()" }));
  const { page } = await visitResults(t, browser, [...namedLikeFormula, ...nightly()]);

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

  // The third series began after this day.
  await press(page, "Overview");
  await field(page, "To").fill("2026-01-25");
  await see(page, NIGHTLY_SUMMARY);

  await page.getByLabel(/Select mv2/).check();
  await press(page, "Run the 1 selected again");
  await page.getByRole("heading", { name: "1 job", exact: true }).waitFor();
  assert.match(page.url(), /models=mv2&devices=samsung_galaxy_s22\+public&configs=xnnpack_q8/);

  await page.goBack();
  await see(page, NIGHTLY_SUMMARY);
});
