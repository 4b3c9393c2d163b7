// The page and the command get the same random stores and requests, and must answer alike.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { exportCsv, field, launch, press, see, visit } from "../support/browser.js";
import { csvRows } from "../support/csv.js";
import { REPO, TOKEN, sha } from "../support/github.js";
import { Random } from "../support/random.js";
import { abRecords, record } from "../support/records.js";
import { starterProject } from "../support/starter.js";

const STORES = 8;
const REQUESTS = 16;
const NIGHTS = 40;

const browser = await launch();
after(() => browser.close());

/** One series, which may step twice, skip nights, fail, and stop early. */
function randomSeries(random, options) {
  const noise = random.one([0.01, 0.04, 0.15]);
  const lastNight = random.chance(0.15) ? NIGHTS - 8 : NIGHTS;
  const steps = [1, 2].map(() => ({
    night: random.between(8, NIGHTS),
    factor: random.one([1, 1, 0.7, 1.15, 1.5]),
  }));

  const records = [];
  for (let night = 1; night <= lastNight; night++) {
    const level = steps.reduce((all, step) => all * (night >= step.night ? step.factor : 1), 10);
    const value = level * (1 + noise * (random.fraction() - random.fraction()));

    if (random.chance(0.04)) {
      records.push(record(night, 0, { ...options, metric: "FAILURE_REPORT" }));
    } else if (random.chance(0.95)) records.push(record(night, value, options));
  }
  return records;
}

/** Nights on main, a run of another branch, and an A/B run of two nights' commits. */
function randomStore(random) {
  const cells = ["mv2", "mv3", "vit"].flatMap((model) =>
    random
      .some(["Samsung Galaxy S22 5G", "Google Pixel 8 Pro"])
      .map((device) => ({ model, device })),
  );
  const night = random.between(8, NIGHTS);
  const commits = { base: sha(`commit ${night - 1}`), head: sha(`commit ${night}`) };

  return {
    history: [
      ...cells.flatMap((cell) => randomSeries(random, cell)),
      ...cells.map((cell) => record(NIGHTS + 1, 14, { ...cell, head_branch: "feature" })),
    ],
    ab: cells.flatMap((cell) =>
      abRecords(NIGHTS + 2, random.one([0.8, 1, 1.09, 1.5]), { ...cell, commits }),
    ),
  };
}

/** A logarithm's last digits differ between libraries, and a failure's metric is only in one. */
function comparable(csv) {
  return csvRows(csv).map((row) => {
    const fields = Object.values(row).map((text) => text.replace("FAILURE_REPORT", ""));
    return fields.map((text) => (Number(text) ? Number(text).toPrecision(7) : text));
  });
}

/** Each row's names, its noise and one more figure, in an order that depends on nothing else. */
function figuresOf(rows, figure) {
  const digits = (number) => Number(number).toPrecision(7);
  return rows.map((row) => [row.model, row.device, digits(row.noise), digits(row[figure])]).sort();
}

/** Each open alert's state and id, in the page's order. */
async function alertsOn(page) {
  await see(page, /open alert/);
  const more = page.getByRole("button", { name: "Show more alerts" });
  while (await more.isVisible()) await more.click();

  return page.locator(".alert p:has(.verdict)").allTextContents();
}

test("a store gives the same alerts and verdicts", async (t) => {
  const files = {};
  const { page, url, ok, json, write } = await visit(t, browser, "", files);
  const seen = new Set();

  for (let seed = 1; seed <= STORES; seed++) {
    const random = new Random(seed);
    const { history, ab } = randomStore(random);
    const base = random.between(1, 20);
    const head = random.between(21, NIGHTS + 1);
    const ofRun = (run) => history.filter((it) => it.workflow_id === run);

    write("store/history.json", history);
    write("store/ab.json", ab);
    write("base.json", ofRun(base));
    write("head.json", ofRun(head));
    files["r.json"] =
      seed % 2 ? JSON.stringify([...history, ...ab]) : (await ok("pack store")).stdout;
    const link = `${url}?view=results&src=r.json`;

    await page.goto(link);
    const { alerts } = await json("alerts store --format json");
    const open = alerts.filter(({ state }) => ["suspected", "confirmed"].includes(state));
    assert.deepEqual(
      await alertsOn(page),
      open.map(({ state, id }) => `${state} ${id}`),
      `seed ${seed}`,
    );
    for (const { state } of open) seen.add(state);

    const trends = await json("history store --format json");
    await page.goto(link);
    const latest = csvRows(await exportCsv(page)).filter((row) => row.latest);
    assert.deepEqual(figuresOf(latest, "latest"), figuresOf(trends.series, "latest"));
    await press(page, "Noise");
    const devices = csvRows(await exportCsv(page));
    assert.deepEqual(
      figuresOf(devices, "smallest_change"),
      figuresOf(trends.devices, "smallest_change"),
    );

    const comparisons = {
      "tab=ab": "--base store/ab.json --head store/ab.json",
      [`tab=compare&base=${sha(`commit ${base}`)}&tip=${sha(`commit ${head}`)}`]:
        "--base base.json --head head.json --history store",
    };
    for (const [query, args] of Object.entries(comparisons)) {
      await page.goto(`${link}&${query}`);
      const { stdout } = await ok(`compare ${args} --format csv`);

      assert.deepEqual(
        comparable(await exportCsv(page)),
        comparable(stdout),
        `seed ${seed} ${query}`,
      );
      for (const { verdict } of csvRows(stdout)) seen.add(verdict);
    }
  }

  const wanted = ["confirmed", "regressed", "improved", "unchanged", "inconclusive"];
  assert.deepEqual(
    wanted.filter((outcome) => !seen.has(outcome)),
    [],
  );
});

