// What the results view says of a series, and that nothing but the results decides it.
import assert from "node:assert/strict";
import { after, describe, test } from "node:test";
import {
  choose,
  exportCsv,
  launch,
  press,
  rowsOf,
  see,
  seeHeading,
  visitResults,
} from "../support/browser.js";
import { csvRows } from "../support/csv.js";
import { sha } from "../support/github.js";
import { abRecords, nightly, record, steadyRuns } from "../support/records.js";

const browser = await launch();
after(() => browser.close());

const steady = (level, options) => steadyRuns({ first: 1, last: 40, level, ...options });
const shortHash = (run) => sha(`commit ${run}`).slice(0, 7);

function failure(run, options) {
  return record(run, 0, {
    metric: "FAILURE_REPORT",
    info: { failure_type: "DEVICE_JOB" },
    ...options,
  });
}

async function exported(page) {
  return csvRows(await exportCsv(page));
}

describe("history", () => {
  test("has no side of an A/B run in it", async (t) => {
    const records = [...steady(10), ...steady(5, { model: "mv2" }), ...abRecords(41, 1.3)];
    const { page } = await visitResults(t, browser, records);

    await seeHeading(page, "2 series: 2 steady");

    await press(page, "A/B runs");
    await seeHeading(page, "1 series: 1 regressed");
  });

  test("takes no series for silent because another was run again", async (t) => {
    const again = [1, 2, 3, 4].map((hour) => {
      const last = record(40, 10);
      return { ...last, workflow_id: 40 + hour, timestamp: last.timestamp + 3600 * hour };
    });
    const { page } = await visitResults(t, browser, [
      ...steady(10),
      ...steady(5, { model: "mv2" }),
      ...again,
    ]);

    await seeHeading(page, "2 series: 2 steady");
  });

  test("has no uncommitted edit in it, and nor has a branch", async (t) => {
    const edit = record(41, 5, { head_sha: `${sha("commit 40")}-dirty-0123abcd` });
    const { page } = await visitResults(
      t,
      browser,
      [...nightly(), edit],
      `&base=${shortHash(30)}&tip=main`,
    );

    await see(page.locator(".square.bad .open"), /^(12|13)\.\d+ ms$/);
    await see(page, "Left out as they have uncommitted changes: 1 run");

    await press(page, "Compare commits");
    await seeHeading(page, "2 series: 1 regressed, 1 unchanged");
  });

  test("says that a step is within the tolerance", async (t) => {
    const records = [
      ...steadyRuns({ first: 1, last: 20, level: 10 }),
      ...steadyRuns({ first: 21, last: 40, level: 10.6 }),
    ];
    const { page } = await visitResults(t, browser, records);

    await seeHeading(page, "No open alerts");
    await see(page.locator(".square"), /\+[56]\.\d% since .*, within the tolerance/);
  });

  test("gives a fresh regression its own date and commits", async (t) => {
    const records = [
      ...steadyRuns({ first: 1, last: 38, level: 10 }),
      ...steadyRuns({ first: 39, last: 40, level: 15 }),
    ];
    const { page } = await visitResults(t, browser, records);

    await see(page.locator(".square.bad"), `since 2026-02-09, ${shortHash(38)}..${shortHash(39)}`);
  });

  test("keeps a regression open over a small later gain", async (t) => {
    const records = [
      ...steadyRuns({ first: 1, last: 20, level: 10 }),
      ...steadyRuns({ first: 21, last: 35, level: 16 }),
      ...steadyRuns({ first: 36, last: 50, level: 14 }),
    ];
    const { page } = await visitResults(t, browser, records);

    await seeHeading(page, "1 series: 1 regressed");
    await see(page.locator(".square.bad"), /since 2026-01-22, .*, now \+(39|40|41)\.\d%/);
  });
});

describe("a comparison", () => {
  test("of two commits far apart shows both values, and leaves out what lay between", async (t) => {
    const records = [
      ...steadyRuns({ first: 1, last: 15, level: 10 }),
      ...steadyRuns({ first: 16, last: 45, level: 7.5 }),
      ...steadyRuns({ first: 46, last: 60, level: 10 }),
    ];
    const query = `&tab=compare&base=${shortHash(10)}&tip=${shortHash(50)}`;
    const { page } = await visitResults(t, browser, records, query);

    const [[verdict, , change]] = await rowsOf(page, "Changes");
    assert.equal(verdict, "unchanged");
    assert.match(change, /[+-][0-3]\.\d%\s+(9|10)\.\d+ → (9|10)\.\d+ ms/);
  });

  test("of two branches sets the latest commit of one against that of the other", async (t) => {
    const ofBranch = record(41, 13.1, { head_branch: "feature" });
    const query = "&tab=compare&base=main&tip=feature";
    const { page } = await visitResults(t, browser, [...nightly(), ofBranch], query);

    const rows = await exported(page);
    assert.equal(rows.find((row) => row.model === "mv3").verdict, "unchanged");
  });
});

