// Whatever led to it, the screen is what a page freshly opened on the same inputs shows.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import {
  choose,
  copyWith,
  dropFile,
  enter,
  field,
  launch,
  open,
  openView,
  press,
  unfold,
} from "../support/browser.js";
import { REPO, TOKEN } from "../support/github.js";
import { Random } from "../support/random.js";
import { abRecords, nightly, steadyRuns } from "../support/records.js";
import {
  SMALL,
  addResults,
  addStarterRun,
  measureJob,
  starterCells,
  starterProject,
} from "../support/starter.js";

const SEEDS = process.env.SEEDS?.split(",") ?? ["1", "2"];
const STEPS = 40;
const MOST_LOOKS = 500;

const DROPS = {
  "vit.json": steadyRuns({ first: 1, last: 40, level: 3, model: "vit" }),
  "cut.json": '[{"benchmark": {"name"',
};

const browser = await launch();
after(() => browser.close());

// Each action gets the page, the random choices, and the names of the files that were dropped.

async function changeView(page, random) {
  await openView(page, random.one(["Request", "Run", "Results"]));
}

async function reload(page, random, dropped) {
  await page.reload();
  dropped.clear();
}

async function goBack(page) {
  if (await page.evaluate(() => window.navigation.canGoBack)) await page.goBack();
  await sleep(200);
}

/** Clicks one of these, if there is any. */
async function clickOne(locator, random) {
  const all = await locator.all();
  if (all.length > 0) await random.one(all).click();
}

async function addModel(page, random) {
  const name = random.one(["mv3", "dl3", "mlp_small", "mlp_large", "nope"]);
  await page.getByRole("combobox", { name: "Models" }).fill(`${name},`);
}

function pressChip(page, random) {
  return clickOne(page.locator(".field .chip"), random);
}

async function editField(page, random) {
  const [label, values] = random.one([
    ["Branch", ["main", "feature", "nope", ""]],
    ["Base branch or commit", ["main", ""]],
    ["Leave out", ["*:int8:*", "*:qnn_q8:*", ""]],
  ]);
  await unfold(page, "More options");
  await unfold(page, "Compare with a base");
  await field(page, label).fill(random.one(values));
}

async function editConnection(page, random) {
  const [label, values] = random.one([
    ["Repository", [REPO, REPO, "acme/other"]],
    ["Token", [TOKEN, TOKEN, "expired"]],
  ]);
  await field(page, label).fill(random.one(values));
}

async function loadCatalog(page, random) {
  await unfold(page, "Load another catalog");
  await random.one([
    () => choose(page, "Catalog", "executorch"),
    () => enter(page, "From a repository", REPO),
    () => enter(page, "From a URL", random.one(["own.toml", "gone.toml"])),
  ])();
}

/** What a button says of its press is rightly on screen, so each press is followed by an edit. */
async function startThenEdit(page, random) {
  await addModel(page, random);
  await copyWith(page, "Copy link");
  await settledScreen(page);
  await clickOne(page.getByRole("button", { name: /^Start (run|\d)/ }), random);
  await settledScreen(page);

  const branch = field(page, "Branch");
  await branch.fill((await branch.inputValue()) === "main" ? "feature" : "main");
}

function followRun(page, random) {
  return enter(page, "Run", random.one(["100", "7"]));
}

async function loadSource(page, random) {
  const hasSources = await page.getByRole("list", { name: "Sources" }).isVisible();
  if (hasSources) await unfold(page, "Load other results");
  await enter(
    page,
    "From a URL or a run",
    random.one(["r.json", "r.json", "sample", "100", "gone.json"]),
  );
}

async function drop(page, random, dropped) {
  const name = random.one(Object.keys(DROPS));
  await dropFile(page, name, DROPS[name]);
  dropped.add(name);
}

async function removeSource(page, random, dropped) {
  const names = await page.locator(".sources .chosen").allTextContents();
  if (names.length === 0) return;

  const name = random.one(names);
  await press(page, `Remove ${name}`);
  dropped.delete(name);
}

function openTabOrSeries(page, random) {
  return clickOne(page.locator("main .tab, main .alert .open"), random);
}

async function chooseFromMenu(page, random) {
  const menus = await page.locator("main .card .fields select").all();
  if (menus.length === 0) return;

  const menu = random.one(menus);
  const options = await menu.locator("option").count();
  await menu.selectOption({ index: random.between(0, options - 1) });
}