function randomRequest(random, choices) {
  const entries = Object.entries(choices).map(([name, [probability, values]]) =>
    random.chance(probability) ? [name, values()] : [],
  );
  return Object.fromEntries(entries.filter((entry) => entry.length > 0));
}

/** For each of a request's keys, how likely it is given, and what gives its value. */
function choicesOf(random) {
  const list =
    (...names) =>
    () =>
      random.some(names).join();
  const one =
    (...values) =>
    () =>
      random.one(values);

  return {
    executorch: {
      branch: [1, one("main", "feature")],
      models: [1, list("mv3", "DL3", "resnet50", "Qwen/Qwen3-0.6B")],
      os: [1, list("android", "ios")],
      devices: [0.3, list("samsung_galaxy_s22+private", "apple_iphone_15")],
      configs: [0.3, list("xnnpack_q8", "qnn_q8")],
      exclude: [0.2, one("mv3:*:*", "mv3:qnn_q8:*")],
    },
    [`repo:${REPO}`]: {
      branch: [1, one("feature")],
      models: [0.8, list("mlp_small", "mlp_*")],
      suite: [0.3, one("nightly")],
      configs: [0.4, list("fp32", "int8")],
      exclude: [0.3, one("*large:int8:*")],
      against: [0.6, one("main", sha("main").slice(0, 8))],
      repeat: [0.3, one("3")],
    },
  };
}

/** What has been posted since the last call. The runs that it started are taken away. */
function takePosts(github) {
  const posts = github.posts.map(({ path, body }) => {
    const { nonce, ...inputs } = body.inputs;
    return { path, ...body, inputs, hasNonce: Boolean(nonce) };
  });
  github.requests = [];
  github.runs = [];
  return posts;
}

/** Presses Start if the page offers it, and waits for the outcome. */
async function startIfOffered(page) {
  const start = page.getByRole("button", { name: /^Start (run|\d)/ });
  const outcomes = page.getByRole("alert").or(page.getByText(/Pick a model|What was sent/));

  await start.or(outcomes).first().waitFor();
  if (await start.isVisible()) await press(page, /^Start (run|\d)/);
  await outcomes.first().waitFor();
}

test("a request gives the same dispatch bodies, or is refused by both", async (t) => {
  const { page, github, go, run } = await starterProject(t, browser);
  const starterCatalog = github.files["benchmatrix.toml"];
  const counts = { sent: 0, refused: 0 };
  await field(page, "Token").fill(TOKEN);
  await page.getByLabel("Keep the token").check();

  for (let seed = 1; seed <= REQUESTS; seed++) {
    const random = new Random(seed);
    const [catalog, choices] = Object.entries(choicesOf(random))[seed % 2];
    const request = Object.entries({ catalog, repo: REPO, ...randomRequest(random, choices) });
    github.files["benchmatrix.toml"] = catalog === "executorch" ? undefined : starterCatalog;

    const { code } = await run(["dispatch", ...request.flatMap(([key, it]) => [`--${key}`, it])]);
    const byCommand = takePosts(github);
    assert.equal(code === 0, byCommand.length > 0);

    const query = request.map((pair) => pair.join("=")).join("&");
    await go(query);
    await startIfOffered(page);
    assert.deepEqual(takePosts(github), byCommand, query);
    counts[code === 0 ? "sent" : "refused"] += 1;
  }

  assert.ok(counts.sent >= REQUESTS / 2 && counts.refused > 0, JSON.stringify(counts));
});