describe("a filter", () => {
  const onPixel = { device: "Google Pixel 8 Pro" };
  const records = [
    ...nightly(),
    ...steadyRuns({ first: 1, last: 33, level: 7, model: "ended", ...onPixel }),
    ...steadyRuns({ first: 25, last: 40, level: 7, model: "began", device: "Apple iPhone 15" }),
    failure(40, { model: "vit", ...onPixel }),
  ];

  test("hides rows of each tab and of its CSV, and changes none", async (t) => {
    const { page, url } = await visitResults(t, browser, records);
    const ofSeries = ["model=mv3", "verdict=regressed"];
    const ofHistory = [...ofSeries, "from=2026-02-05", "to=2026-01-20"];
    const tabs = { overview: ofHistory, fastest: ofHistory, noise: ofHistory, compare: ofSeries };

    for (const [tab, filters] of Object.entries(tabs)) {
      const link = `${url}?view=results&src=r.json&tab=${tab}&base=${shortHash(30)}`;
      await page.goto(link);
      const all = (await exportCsv(page)).split("\n");

      for (const filter of filters) {
        await page.goto(`${link}&${filter}`);
        const shown = (await exportCsv(page)).split("\n");

        assert.deepEqual(
          shown.filter((line) => !all.includes(line)),
          [],
          `${tab} ${filter}`,
        );
        assert.ok(shown.length < all.length, `${tab} ${filter}`);
      }
    }
  });

  test("applies to failures, alerts and noise", async (t) => {
    const { page } = await visitResults(t, browser, records);
    await seeHeading(page, "5 series: 1 regressed, 1 failed, 1 silent, 2 steady");

    await choose(page, "Model", "mv2");
    await seeHeading(page, "1 series: 1 steady");
    await seeHeading(page, "0 open alerts, and 1 hidden by a filter");

    await press(page, "Noise");
    const devices = (await exported(page)).map((row) => row.device);
    assert.equal(devices.length, 1);
    assert.match(devices[0], /galaxy/i);
  });
});

test("a branch or an A/B run that the results don't have gives no verdict", async (t) => {
  const { page, url } = await visitResults(t, browser, [...nightly(), ...abRecords(41, 1)]);
  const refusals = { "on=mian": "No run is of that branch", "tab=ab&ab=7": "no such A/B run" };

  for (const [query, refusal] of Object.entries(refusals)) {
    await page.goto(`${url}?view=results&src=r.json&${query}`);
    await see(page, refusal);
    assert.doesNotMatch(await page.locator("main").innerText(), /open alert|series:/);
  }
});

test("Fastest ranks present levels in one unit, and calls a tie a tie", async (t) => {
  const until38 = steadyRuns({ first: 1, last: 38, level: 1, config: "broken" });
  const records = [
    ...steady(8, { config: "one" }),
    ...steady(8.001, { config: "twin" }),
    ...steady(0.009, { config: "in_seconds", metric: "avg_inference_latency(s)" }),
    ...steadyRuns({ first: 1, last: 30, level: 2, config: "slowed" }),
    ...steadyRuns({ first: 31, last: 40, level: 12, config: "slowed" }),
    ...until38,
    ...[39, 40].map((run) => failure(run, { config: "broken" })),
  ];
  const { page } = await visitResults(t, browser, records, "&tab=fastest");

  const rows = await rowsOf(page, /^mv3/);
  assert.deepEqual(
    rows.map(([, , config]) => config),
    ["one", "twin", "in_seconds", "slowed", "broken"],
  );

  const [one, twin, inSeconds, slowed, broken] = rows.map((row) => `${row[1]} ${row[0]}`.trim());
  assert.match(one, /ms tied for best$/);
  assert.match(twin, /ms tied for best$/);
  assert.match(inSeconds, /^(8\.9|9\.0)\d* ms \+12\.\d%$/);
  assert.match(slowed, /^(11\.9|12\.0)\d* ms/);
  assert.equal(broken, "not ranked: failed");
});

test("a CSV has names and plain numbers, and a failure is in words everywhere", async (t) => {
  const records = [...nightly(), failure(40, { model: "vit" })];
  const { page } = await visitResults(t, browser, records);

  const [failed, regressed] = await exported(page);
  assert.deepEqual([failed.model, failed.verdict], ["vit", "failed"]);
  assert.deepEqual(
    [regressed.model, regressed.config, regressed.unit],
    ["mv3", "xnnpack_q8", "ms"],
  );
  assert.equal(Math.round(Number(regressed.level)), 13);

  for (const tab of ["Overview", "Compare commits"]) {
    await press(page, tab);
    await see(page.getByRole("table"), "vit");
    assert.doesNotMatch(await page.locator("main").textContent(), /FAILURE_REPORT/, tab);
    assert.doesNotMatch(await exportCsv(page), /FAILURE_REPORT/, tab);
  }
});

test("running series again keeps their pool, and those that a filter hides", async (t) => {
  const isPrivate = { device: "Samsung Galaxy S22 5G (private)" };
  const records = [...steady(10, isPrivate), ...steady(5, { model: "mv2", ...isPrivate })];
  const { page } = await visitResults(t, browser, records);

  await page.getByLabel(/Select mv2/).check();
  await page.getByLabel(/Select mv3/).check();
  await choose(page, "Model", "mv3");
  await press(page, "Run the 2 selected again (1 hidden by a filter)");

  await seeHeading(page, "2 jobs");
  assert.match(page.url(), /models=mv2,mv3&devices=samsung_galaxy_s22\+private&/);
});

test("results that name no cell are not offered to be run again", async (t) => {
  const { page } = await visitResults(t, browser, steady(10, { model: "sort", config: "" }));
  const offers = page.getByRole("button", { name: /^Run .* again/ });

  await page.locator(".square .open").waitFor();
  assert.equal(await offers.count(), 0);

  await page.locator(".square .open").click();
  await page.locator(".chart").waitFor();
  assert.equal(await offers.count(), 0);
});
