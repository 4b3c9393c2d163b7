// Chromium, and the steps that a user takes in it.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { until, workspace } from "./cli.js";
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

/** The page's results view, with these records as its source. */
export function visitResults(t, browser, records, query = "") {
  const files = { "r.json": JSON.stringify(records) };
  return visit(t, browser, `?view=results&src=r.json${query}`, files);
}

/** A page on which any script error, dialog or breach of the policy fails the test. */
export async function open(t, browser, url) {
  const context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"] });
  const page = await context.newPage();
  page.setDefaultTimeout(Number(process.env.PAGE_TIMEOUT ?? 30_000));

  const troubles = watchForTroubles(page);
  t.after(async () => {
    if (t.passed === false) t.diagnostic([await textOf(page), ...troubles].join("\n"));
    await context.close();

    // A hook that throws skips those after it, and would leave their servers running.
    t.after(() => assert.deepEqual(troubles, []));
  });

  await page.addInitScript(recordEvents);
  await page.goto(url);
  return page;
}

/** What the page and its widgets show, on one line. */
async function textOf(page) {
  const texts = await page.locator(".bm").allInnerTexts();
  return `On screen: ${texts.join(" ").replace(/\s+/g, " ")}`;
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

/** Waits for a heading. A text must be the whole of it. */
export function seeHeading(scope, name) {
  return scope.getByRole("heading", { name, exact: true }).waitFor();
}

/** Waits until a text shows nowhere. */
export function seeNo(scope, text) {
  return scope.getByText(text).first().waitFor({ state: "hidden" });
}

/** Goes to one of the page's three views. */
export function openView(page, name) {
  return page.getByRole("navigation").getByRole("button", { name }).click();
}

/** Types into a field that has a button of its own, and sends that. */
export async function enter(scope, label, text) {
  await field(scope, label).fill(text);
  await field(scope, label).press("Enter");
}

/** Chooses from a drop-down list. */
export function choose(scope, name, value) {
  return scope.getByRole("combobox", { name, exact: true }).selectOption(value);
}

/** Opens the folded part with this title, unless it is open. */
export async function unfold(scope, title) {
  const summary = scope.locator("summary", { hasText: title });
  const isOpen = await summary.evaluate((element) => element.parentElement.open);
  if (!isOpen) await summary.click();
}

/** Presses a button that copies, and gives what it copied. */
export async function copyWith(page, name) {
  const clipboard = () => page.evaluate(() => navigator.clipboard.readText());

  await page.evaluate(() => navigator.clipboard.writeText(""));
  await press(page, name);
  await until(clipboard);
  return clipboard();
}

/** The text of the CSV file that the open tab exports. */
export async function exportCsv(page) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Export CSV")]);
  return readFileSync(await download.path(), "utf8").replace("\ufeff", "");
}

/** Drops a file on the results view. Content that is neither text nor bytes is written as JSON. */
export async function dropFile(page, name, content) {
  const isRaw = typeof content === "string" || Buffer.isBuffer(content);
  const bytes = [...Buffer.from(isRaw ? content : JSON.stringify(content))];

  const dataTransfer = await page.evaluateHandle(
    (file) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(file.bytes)], file.name));
      return transfer;
    },
    { name, bytes },
  );
  await page.locator("main > .stack").dispatchEvent("drop", { dataTransfer });
}

/** The texts of the cells in each row of the table with this title. */
export async function rowsOf(scope, title) {
  const rows = scope.getByRole("group", { name: title }).locator("tbody tr");
  await rows.first().waitFor();
  return rows.evaluateAll((all) => all.map((row) => [...row.cells].map((it) => it.innerText)));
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