const EVERYWHERE = [changeView, changeView, reload, goBack];
const ACTIONS = {
  Request: [addModel, pressChip, editField, editConnection, loadCatalog, startThenEdit],
  Run: [followRun, followRun, editConnection],
  Results: [loadSource, loadSource, drop, removeSource, openTabOrSeries, chooseFromMenu],
};

/**
 * Runs in the page, and gives a line for each text, link and control. What is typed into a field
 * with a button of its own is no input until that is pressed.
 */
function screen() {
  const lines = [];
  const walker = document.createTreeWalker(document.querySelector(".bm") ?? document.body);

  while (walker.nextNode()) {
    const node = walker.currentNode;
    if (node instanceof Text && node.data.trim()) lines.push(node.data);
    if (!(node instanceof Element)) continue;

    for (const name of ["href", "aria-pressed", "d", "points"]) {
      if (node.hasAttribute(name)) lines.push(`${name}: ${node.getAttribute(name)}`);
    }
    if (node.matches("input, select") && !node.closest(".entry")) {
      lines.push(`value: ${node.value} ${node.checked}`);
    }
  }
  return lines.join("\n").replace(/"nonce": ".*"/, "a nonce");
}

/** The screen, once nothing is loading and two looks in a row agree. */
async function settledScreen(page) {
  let last;
  for (let looks = 0; looks < MOST_LOOKS; looks++) {
    const now = await page.evaluate(screen);
    if (now === last && (await page.locator(".loading, .waiting").count()) === 0) return now;

    last = now;
    await sleep(60);
  }
  return assert.fail(`the page never settles: ${page.url()}`);
}

/** Opens another tab on the page's address, its kept token and its dropped files. */
async function openFresh(fresh, page, dropped) {
  const kept = await page.evaluate(() => ({ ...sessionStorage }));
  await fresh.evaluate((items) => Object.assign(sessionStorage, items), kept);

  // Files can be dropped only on the results view, so it is opened first and then left by Back.
  await fresh.goto(page.url());
  if (dropped.size === 0) return;

  const isOnResults = (await viewOf(fresh)) === "Results";
  if (!isOnResults) await openView(fresh, "Results");
  for (const name of dropped) await dropFile(fresh, name, DROPS[name]);
  await settledScreen(fresh);
  if (!isOnResults) await fresh.goBack();
}

function viewOf(page) {
  return page.locator('nav [aria-pressed="true"]').textContent();
}

/** A lookup may still be waiting for a pause in the typing, so a difference gets some time. */
async function assertSameScreens(page, fresh, steps) {
  let screens;
  for (let tries = 0; tries < 30; tries++) {
    screens = await Promise.all([page, fresh].map(settledScreen));
    if (screens[0] === screens[1]) return;
  }
  console.log(`After ${steps.join(", ")}, at ${page.url()}`);
  assert.equal(screens[0], screens[1]);
}

async function projectWithResults(t) {
  const files = { "r.json": JSON.stringify([...nightly(), ...abRecords(41, 1.3)]) };
  const space = await starterProject(t, browser, files);
  const { github, json, read } = space;
  files["own.toml"] = read("benchmatrix.toml").replace('"lower"', '"higher"');

  const [cell] = await starterCells(json);
  const run = addStarterRun(github, { branch: "feature" });
  github.setJobs(run, [[measureJob(cell, "head", 1), "success"]], "success");
  addResults(github, run, cell, abRecords(run.id, 1.3, SMALL));
  return space;
}

for (const seed of SEEDS) {
  test(`random edits, loads and reloads leave nothing behind (seed ${seed})`, async (t) => {
    const { page, url, go } = await projectWithResults(t);
    const fresh = await open(t, browser, url);
    await go(`repo=${REPO}&branch=main&models=mv3`);
    await field(page, "Token").fill(TOKEN);
    await page.getByLabel("Keep the token").check();

    const random = new Random(seed);
    const dropped = new Set();
    const steps = [];
    while (steps.length < STEPS) {
      const actions = ACTIONS[await viewOf(page)];
      const action = random.one(random.chance(0.3) ? EVERYWHERE : actions);
      steps.push(action.name);

      await action(page, random, dropped);
      await settledScreen(page);
      await openFresh(fresh, page, dropped);
      await assertSameScreens(page, fresh, steps);
    }
  });
}
