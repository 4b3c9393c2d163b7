// Every view for a screen reader, a keyboard and a phone.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { assertAccessible, launch, see, seeHeading, visit } from "../support/browser.js";
import { TOKEN } from "../support/github.js";
import { VIEWS, openEachView } from "../support/views.js";

const PHONE = { width: 360, height: 700 };
/** The least that WCAG 2.2 asks of a target is 24 pixels, and a thumb wants more. */
const LEAST_TARGET = 36;
const MOST_TABS = 150;

const browser = await launch();
after(() => browser.close());

/** Runs in the page, and names what is too small to touch, or is cut off. */
function phoneFaults(leastTarget) {
  const faults = [];
  const all = (selector) =>
    [...document.querySelectorAll(selector)].filter((it) => it.checkVisibility());

  for (const control of all("button, summary, select, input")) {
    const { width, height } = (control.closest("label") ?? control).getBoundingClientRect();
    if (Math.min(width, height) < leastTarget) faults.push(`small: ${control.outerHTML}`);
  }
  for (const label of all(".chart text")) {
    const own = label.getBoundingClientRect();
    const chart = label.closest(".chart").getBoundingClientRect();
    if (own.left < chart.left || own.right > chart.right) faults.push(`cut: ${label.textContent}`);
  }
  if (document.documentElement.scrollWidth > innerWidth) faults.push("the page is too wide");
  return faults;
}

test("no view has a serious fault, and each fits a phone", async (t) => {
  const opened = [];

  for await (const { name, page } of openEachView(t, browser)) {
    await assertAccessible(page);

    const wide = page.viewportSize();
    await page.setViewportSize(PHONE);
    assert.deepEqual(await page.evaluate(phoneFaults, LEAST_TARGET), [], name);
    await assertAccessible(page);
    await page.setViewportSize(wide);
    opened.push(name);
  }
  assert.deepEqual(opened, Object.keys(VIEWS));
});

/** Presses Tab until the focus is on this. */
async function tabTo(page, locator) {
  await locator.first().waitFor();
  for (let tabs = 0; tabs < MOST_TABS; tabs++) {
    if (await locator.first().evaluate((element) => element.matches(":focus"))) return;
    await page.keyboard.press("Tab");
  }
  assert.fail(`Tab never reaches ${locator}`);
}

/** Presses a button by keyboard, and checks that the focus is still on the page afterwards. */
async function activate(page, name, outcome) {
  await tabTo(page, page.getByRole("button", { name }));
  await page.keyboard.press("Enter");
  await see(page, outcome);

  const focused = await page.evaluate(() => document.activeElement.tagName);
  assert.notEqual(focused, "BODY", `the focus dropped after ${name}`);
}

async function typeInto(page, locator, text) {
  await tabTo(page, locator);
  await page.keyboard.type(text);
  await page.keyboard.press("Enter");
}

test("the results are explored by keyboard, and the focus never drops", async (t) => {
  const { page } = await visit(t, browser, "");

  await activate(page, "See sample results", "1 open alert");
  await activate(page, /^\+\d.* mv3/, "Arrow keys move");
  await activate(page, "All series", "1 open alert");
  await activate(page, "A/B runs", "Show pairs");
  await activate(page, "Show pairs", "Hide pairs");
  await activate(page, "Overview", "1 open alert");
  await activate(page, "Confirm it", "Base branch or commit");
  await activate(page, "Results", "1 open alert");
  await activate(page, "Remove sample", "Drop result files");
});

test("a run is started and cancelled by keyboard, and the focus never drops", async (t) => {
  const { page, github } = await visit(t, browser, "?os=android&models=dl3");

  await activate(page, "Remove dl3", "Pick a model");
  await typeInto(page, page.getByRole("combobox", { name: "Models" }), "mv3");
  await seeHeading(page, "2 jobs");

  const values = { Repository: "acme/models", Branch: "main", Token: TOKEN };
  for (const [label, value] of Object.entries(values)) {
    await typeInto(page, page.getByLabel(label, { exact: true }), value);
  }

  await activate(page, "Start run", "Run 100: queued");
  await activate(page, "Cancel run", "Yes, cancel it");
  await activate(page, "Yes, cancel it", "Run 100: cancelled");
  await activate(page, "Prepare another run", "Start run");
  assert.equal(github.runs[0].conclusion, "cancelled");
});
