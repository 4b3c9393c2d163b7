// Chromium, and the steps that a user takes in it.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { workspace } from "./cli.js";
import { ROOT } from "./paths.js";
import { site } from "./site.js";

export function launch() {
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? findChromium(),
    args: ["--disable-background-networking"],
  });
}

function findChromium() {
  const folders = process.env.PATH.split(delimiter);
  const candidates = folders.flatMap((folder) => [
    join(folder, "chromium"),
    join(folder, "google-chrome"),
  ]);
  return candidates.find(existsSync);
}

/** A workspace with the page open at `query`. `files` are served beside the page. */
export async function visit(t, browser, query, files) {
  const space = await workspace(t);
  const url = await site(t, space.github.url, files);
  const page = await open(t, browser, url + query);
  return { ...space, url, page };
}

/** A page on which any script error, dialog or breach of the policy fails the test. */
export async function open(t, browser, url) {
  const context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"] });
  const page = await context.newPage();
  page.setDefaultTimeout(Number(process.env.PAGE_TIMEOUT ?? 30_000));

  const troubles = watchForTroubles(page);
  t.after(async () => {
    await context.close();
    assert.deepEqual(troubles, []);
  });

  await page.addInitScript(recordEvents);
  await page.goto(url);
  return page;
}

function watchForTroubles(page) {
  const troubles = [];
  page.on("pageerror", (error) => troubles.push(error.stack));
  page.on("dialog", (dialog) => troubles.push(dialog.message()));
  page.on("console", (message) => {
    if (/Content.Security.Policy/.test(message.text())) troubles.push(message.text());
  });
  return troubles;
}

/** Runs in the page, and keeps every widget's events in `window.events`. */
function recordEvents() {
  window.events = [];
  for (const type of ["bench-plan", "bench-dispatch", "bench-run", "bench-request"]) {
    addEventListener(type, ({ target, detail }) => {
      window.events.push({ type, from: target.id, detail });
    });
  }
}

/** The events so far of the widget with this id. */
export async function eventsFrom(page, id) {
  const events = await page.evaluate(() => window.events);
  return events.filter((event) => event.from === id);
}

// In each of these, `scope` is the page or a part of it.

/** Waits for a text to show. */
export function see(scope, text) {
  return scope.getByText(text).first().waitFor();
}

/** Clicks a button. */
export function press(scope, name) {
  return scope.getByRole("button", { name }).first().click();
}

/** The field with exactly this label. */
export function field(scope, label) {
  return scope.getByLabel(label, { exact: true });
}

/** Checks the page as it stands, in light and in dark. */
export async function assertAccessible(page) {
  const axe = readFileSync(join(ROOT, "node_modules/axe-core/axe.min.js"), "utf8");
  await page.evaluate(axe);

  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate(() => window.axe.run({ preload: false }));

    const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
    const described = serious.map(
      ({ id, nodes }) => `${colorScheme} ${id}: ${nodes[0].html} ${nodes[0].failureSummary}`,
    );
    assert.deepEqual(described, []);
  }
}
